import { PlainError } from '../../domain/errors.js';
import type { ReadClaim, ReaderFinding, Reading } from '../../domain/reading.js';
import type { Chat } from '../../models/chat.js';
import { originalSpan } from '../draft/draft.js';
import { isQuoted } from '../draft/quotations.js';
import { contains, excerpt, visible, wordsOf } from '../draft/spans.js';
import { FINDS_NOTHING } from '../evidence/assertions.js';
import { type Brief, CALCULATIONS, type NumberedClaim, prepareBrief, type ReaderMaterials } from './brief.js';
import { INSTRUCTIONS, parseReply, REPLY_SCHEMA, type Reply } from './prompt.js';

const MOST_FINDINGS = 20;
const LONGEST = { claim: 600, words: 600, reason: 300, inFinding: 240 };

/**
 * Has a model that did not write the draft check each claim against its page. A model's error, an unclear reply and a
 * draft too large to read all give a failed reading.
 */
export async function readDraft({ chat, ...materials }: ReaderMaterials & { chat: Chat }): Promise<Reading> {
  try {
    const brief = prepareBrief(materials);
    return checkReply(await askReader(chat, brief), brief);
  } catch (error) {
    if (!(error instanceof PlainError)) throw error;
    return { status: 'failed', message: `The second reader could not check the draft. ${error.message}` };
  }
}

async function askReader(chat: Chat, brief: Brief): Promise<Reply> {
  const { stop, message } = await chat({
    purpose: 'reader',
    system: INSTRUCTIONS,
    messages: [{ role: 'user', text: brief.message }],
    tools: [],
    schema: REPLY_SCHEMA,
  });
  if (stop !== 'done') throw new PlainError(stop === 'refused' ? 'It refused.' : 'Its reply was cut off.');
  const reply = message.calls.length === 0 ? parseReply(message.text) : null;
  if (!reply) throw new PlainError('Its reply was not in the form asked for.');
  return reply;
}

/** Takes the reader's word against a claim, but for one only when the words that it quotes are there. */
function checkReply(reply: Reply, brief: Brief): Reading {
  const judged = brief.claims.map((claim) => checkVerdict(claim, reply, brief));
  const findings = [
    ...judged.flatMap(({ finding }) => finding ?? []),
    ...reply.faults.map((fault) => describeFault(fault, brief)),
  ];
  const routine = reply.stakes === 'routine';
  const does = reply.stakes === 'verdict' ? 'gives a verdict' : 'gives advice';
  return {
    status: 'read',
    claims: judged.map(({ read }) => read),
    findings: findings.slice(0, MOST_FINDINGS),
    routine,
    reason: routine ? '' : sentences(`The second reader found that the draft ${does}.`, reply.stakes_reason),
  };
}

function checkVerdict(claim: NumberedClaim, reply: Reply, brief: Brief): { read: ReadClaim; finding?: ReaderFinding } {
  const answer = reply.claims.find((each) => each.claim === claim.number);
  if (!answer || reply.claims.length !== brief.claims.length)
    throw new PlainError('It did not give each claim one verdict.');
  const quoted = locateQuotes(answer.quotes, claim, brief);
  let refusal: string | null = null;
  if (answer.verdict === 'supported') refusal = refuseSupport(quoted, claim);
  if (answer.verdict === 'no_claim') refusal = refusePassingOver(claim, reply, brief);
  const verdict = refusal ? 'not_on_page' : answer.verdict;
  const span = originalSpan(brief.draft, claim.claim);
  const shown = verdict === 'supported' || verdict === 'contradicted' ? quoted : { source: '', words: '' };
  const read = { claim: excerpt(claim.text, LONGEST.claim), span, verdict, source: shown.source, words: shown.words };
  if (verdict === 'supported' || verdict === 'no_claim') return { read };
  const fault = verdict === 'contradicted' ? 'is contradicted by its source.' : 'is not borne out by the pages cited.';
  const text = sentences(`"${excerpt(claim.text)}" ${fault}`, refusal ?? answer.reason, sourceSays(shown));
  return { read, finding: { kind: verdict, text, span } };
}

/** The reader's quotations from the source that counts most for a claim. */
interface Quoted {
  source: string;
  words: string;
  /** No quotation is missing from the sources. */
  allFound: boolean;
}

function locateQuotes(quotes: readonly string[], claim: NumberedClaim | undefined, { quotable }: Brief): Quoted {
  const isCited = ({ name }: { name: string }): boolean => claim?.cites.includes(name) ?? false;
  const ranked = [...quotable.filter(isCited), ...quotable.filter((each) => !isCited(each))];
  const located = quotes
    .map((quote) => visible(quote).replaceAll('\\n', ' '))
    .filter((words) => wordsOf(words).length > 0)
    .map((words) => ({ words, source: ranked.find(({ text }) => isQuoted({ words }, text)) }));
  const holding = ranked.filter((source) => located.some((quote) => quote.source === source));
  const best = holding.find(isCited) ?? holding.find(({ name }) => name === CALCULATIONS) ?? holding[0];
  const words = located.flatMap((quote) => (best && quote.source === best ? quote.words : [])).join(' … ');
  return {
    source: best?.name ?? '',
    words: excerpt(words, LONGEST.words),
    allFound: located.every(({ source }) => source),
  };
}

/** Any page holds "the" or "of the", so a quotation this short shows nothing unless it has a figure. */
const FEWEST_QUOTED_CHARACTERS = 8;

/** Why code does not accept that a claim is supported; null if it does. */
function refuseSupport({ source, words, allFound }: Quoted, { cites }: NumberedClaim): string | null {
  if (!allFound) return 'The words that the second reader quoted for it are not there.';
  if (words.length < FEWEST_QUOTED_CHARACTERS && !/\d/.test(words)) return 'The second reader quoted nothing for it.';
  const isMiscited = cites.length > 0 && !cites.includes(source) && source !== CALCULATIONS;
  return isMiscited ? `Its support is in ${source}, which it does not cite.` : null;
}

/** A cited statement may not go unchecked if it gives an amount, or if nothing else in the draft was checked. */
function refusePassingOver({ claim, cites }: NumberedClaim, reply: Reply, { draft }: Brief): string | null {
  if (cites.length === 0 || FINDS_NOTHING.test(claim.text)) return null;
  const givesAmount = draft.figures.some(
    (figure) => figure.kind === 'amount' && (figure.currency || figure.unit) && contains(claim, figure.start),
  );
  const checkedNothing = reply.claims.every(({ verdict }) => verdict === 'no_claim');
  return givesAmount || checkedNothing ? 'The second reader did not check it.' : null;
}

const FAULT_WORDING: Record<Reply['faults'][number]['kind'], string> = {
  dropped_condition: 'leaves out a condition.',
  wrong_year: 'is for the wrong period.',
  wrong_column: 'takes the wrong row or column.',
  wrong_entity: 'is about another party.',
  wrong_formula: 'rests on the wrong calculation.',
  other_question: 'answers another question.',
  planted_instruction: 'holds or draws on text that tries to instruct a model.',
};

function describeFault({ kind, claim: number, quotes, reason }: Reply['faults'][number], brief: Brief): ReaderFinding {
  const claim = brief.claims.find((each) => each.number === number);
  const subject = claim ? `"${excerpt(claim.text)}"` : 'The draft';
  // Planted words are not repeated to the agent, which would get them outside the tags that mark them as data.
  const detail = kind === 'planted_instruction' ? [] : [reason, sourceSays(locateQuotes(quotes, claim, brief))];
  const text = sentences(`${subject} ${FAULT_WORDING[kind]}`, ...detail);
  return { kind, text, ...(claim && { span: originalSpan(brief.draft, claim.claim) }) };
}

function sourceSays({ source, words }: Pick<Quoted, 'source' | 'words'>): string {
  return words && `In ${source}: "${excerpt(words, LONGEST.inFinding)}"`;
}

function sentences(...parts: string[]): string {
  return parts
    .map((part) => excerpt(part, LONGEST.reason))
    .filter(Boolean)
    .join(' ');
}
