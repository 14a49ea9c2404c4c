import { stringify } from 'yaml';

/** Questions that officers marked "should have been held", and "need not have been held". */
export interface MarkedExamples {
  high: readonly string[];
  routine: readonly string[];
}

/** The marks as the `examples` section of a policy. A question with both marks counts as high-stakes. */
export function examplesAsYaml(marked: MarkedExamples): string {
  const high = distinct(marked.high);
  const routine = distinct(marked.routine);
  for (const key of high.keys()) routine.delete(key);
  const examples = { high_stakes: [...high.values()], routine: [...routine.values()] };
  const yaml = stringify({ examples }, { defaultKeyType: 'PLAIN', defaultStringType: 'QUOTE_DOUBLE', lineWidth: 0 });
  return `# Officers' marks. Paste this into the policy file, joining it to any "examples" section already there.\n${yaml}`;
}

function distinct(questions: readonly string[]): Map<string, string> {
  const lines = questions.map((question) => question.replace(/[\s\p{Cc}]+/gu, ' ').trim()).filter(Boolean);
  return new Map(lines.map((line) => [line.toLowerCase(), line]));
}
