import { SEARCH_RESULTS } from '../markup.js';
import { asksForList, listDocuments, readSummary, type Summary, summarise } from './documents.js';
import { clip } from './excerpts.js';
import { answerRatio, type Ratio, readRatio } from './ratios.js';
import { couldNot, paragraphs, type Script, use } from './script.js';
import { quoteBest, stems } from './search.js';
import { answerSum, readSum } from './sums.js';
import { answerFromTable, asksForStatistic } from './tables.js';

/** Bounds the work of every pattern. A longer question is only searched for. */
const MAX_QUESTION_CHARACTERS = 1500;
/** With more words of its own than this, a question that opens with "and" stands alone. */
const MAX_FOLLOW_UP_WORDS = 3;
const MAX_RESULTS = 3;

const THANKS =
  /^(?:(?:many )?thanks?(?: you)?|thx|cheers|ok(?:ay)?|great|perfect|got it|a lot|so much|very much|bye|[\s\p{P}\p{S}])+$/iu;
const GREETING =
  /^(?:hi|hello|hey|there|namaste|good (?:morning|afternoon|evening)|help|how are you|who are you|what (?:can|do) you do|[\s\p{P}])+$/iu;
const COURTESY =
  /^(?:(?:hi|hello|hey|thanks|thank you|please|can you|could you|ok|okay)\b[ ,.!]*)+|(?:[ ,.?]|(?<!\d)!|\b(?:please|thanks)\b)+$/gi;
const OPENER = /^(?:(?:and|but|so|now|also|then|same for|(?:what|how) about|what if)\b,? ?)+/i;

const ABILITIES = `I can search the documents, summarise a page, work out a sum or a ratio of amounts that you give, \
and total or rank a table's column. Ask me to list the documents to see what I have.`;

/** What a question asks for, once its thread has filled in what it leaves unsaid. */
type Request =
  | { kind: 'sum'; expression: string }
  | { kind: 'ratio'; ratio: Ratio }
  | { kind: 'summary'; summary: Summary; question: string }
  | { kind: 'list'; question: string }
  | { kind: 'look_up'; questions: string[] }
  | { kind: 'unclear' };

const UNCLEAR: Request = { kind: 'unclear' };

/** Answers the last of a thread's questions if every word of it is accounted for, and otherwise searches. */
export function* reply(thread: readonly string[], askInstead: string, searchOnly: boolean): Script {
  const last = thread.at(-1) ?? '';
  if (GREETING.test(last))
    return searchOnly ? 'Hello. I can only search the documents just now.' : `Hello. ${ABILITIES}`;
  if (THANKS.test(last)) return 'You are welcome.';
  let [request, earlier]: [Request, Request] = [UNCLEAR, UNCLEAR];
  // Neither small talk nor a question that was not followed takes away the thread's subject.
  for (const question of thread.filter((text) => !GREETING.test(text) && !THANKS.test(text))) {
    request = readRequest(question, earlier, searchOnly);
    if (request.kind !== 'unclear') earlier = request;
  }
  if (request.kind === 'unclear')
    return `I could not follow all of that, so I have not guessed. Please ask again in full. ${ABILITIES}`;
  if (request.kind === 'sum') return yield* answerSum(request.expression);
  if (request.kind === 'ratio') return yield* answerRatio(request.ratio);
  if (request.kind === 'list') return yield* listDocuments(request.question);
  const summary = request.kind === 'summary' ? yield* summarise(request.summary) : null;
  return (
    summary ??
    (yield* lookUp(request.kind === 'summary' ? [request.question] : request.questions, askInstead, searchOnly))
  );
}

function readRequest(asked: string, earlier: Request, searchOnly: boolean): Request {
  const whole = clip(asked.replace(/\s+/g, ' ').trim(), MAX_QUESTION_CHARACTERS).replace(COURTESY, '');
  const question = whole.replace(OPENER, '');
  const leans = question !== whole || /^(?:for|in|by) |\b(?:it|that|them|those|instead)$/i.test(question);
  const isFollowUp =
    leans && stems(question).length <= MAX_FOLLOW_UP_WORDS && !/^(?:which|who|how|when)\b/i.test(question);
  if (!searchOnly && asked.length <= MAX_QUESTION_CHARACTERS) {
    const expression = readSum(question, earlier.kind === 'sum' ? earlier.expression : null);
    if (expression !== null) return { kind: 'sum', expression };
    const ratio = readRatio(question, earlier.kind === 'ratio' ? earlier.ratio : null);
    if (ratio !== null) return { kind: 'ratio', ratio };
    if (asksForList(question)) return { kind: 'list', question };
    const summary = readSummary(question, earlier.kind === 'summary' ? earlier.summary : null);
    if (summary !== null) return { kind: 'summary', summary, question };
    const changesSum = leans && /^(?:sum|ratio)$/.test(earlier.kind) && (isFollowUp || /\d/.test(question));
    if (changesSum || !stems(question).some((stem) => /\p{L}{2}/u.test(stem))) return UNCLEAR;
  }
  return {
    kind: 'look_up',
    questions: isFollowUp && earlier.kind === 'look_up' ? [...earlier.questions, question] : [question],
  };
}

function* lookUp(questions: readonly string[], askInstead: string, searchOnly: boolean): Script {
  const tableFirst = !searchOnly && asksForStatistic(questions[0] ?? '');
  const computed = tableFirst ? yield* answerFromTable(questions) : null;
  if (computed !== null) return computed;
  const query = [...new Set([questions.at(-1), questions[0]])].join('? ');
  const search = yield* use('search_documents', { query });
  if (search.isError) return couldNot('search the documents', search);
  const foundTable = !searchOnly && !tableFirst && /^<document cite="[^"]*(?<! p\.\d+)\]"/m.test(search.text);
  const late = foundTable ? yield* answerFromTable(questions) : null;
  if (late !== null) return late;
  const results = quoteBest(query, search.text, MAX_RESULTS);
  const elsewhere = `ask ${askInstead.replace(/\.$/, '')}.`;
  if (results !== null) return paragraphs(`${SEARCH_RESULTS} If you need more, please ${elsewhere}`, results);
  return paragraphs(
    `I could not find an answer to that in the documents. Please ${elsewhere}`,
    !searchOnly && ABILITIES,
  );
}
