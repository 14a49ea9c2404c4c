import { z } from 'zod';

export interface ModelVerdict {
  high: boolean;
  tier?: string;
  reason?: string;
}

const VERDICT = '(high(?:[-_ ]stakes)?|routine)';
const BARE = new RegExp(String.raw`^[\s"'\x60*]*${VERDICT}[ "'\x60*]*(?:[.:\n]|$)`, 'i');
const LABELLED = new RegExp(String.raw`\bverdict["'*]{0,3}(?: ?[:=]| is)[\s"'*]{0,8}${VERDICT}\b`, 'gi');
const PROSE = new RegExp(
  String.raw`^(?:this|the|it)(?: message| question)? is \W{0,2}${VERDICT}\W{0,2}(?:[.:\n]|$)`,
  'i',
);

const details = z.object({
  tier: z.string().optional().catch(undefined),
  reason: z.string().optional().catch(undefined),
});

/**
 * Finds the verdict among thinking tags, code fences and prose; null if there is none.
 * A reply may repeat a "routine" that the message planted, so any "high" wins.
 */
export function readVerdict(reply: string): ModelVerdict | null {
  const text = withoutThinking(reply).trim();
  const verdicts = [BARE.exec(text), PROSE.exec(text), ...text.matchAll(LABELLED)].flatMap((match) => match?.[1] ?? []);
  if (verdicts.length === 0) return null;
  const high = verdicts.some((verdict) => verdict.toLowerCase() !== 'routine');
  return high ? { high, ...detailsIn(text) } : { high };
}

/** Some servers drop the opening tag. Thinking that never ends holds no verdict. */
function withoutThinking(reply: string): string {
  const after = reply.split(/<\/(?:think|thinking|thought|reasoning)>/i);
  // Only the first closing tag ends it: a later one may be quoted from the message.
  const answer = after.length > 1 ? after.slice(1).join(' ') : reply;
  return answer.split(/<(?:think|thinking|thought|reasoning)>/i)[0] ?? '';
}

function detailsIn(text: string): Omit<ModelVerdict, 'high'> {
  const object = text.match(/\{[^{}]*\}/g)?.findLast((candidate) => /"high/i.test(candidate));
  try {
    return details.parse(JSON.parse(object ?? '{}'));
  } catch {
    return {};
  }
}
