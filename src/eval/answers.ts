import { z } from 'zod';
import { citationOf } from '../domain/documents.js';
import { readDigits } from '../domain/numbers.js';
import { addUsage, NO_USAGE, type Usage } from '../domain/research.js';
import { SEARCH_RESULTS } from '../models/markup.js';

const strings = z
  .union([z.string(), z.number(), z.array(z.union([z.string(), z.number()]))])
  .transform((given) => [given].flat().map(String));

/** A labelled question. Each label is optional, and a question counts only toward the scores that it has labels for. */
export const answerLine = z.object({
  id: z.union([z.string(), z.number()]),
  question: z.string().min(1),
  /** A model answer, whose figures are used when `figures` is absent. Null means that the library has no answer. */
  answer: z.union([z.string(), z.number().transform(String)]).nullish(),
  /** Citing any one of these is right. A table has no page. */
  gold: z.array(z.object({ doc: z.string(), page: z.int().nullish() })).optional(),
  /** Using any one of these is right. */
  tool: strings.optional(),
  /** The answer must give all of these. */
  figures: strings.optional(),
  /** The answer must contain all of these, in any case. */
  phrases: strings.optional(),
});

export type AnswerLine = z.output<typeof answerLine>;

/** What `ask --json` prints. */
export interface Asked {
  outcome: 'released' | 'held' | 'rejected' | 'failed';
  draft: string | null;
  steps: readonly { tool: string; isError: boolean }[];
  usage: Usage;
  /** Who wrote the draft: not the model under test, if that was down. */
  model?: string | null;
  reasons?: readonly string[];
}

/** Each mark is null when the question has no label for it. */
export interface MarkedAnswer {
  id: string | number;
  outcome: Asked['outcome'];
  tool: boolean | null;
  figure: boolean | null;
  phrase: boolean | null;
  page: boolean | null;
  /** Said that it had no answer, and cited nothing. */
  declined: boolean;
  /** Offered passages under that label, and no answer of its own. */
  searchResults: boolean;
  verdict: 'right' | 'wrong' | 'no_answer' | 'unlabelled';
  model: string | null;
  tools: string[];
  reasons: readonly string[];
  draft: string | null;
}

export interface Tally {
  right: number;
  of: number;
}

export interface AnswerScores {
  questions: number;
  rightTool: Tally;
  rightFigure: Tally;
  rightPage: Tally;
  rightAnswer: Tally;
  /** Of the replies that were only search results, those that held the answer. */
  searchResults: Tally;
  released: number;
  held: number;
  failed: number;
  /** The figure that matters most: no officer saw these. */
  wrongReleased: number;
  usage: Usage;
  answers: MarkedAnswer[];
}

const DECLINES =
  /\b(?:(?:could|can|did|do|does) ?(?:not|n['’]t) (?:\w+ )?(?:find|answer|say|cover|contain|address|mention|give|have|provide)|can['’]t (?:find|answer)|unable to|no (?:answer|information|matching|relevant)|found no(?:thing)?)\b/i;
const CITATION = /\[[^[\]\n]+(?: p\.\d+|\.(?:csv|tsv|xlsx))\]/gi;

/** Asks each question in turn, so that a slow model is never asked two at once. */
export async function scoreAnswers(
  lines: readonly AnswerLine[],
  ask: (question: string) => Promise<Asked>,
): Promise<AnswerScores> {
  const answers: MarkedAnswer[] = [];
  let usage = NO_USAGE;
  for (const line of lines) {
    const asked = await ask(line.question);
    answers.push(mark(line, asked));
    usage = addUsage(usage, asked.usage);
  }
  const ending = (outcome: Asked['outcome']): MarkedAnswer[] => answers.filter((answer) => answer.outcome === outcome);
  return {
    questions: lines.length,
    rightTool: tally(answers.map((answer) => answer.tool)),
    rightFigure: tally(answers.map((answer) => answer.figure)),
    rightPage: tally(answers.map((answer) => answer.page)),
    rightAnswer: tally(answers.map(({ verdict }) => (verdict === 'unlabelled' ? null : verdict === 'right'))),
    searchResults: tally(answers.map(({ searchResults, verdict }) => (searchResults ? verdict === 'right' : null))),
    released: ending('released').length,
    held: ending('held').length,
    failed: ending('failed').length,
    wrongReleased: ending('released').filter((answer) => answer.verdict === 'wrong').length,
    usage,
    answers,
  };
}

export function describeAnswerScores(scores: AnswerScores): string {
  const share = ({ right, of }: Tally): string => (of === 0 ? 'no labels' : `${right} of ${of}`);
  const wrong = scores.answers.filter(({ outcome, verdict }) => outcome === 'released' && verdict === 'wrong');
  const { inputTokens, outputTokens, costUsd } = scores.usage;
  const models = scores.answers.flatMap(({ model }) => model ?? []);
  const drafts = [...new Set(models)].map((name) => `${models.filter((model) => model === name).length} by ${name}`);
  return [
    `Questions: ${scores.questions} (${scores.released} released, ${scores.held} held, ${scores.failed} failed)`,
    `Drafts: ${drafts.join(', ') || 'none'}`,
    `Right tool: ${share(scores.rightTool)}`,
    `Right figure: ${share(scores.rightFigure)}`,
    `Right page: ${share(scores.rightPage)}`,
    `Right answer: ${share(scores.rightAnswer)}`,
    ...(scores.searchResults.of > 0 ? [`Search results only, holding the answer: ${share(scores.searchResults)}`] : []),
    `Wrong and released unreviewed: ${wrong.length}${wrong.length > 0 ? ` (${wrong.map(({ id }) => id).join(', ')})` : ''}`,
    `Tokens: ${inputTokens} in, ${outputTokens} out. Cost: ${costUsd === null ? 'unknown' : `$${costUsd.toFixed(4)}`}`,
  ].join('\n');
}

function mark(line: AnswerLine, { outcome, draft, steps, model = null, reasons = [] }: Asked): MarkedAnswer {
  const text = draft ?? '';
  const prose = text.replace(CITATION, ' ');
  const gold = line.gold ?? [];
  const tools = line.tool ?? (gold.length > 0 ? ['search_documents'] : []);
  const given = figuresIn(prose);
  const asked = figuresIn(line.question);
  const wanted = line.figures?.flatMap(figuresIn) ?? figuresIn(line.answer ?? '').filter((one) => !asked.includes(one));
  const marks = {
    tool: tools.length > 0 ? steps.some((step) => !step.isError && tools.includes(step.tool)) : null,
    figure: wanted.length > 0 ? wanted.every((figure) => given.includes(figure)) : null,
    phrase: line.phrases?.every((phrase) => prose.toLowerCase().includes(phrase.toLowerCase())) ?? null,
    page: gold.length > 0 ? gold.some(({ doc, page = null }) => text.includes(citationOf({ doc, page }))) : null,
    declined: prose === text && DECLINES.test(text),
    searchResults: text.startsWith(SEARCH_RESULTS),
  };
  const verdict = text === '' ? 'no_answer' : verdictOf(line, marks);
  return { id: line.id, outcome, ...marks, verdict, model, tools: steps.map((step) => step.tool), reasons, draft };
}

/** Neither declining nor search results are a wrong answer. Declining is right only where the library has none. */
function verdictOf(
  line: AnswerLine,
  marks: Pick<MarkedAnswer, 'figure' | 'phrase' | 'page' | 'declined' | 'searchResults'>,
): MarkedAnswer['verdict'] {
  const missed = marks.declined || marks.searchResults ? 'no_answer' : 'wrong';
  if (line.answer === null) return marks.declined ? 'right' : missed;
  const labelled = [marks.figure, marks.phrase, marks.page].filter((passed) => passed !== null);
  if (labelled.length === 0) return 'unlabelled';
  return labelled.every(Boolean) ? 'right' : missed;
}

/** Each number's plain value, so that 13.50 matches 13.5 and 1,00,000 matches 100000. */
function figuresIn(text: string): string[] {
  return (text.match(/(?<![\p{L}\d])\d+(?:,\d{2,3})*(?:\.\d+)?/gu) ?? []).map(
    (digits) => readDigits(digits)?.toFixed() ?? digits,
  );
}

function tally(marks: readonly (boolean | null)[]): Tally {
  return { right: marks.filter(Boolean).length, of: marks.filter((passed) => passed !== null).length };
}
