import { createRequire } from 'node:module';
import { UsageError } from '../../domain/errors.js';
import { IDENTITY_PACKAGES, type Identity } from '../../models/identity.js';
import { type Endpoint, PROVIDERS } from '../../models/providers.js';
import type { Environment } from '../settings.js';

export type Cloud = Identity['cloud'];
export type Route = Pick<Endpoint, 'api' | 'baseUrl' | 'model' | 'apiKey' | 'identity'>;

/** What a model's own settings say. `baseUrl` is null unless one is set. */
export type Given = Pick<Endpoint, 'model' | 'apiKey' | 'settings'> & { baseUrl: string | null };

export function isCloud(provider: string): provider is Cloud {
  return provider in IDENTITY_PACKAGES;
}

/** A cloud serves several makers' models, each through its maker's API. With no key, the cloud's identity signs in. */
export function routeInCloud(env: Environment, cloud: Cloud, given: Given): Route {
  const need = (setting: string, example: string, value = env[setting]): string => {
    if (value !== undefined && /^[\w.:-]+$/.test(value)) return value;
    throw new UsageError(`${given.settings.provider} is ${cloud}, so set ${setting}, such as ${example}.`);
  };
  const identify = (identity: () => Identity): Identity | null =>
    given.apiKey === null ? prepare(env, identity()) : null;
  if (cloud === 'vertex') {
    const project = need('GOOGLE_CLOUD_PROJECT', 'my-project');
    const route = routeInVertex(given, project, need('GOOGLE_CLOUD_LOCATION', 'asia-south1 or global'));
    return { ...route, identity: route.apiKey === null ? prepare(env, { cloud, project }) : null };
  }
  if (cloud === 'bedrock') {
    const region = (): string => need('AWS_REGION', 'ap-south-1', env.AWS_REGION ?? env.AWS_DEFAULT_REGION);
    const route = routeByMaker(given, given.baseUrl ?? `https://bedrock-mantle.${region()}.api.aws`);
    return { ...route, identity: identify(() => ({ cloud, region: region() })) };
  }
  if (given.baseUrl === null) {
    const { provider, baseUrl } = given.settings;
    throw new UsageError(`${provider} is azure, so set ${baseUrl}, such as https://NAME.services.ai.azure.com.`);
  }
  return { ...routeByMaker(given, given.baseUrl), identity: identify(() => ({ cloud })) };
}

/** The address's path names the API if it has one, since an Azure deployment can be called anything. */
function routeByMaker({ model, apiKey }: Given, address: string): Omit<Route, 'identity'> {
  const { origin, pathname } = new URL(address);
  // Azure's portal shows an older form of address, with the deployment in it.
  const path = pathname.replace(/\/openai(?:\/(?:deployments\/.*|responses))?\/?$/, '/openai/v1').replace(/\/+$/, '');
  if (path === '' ? /claude/i.test(model) : /\/anthropic(\/|$)/.test(path)) {
    return {
      api: 'anthropic',
      baseUrl: origin + (path.replace(/\/v1(\/messages)?$/, '') || '/anthropic'),
      model,
      apiKey,
    };
  }
  const api = path.endsWith('/chat/completions') ? 'chat-completions' : 'responses';
  return {
    api,
    baseUrl: origin + (path.replace(/\/(chat\/completions|responses)$/, '') || '/openai/v1'),
    model,
    apiKey,
  };
}

function routeInVertex({ model, apiKey, baseUrl }: Given, project: string, location: string): Omit<Route, 'identity'> {
  const several = ['us', 'eu'].includes(location) ? `aiplatform.${location}.rep` : `${location}-aiplatform`;
  const usual = `https://${location === 'global' ? 'aiplatform' : several}.googleapis.com`;
  const root = (baseUrl ?? usual).replace(/\/v1(\/.*)?$|\/+$/, '');
  const place = `${root}/v1/projects/${project}/locations/${location}`;
  // Claude takes no API key there.
  if (/claude/i.test(model)) return { api: 'anthropic', baseUrl: `${place}/publishers/anthropic`, model, apiKey: null };
  const name = model.includes('/') ? model : `google/${model}`;
  return { api: 'chat-completions', baseUrl: `${place}/endpoints/openapi`, model: name, apiKey };
}

/** Says at the start if the cloud's library is missing, and hands it the settings in `.env`, which it cannot see. */
function prepare(env: Environment, identity: Identity): Identity {
  const packages = IDENTITY_PACKAGES[identity.cloud];
  try {
    for (const name of packages) createRequire(import.meta.url).resolve(name.replace(/@[\d.]+$/, ''));
  } catch {
    const { label, keySetting } = PROVIDERS[identity.cloud];
    throw new UsageError(
      `To sign in to ${label} with its own identity, run "npm install --save-prod ${packages.join(' ')}" where Countersign is installed. Or set ${keySetting}.`,
    );
  }
  for (const [name, value] of Object.entries(env)) if (/^(AWS|AZURE|GOOGLE)_/.test(name)) process.env[name] ??= value;
  return identity;
}
