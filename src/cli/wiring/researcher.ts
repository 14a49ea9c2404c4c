import type { Researcher } from '../../cases/research.js';
import { CaseStore } from '../../cases/store.js';
import type { Clock } from '../../domain/clock.js';
import { openLedger } from '../../ledger/open.js';
import type { Model } from '../../models/chat.js';
import type { Policy } from '../../policy/policy.js';
import { type Environment, homeFolder } from '../settings.js';
import { embedderFor } from './embedder.js';
import { openLibraryFor } from './library.js';
import { maxStepsFor, modelsFor } from './models.js';
import { readersFor, screenFor } from './screen.js';

export interface OpenResearcher extends Researcher {
  /** The embedding model in use, or "none". */
  embeddings: string;
  close(): Promise<void>;
}

interface Options {
  policy: Policy;
  warn: (message: string) => void;
  clock?: Clock;
  models?: readonly Model[];
}

/** What the bot and the terminal share: the ledger, the library, the models and the screen. */
export async function openResearcher(env: Environment, options: Options): Promise<OpenResearcher> {
  const { policy, warn, clock, models = modelsFor(env) } = options;
  const maxSteps = maxStepsFor(env);
  const { readers, skipped } = readersFor(env, models);
  const embedder = await embedderFor(env, warn);
  const ledger = openLedger(homeFolder(env), clock);
  const library = await openLibraryFor(env, ledger, { embedder, warn });
  const screen = await screenFor(env, policy, { embedder, models, warn });
  ledger.transact(() => {
    const { version, text } = policy;
    if (ledger.latest('policy.loaded')?.data.version === version) return;
    ledger.append({ type: 'policy.loaded', case: null, actor: null, data: { version, text } });
  });
  const close = async (): Promise<void> => {
    await library.close();
    await embedder?.close();
    ledger.close();
  };
  return {
    cases: new CaseStore(ledger),
    policy,
    library,
    screen,
    models,
    readers,
    skipped: [...screen.skipped, ...skipped],
    maxSteps,
    embeddings: embedder?.id ?? 'none',
    close,
  };
}
