import { messageOf } from '../../domain/errors.js';
import type { Screening } from '../../domain/findings.js';
import type { Chat } from '../../models/chat.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import { conclusionsIn } from './draft.js';
import type { Flag } from './flag.js';
import { startLocalLayer } from './local-layer.js';
import { askModel } from './model-layer.js';
import { compileRules } from './rules.js';
import type { Earlier } from './thread.js';

/** Decides what an officer must see first. It never throws: a layer that fails is a reason to hold. */
export interface Screen {
  /** Layers that are switched off or absent, each with its cause. */
  readonly skipped: string[];
  /** `thread` is the earlier questions, oldest first. `chat` is null for the offline model. */
  question(input: { question: string; thread: readonly Earlier[]; chat: Chat | null }): Promise<Screening>;
  draft(input: { question: string; draft: string }): Screening;
  /** The highest tier of them all, with every reason. */
  strictest(...screenings: Screening[]): Screening;
}

export interface ScreenOptions {
  policy: Policy;
  /** Used only if it is local. */
  embedder: Embedder | null;
  useModel: boolean;
  whyNoModel?: string;
  /** Keeps the examples' embeddings and the trained weights between starts. */
  cacheFolder?: string;
}

export async function createScreen(options: ScreenOptions): Promise<Screen> {
  const { policy, useModel, whyNoModel = 'it is switched off' } = options;
  const questionRules = compileRules(policy, 'question');
  const draftRules = compileRules(policy, 'draft');
  const local = await startLocalLayer(policy, options.embedder, options.cacheFolder);
  const noModel = (cause: string): string => `The language model does not screen questions: ${cause}.`;
  const skipped = [...local.skipped, ...(useModel ? [] : [noModel(whyNoModel)])];

  const lowest = policy.tiers[0].name;
  const strictest = (...screenings: Screening[]): Screening => strictestOf(policy, screenings);
  const screeningOf = (flags: Flag[], alsoSkipped: string[] = []): Screening =>
    strictest(
      { tier: null, reasons: [], skipped: [...skipped, ...alsoSkipped] },
      ...flags.map(({ tier, ...reason }) => ({ tier, reasons: [reason], skipped: [] })),
    );
  const failure = (layer: string, error: unknown): Flag[] => [
    { tier: lowest, layer: 'error', text: `Held because ${layer} could not check it: ${messageOf(error)}` },
  ];
  const attempt = (layer: string, run: () => Flag[]): Flag[] => {
    try {
      return run();
    } catch (error) {
      return failure(layer, error);
    }
  };

  return {
    skipped,
    strictest,
    async question({ question, thread, chat }) {
      const model = useModel ? chat : null;
      const flags = await Promise.all([
        attempt("the policy's rules", () => questionRules(question)),
        local.screen(question, thread, model !== null).catch((error) => failure('the classifier', error)),
        model ? askModel(policy, question, thread, model).catch((error) => failure('the language model', error)) : [],
      ]);
      return screeningOf(flags.flat(), useModel && !chat ? [noModel('none was available')] : []);
    },
    draft({ question, draft }) {
      const conclusions = (): Flag[] =>
        conclusionsIn(question, draft).map((text) => ({ tier: lowest, layer: 'draft', text }));
      return screeningOf([
        ...attempt("the policy's rules", () => draftRules(draft)),
        ...attempt('the draft screen', conclusions),
      ]);
    },
  };
}

function strictestOf({ tiers }: Policy, screenings: readonly Screening[]): Screening {
  const asked = screenings.flatMap(({ tier }) => tier ?? []);
  // A tier from an earlier version of the policy may be gone. Its hold stands, in the first tier.
  const highest = tiers.findLast(({ name }) => asked.includes(name)) ?? tiers[0];
  const reasons = new Map(screenings.flatMap(({ reasons }) => reasons).map((reason) => [reason.text, reason]));
  return {
    tier: asked.length > 0 ? highest.name : null,
    reasons: [...reasons.values()],
    skipped: [...new Set(screenings.flatMap(({ skipped }) => skipped))],
  };
}
