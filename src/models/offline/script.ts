export interface Use {
  tool: string;
  args: Record<string, unknown>;
}

export interface Result {
  text: string;
  isError: boolean;
}

/** One for each call of a round, in order. */
type Results = [Result, ...Result[]];

/** One way of answering. It yields the calls of each round, is given their results, and returns what it has found. */
export type Script<Found = string> = Generator<Use[], Found, Results>;

/** A round of one call. */
export function* use(tool: string, args: Use['args']): Script<Result> {
  const [result] = yield [{ tool, args }];
  return result;
}

export interface Query {
  /** The question, made to stand alone if it was a follow-up. */
  text: string;
  askInstead: string;
}

/** A tool's message may hold numbers and names, which as code are shown as they are and claim nothing. */
export function couldNot(task: string, { text }: Result): string {
  return `I could not ${task}: ${code(text.replace(/^Error: /, ''))}`;
}

export function code(text: string): string {
  return `\`${text.replaceAll('`', "'").replace(/\s+/g, ' ').trim()}\``;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
