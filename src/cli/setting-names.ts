import { editDistance } from '../policy/suggest.js';
import type { Environment } from './settings.js';

const OF_A_MODEL = ['PROVIDER', 'BASE_URL', 'API_KEY', 'MAX_OUTPUT_TOKENS', 'EFFORT', 'PRICE_INPUT', 'PRICE_OUTPUT'];

/** Every setting that Countersign itself reads. */
export const SETTING_NAMES: readonly string[] = [
  ...['MODEL', 'FALLBACK_MODEL', 'READER'].flatMap((prefix) => OF_A_MODEL.map((name) => `${prefix}_${name}`)),
  ...`COUNTERSIGN_HOME COUNTERSIGN_DOCS COUNTERSIGN_POLICY COUNTERSIGN_GLOSSARY COUNTERSIGN_SIGNING_KEY
    COMPLIANCE_CHANNEL APPROVERS AUDITORS SCREEN_MODEL MASK_IDENTIFIERS MAX_STEPS
    MODEL_NAME FALLBACK_MODEL_NAME READER_MODEL MODEL_TIMEOUT_SECONDS MODEL_RETRIES
    GROQ_API_KEY GEMINI_API_KEY OPENROUTER_API_KEY OPENAI_API_KEY ANTHROPIC_API_KEY ANTHROPIC_WORKSPACE_ID
    AZURE_OPENAI_API_KEY AWS_BEARER_TOKEN_BEDROCK AWS_REGION AWS_DEFAULT_REGION
    VERTEX_API_KEY GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION
    EMBEDDINGS EMBEDDINGS_MODEL EMBEDDINGS_BASE_URL EMBEDDINGS_API_KEY EMBEDDINGS_CORES HF_ENDPOINT
    QDRANT_URL QDRANT_API_KEY QDRANT_PREFIX
    SLACK_BOT_TOKEN SLACK_APP_TOKEN SLACK_SIGNING_SECRET SLACK_API_URL
    BACKUP_DIR BACKUP_RECIPIENT BACKUP_HOURS BACKUP_KEEP
    HOST PORT SANDBOX_PORT CONCURRENCY RESCAN_SECONDS VERIFY_SECONDS LOG_LEVEL`.split(/\s+/),
];

/** A shorter name is too like other programs' settings to guess at. */
const SHORTEST_COMPARED = 8;

/** A warning for each name that is nearly a setting's, where that setting is not set. A typo would be silently ignored. */
export function misspeltSettings(env: Environment): string[] {
  const unset = SETTING_NAMES.filter((name) => name.length >= SHORTEST_COMPARED && env[name] === undefined);
  return Object.keys(env)
    .filter((name) => !SETTING_NAMES.includes(name))
    .flatMap((name) => {
      const meant = unset.find((setting) => resembles(name.toUpperCase(), setting));
      return meant ? `${name} is not a setting, and is ignored. Did you mean ${meant}?` : [];
    });
}

/** A slip of a letter or two, a word added at the end, or the product's name put before it. */
function resembles(typed: string, setting: string): boolean {
  if (typed === `COUNTERSIGN_${setting}` || (typed.startsWith(`${setting}_`) && setting.includes('_'))) return true;
  return Math.abs(typed.length - setting.length) <= 2 && editDistance(typed, setting) <= 2;
}
