import { type Case, describeChecks } from '../../cases/case.js';
import { askInTerminal, decideInTerminal, type LocalFile } from '../../cases/terminal.js';
import { describeSource } from '../../domain/documents.js';
import { type Concern, figuresFrom } from '../../domain/findings.js';
import type { Step, Usage } from '../../domain/research.js';
import { tell } from '../output.js';
import type { Environment } from '../settings.js';
import { operator } from './operator.js';
import { loadPolicyFor } from './policy.js';
import { openResearcher } from './researcher.js';

/** A terminal case, as `ask --json` prints it. */
export interface Asked {
  case: string;
  outcome: 'released' | 'held' | 'rejected' | 'failed';
  draft: string;
  /** Why it was held, or why it failed. */
  reasons: string[];
  /** Every concern that a check raised, with those that the models lifted. */
  concerns: Concern[];
  /** Which checks the draft passed, as its label says. */
  checks: string;
  notices: string[];
  sources: string[];
  /** Figures that only the question supplies. */
  unverified: string[];
  model: string | null;
  steps: Pick<Step, 'tool' | 'arguments' | 'result' | 'isError'>[];
  usage: Usage & { toolCalls: number };
}

export interface Terminal {
  ask(question: string, files?: readonly LocalFile[]): Promise<Asked>;
  decide(held: Asked, approve: boolean): Asked;
  close(): Promise<void>;
}

/** The whole agent and its checks, without Slack. Ctrl-C ends the case in hand on the record. */
export async function openTerminal(env: Environment, onStep: (step: Step) => void = () => {}): Promise<Terminal> {
  const researcher = await openResearcher(env, { policy: loadPolicyFor(env), warn: tell });
  const { cases, library } = researcher;
  if (library.shelf().documents().length === 0)
    tell('The library is empty. Run "countersign ingest" to index your documents.');
  for (const skipped of researcher.skipped) tell(`Risk screen: ${skipped}`);
  cases.onRecorded((_, event) => event.type === 'tool.called' && onStep(event.data));
  const report = (c: Case): Asked => askedOf(c, cases.stepsOf(c.id));
  return {
    async ask(question, files = []) {
      const interrupt = new AbortController();
      const abort = (): void => interrupt.abort();
      process.once('SIGINT', abort).once('SIGTERM', abort);
      try {
        return report(
          await askInTerminal(researcher, { operator: operator(), question, files, signal: interrupt.signal }),
        );
      } finally {
        process.off('SIGINT', abort).off('SIGTERM', abort);
      }
    },
    decide: (held, approve) => report(decideInTerminal(cases, cases.get(held.case), approve)),
    close: researcher.close,
  };
}

function askedOf(c: Case, steps: Step[]): Asked {
  const { state, draft, hold, ending } = c;
  const outcome = state === 'released' || state === 'held' || state === 'rejected' ? state : 'failed';
  return {
    case: c.id,
    outcome,
    draft: draft?.text ?? '',
    reasons: outcome === 'failed' ? [ending?.message ?? state] : (hold?.reasons.map(({ text }) => text) ?? []),
    concerns: draft?.concerns ?? [],
    checks: draft ? describeChecks(draft) : '',
    notices: [...(draft?.notices ?? []), ...(draft?.cautions ?? [])],
    sources: draft?.evidence.cited.map(describeSource) ?? [],
    unverified: figuresFrom(draft?.evidence.figures ?? [], 'asker'),
    model: draft?.model ?? null,
    steps: steps.map(({ tool, arguments: input, result, isError }) => ({ tool, arguments: input, result, isError })),
    usage: { ...c.usage, toolCalls: c.toolCalls },
  };
}
