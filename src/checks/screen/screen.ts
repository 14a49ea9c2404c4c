import type { Screening } from '../../domain/findings.js';
import type { Chat } from '../../models/chat.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import type { Flag } from './flag.js';
import { compileRules } from './rules.js';

export interface Screen {
  skipped: string[];
  question(input: {
    question: string;
    thread: readonly { question: string; tier: string | null }[];
    chat: Chat | null;
  }): Promise<Screening>;
  draft(input: { question: string; draft: string }): Screening;
  strictest(...screenings: Screening[]): Screening;
}

export async function createScreen({
  policy,
}: {
  policy: Policy;
  embedder: Embedder | null;
  useModel: boolean;
  whyNoModel?: string;
  cacheFolder?: string;
}): Promise<Screen> {
  const questionRules = compileRules(policy, 'question');
  const draftRules = compileRules(policy, 'draft');
  const highest = (tiers: (string | null)[]): string | null =>
    policy.tiers.findLast(({ name }) => tiers.includes(name))?.name ?? null;
  const screening = (flags: Flag[]): Screening => ({
    tier: highest(flags.map(({ tier }) => tier)),
    reasons: flags.map(({ layer, text }) => ({ layer, text })),
    skipped: [],
  });
  return {
    skipped: [],
    question: async ({ question }) => screening(questionRules(question)),
    draft: ({ draft }) => screening(draftRules(draft)),
    strictest: (...all) => ({
      tier: highest(all.map(({ tier }) => tier)),
      reasons: all.flatMap(({ reasons }) => reasons),
      skipped: [],
    }),
  };
}
