import { UsageError } from '../../domain/errors.js';
import { PROVIDERS, type ProviderName } from '../../models/providers.js';
import { suggest } from '../../policy/suggest.js';
import { isCloud } from '../wiring/clouds.js';
import { askSetting, readAddress, type Setup } from './setup.js';

const CHOICES = ['offline', ...Object.keys(PROVIDERS)];

/** Where the firm's model runs, for the providers that have no one address. */
const PLACES: Partial<Record<ProviderName, Record<string, string>>> = {
  azure: { MODEL_BASE_URL: 'The resource’s address', MODEL_NAME: 'The deployment’s name' },
  bedrock: { AWS_REGION: 'The AWS region' },
  vertex: { GOOGLE_CLOUD_PROJECT: 'The Google Cloud project', GOOGLE_CLOUD_LOCATION: 'Its location' },
  compatible: { MODEL_BASE_URL: 'The server’s address, such as http://127.0.0.1:8080/v1' },
};

export async function chooseProvider(setup: Setup): Promise<void> {
  const read = (typed: string): string => {
    if (CHOICES.includes(typed.toLowerCase())) return typed.toLowerCase();
    throw new UsageError(`There is no provider “${typed}”. ${suggest(typed, CHOICES)}`);
  };
  const text = `The language model: ${CHOICES.slice(1).join(', ')}, or Enter for none yet`;
  await askSetting(setup, 'MODEL_PROVIDER', { text, given: setup.flags.provider, read });
}

export async function setUpModel(setup: Setup): Promise<void> {
  const { flags, env } = setup;
  const name = (Object.keys(PROVIDERS) as ProviderName[]).find((each) => each === env.MODEL_PROVIDER?.toLowerCase());
  if (!name) {
    if (flags.model ?? flags.baseUrl ?? flags.apiKey) throw new UsageError('Name the model’s --provider too.');
    return;
  }
  const flagged: Record<string, string | undefined> = { MODEL_BASE_URL: flags.baseUrl, MODEL_NAME: flags.model };
  const needed = PLACES[name] ?? {};
  for (const setting of new Set([...Object.keys(needed), ...Object.keys(flagged)])) {
    const [text, given] = [needed[setting], flagged[setting]];
    const read = setting === 'MODEL_BASE_URL' ? readAddress : String;
    if (text ?? given) await askSetting(setup, setting, { text: text ?? setting, given, read });
  }
  const { keySetting, label } = PROVIDERS[name];
  if (keySetting === null && flags.apiKey === undefined) return;
  const text = `The ${label} API key${isCloud(name) ? ', or Enter for this machine’s own identity' : ''}`;
  await askSetting(setup, keySetting ?? 'MODEL_API_KEY', { text, given: flags.apiKey, secret: true, read: String });
}
