import { type Concern, firmConcern, type Screening } from '../../domain/findings.js';
import type { Step } from '../../domain/research.js';
import type { Chat } from '../../models/chat.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import { parseDraft } from '../draft/draft.js';
import { failure, isClearable, NO_CLEARANCES, summarise } from '../release.js';
import { type ContextText, screenContext } from './context.js';
import { findConclusions } from './draft.js';
import { startLocalLayer } from './local-layer.js';
import { askModel } from './model-layer.js';
import { compileRules } from './rules.js';
import { type Earlier, inheritHold } from './thread.js';

/** `thread` is the earlier questions, oldest first. */
export interface Asking {
  question: string;
  thread: readonly Earlier[];
  context?: readonly ContextText[];
}

/** What the language model made of a question. `routine` is true only if it was asked, and said so. */
export interface ModelScreening {
  concerns: Concern[];
  routine: boolean;
  skipped: string[];
}

/** A message screened outside any case. With no second reader, nothing has been lifted. */
export interface Screened extends Screening {
  /** It is held, but the two models together could lift every reason. */
  clearable: boolean;
  modelSaysRoutine: boolean;
}

/** Finds what an officer must see first. It never throws: a layer that fails is a concern. */
export interface Screen {
  /** Layers that are switched off or absent, each with its cause. */
  readonly skipped: string[];
  /** The rules, the classifier and the thread, which need no language model. */
  checkLocally(asking: Asking): Promise<Concern[]>;
  /** `chat` is null when there is no language model. */
  checkWithModel(asking: Asking, chat: Chat | null): Promise<ModelScreening>;
  checkDraft(input: { question: string; draft: string; steps?: readonly Step[] }): Concern[];
  /** Every layer at once. */
  question(input: Asking & { chat: Chat | null; draft?: string }): Promise<Screened>;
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

  const screen: Screen = {
    skipped: [...local.skipped, ...(useModel ? [] : [noModel(whyNoModel)])],
    async checkLocally({ question, thread, context = [] }) {
      // Without the classifier nothing shows that a follow-up stands alone, so it keeps its thread's tier.
      const failed = (error: unknown): Concern[] => [failure('the classifier', error), ...thread.flatMap(inheritHold)];
      const classified = await local.screen(question, thread).catch(failed);
      const classify = (text: string): Promise<Concern[]> => local.screen(text, []).catch(failed);
      const ofContext = await screenContext(question, context, { rules: questionRules, classify });
      return [...questionRules(question), ...classified, ...ofContext];
    },
    async checkWithModel({ question, thread, context }, chat) {
      if (!useModel) return { concerns: [], routine: false, skipped: [] };
      if (!chat) return { concerns: [], routine: false, skipped: [noModel('none was available')] };
      const concerns = await askModel(policy, question, thread, chat, context).catch((error) => [
        failure('the language model', error),
      ]);
      return { concerns, routine: concerns.length === 0, skipped: [] };
    },
    checkDraft({ question, draft, steps }) {
      const byRule = draftRules(draft);
      try {
        const conclusions = findConclusions(question, parseDraft(draft, steps));
        return [...byRule, ...conclusions.map((text) => firmConcern('draft', text))];
      } catch (error) {
        return [...byRule, failure('the draft screen', error)];
      }
    },
    async question({ chat, draft, ...asking }) {
      const [ofQuestion, model] = await Promise.all([screen.checkLocally(asking), screen.checkWithModel(asking, chat)]);
      const ofDraft = draft === undefined ? [] : screen.checkDraft({ question: asking.question, draft });
      const concerns = [...ofQuestion, ...model.concerns, ...ofDraft];
      return {
        ...summarise(policy, concerns, NO_CLEARANCES),
        skipped: [...screen.skipped, ...model.skipped],
        clearable: isClearable(policy, concerns),
        modelSaysRoutine: model.routine,
      };
    },
  };
  return screen;
}
