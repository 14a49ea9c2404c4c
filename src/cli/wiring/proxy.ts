import { EnvHttpProxyAgent, setGlobalDispatcher } from 'undici';
import { UsageError } from '../../domain/errors.js';
import type { Environment } from '../settings.js';

const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** The outbound proxy in HTTPS_PROXY or HTTP_PROXY, if any. NO_PROXY is obeyed; by default it names this machine. */
export function proxyFor(env: Environment): EnvHttpProxyAgent | undefined {
  const setting = (name: string): string | undefined => env[name] ?? env[name.toLowerCase()];
  const [httpsProxy, httpProxy] = ['HTTPS_PROXY', 'HTTP_PROXY'].map((name) => {
    const address = setting(name);
    // The address may hold a password, so it is not repeated.
    if (address && !(/^https?:\/\//.test(address) && URL.canParse(address))) {
      throw new UsageError(`${name} must be an address such as http://proxy.internal:3128.`);
    }
    return address;
  });
  if (!httpsProxy && !httpProxy) return undefined;
  return new EnvHttpProxyAgent({ httpsProxy, httpProxy, noProxy: setting('NO_PROXY') ?? LOOPBACK });
}

/** Sends every `fetch` of this process through the proxy: Slack's, the models', Qdrant's and downloads. */
export function useProxy(env: Environment): void {
  const proxy = proxyFor(env);
  if (proxy) setGlobalDispatcher(proxy);
}
