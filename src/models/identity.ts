type Headers = Record<string, string>;

/** Gives the headers that prove who sends this request. */
export type Authorise = (request: { url: URL; headers: Headers; body: string }) => Promise<Headers>;

/** A cloud's own way of signing in, which its library finds in the environment or on the machine. */
export type Identity = { cloud: 'azure' } | { cloud: 'bedrock'; region: string } | { cloud: 'vertex'; project: string };

/** They are large and few firms need them, so each firm installs its own. The versions are those that run on Node 20. */
export const IDENTITY_PACKAGES = {
  azure: ['@azure/identity@4.13'],
  bedrock: ['@aws-sdk/credential-provider-node@3', '@smithy/signature-v4@5', '@smithy/hash-node@4'],
  vertex: ['google-auth-library@10'],
};

/** Each library keeps its token or credentials, and renews them before they expire. */
export async function loadIdentity(identity: Identity): Promise<Authorise> {
  if (identity.cloud === 'azure') return loadAzure();
  return identity.cloud === 'bedrock' ? loadAws(identity.region) : loadGoogle(identity.project);
}

async function loadAzure(): Promise<Authorise> {
  const { DefaultAzureCredential, getBearerTokenProvider } = await import('@azure/identity');
  const token = getBearerTokenProvider(new DefaultAzureCredential(), 'https://ai.azure.com/.default');
  return async () => ({ authorization: `Bearer ${await token()}` });
}

async function loadAws(region: string): Promise<Authorise> {
  const [{ defaultProvider }, { SignatureV4 }, { Hash }] = await Promise.all([
    import('@aws-sdk/credential-provider-node'),
    import('@smithy/signature-v4'),
    import('@smithy/hash-node'),
  ]);
  const sha256 = Hash.bind(null, 'sha256');
  const credentials = defaultProvider({ clientConfig: { region } });
  const signer = new SignatureV4({ service: 'bedrock-mantle', region, credentials, sha256 });
  return async ({ url: { protocol, hostname, host, pathname: path }, headers, body }) => {
    const signed = await signer.sign({ method: 'POST', protocol, hostname, path, headers: { ...headers, host }, body });
    return signed.headers;
  };
}

async function loadGoogle(projectId: string): Promise<Authorise> {
  const { GoogleAuth } = await import('google-auth-library');
  const auth = new GoogleAuth({ projectId, scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  return async () => Object.fromEntries(await auth.getRequestHeaders());
}
