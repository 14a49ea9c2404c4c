import type { Case, CaseVote } from '../../cases/case.js';
import { describeSource } from '../../domain/documents.js';
import type { LocalTime } from '../local-time.js';
import { decidingVotes, OUTCOME_NAMES, outcomeOf, secondsSinceShown } from '../outcome.js';
import { personInWords, recoveryInWords } from '../story.js';

export type Cell = string | number | null | undefined;

/** A CSV file of the export. The verifier derives it again from the events, so its bytes are part of the format. */
export interface Table {
  file: string;
  columns: readonly { name: string; meaning: string }[];
  rowsOf(c: Case, time: LocalTime): Cell[][];
  inFormat1(): Table;
}

type Column<Row> = [name: string, meaning: string, cell: (row: Row, time: LocalTime) => Cell];

/** `added` are the columns that format 1 did not have. */
function table<Row>(file: string, rowsIn: (c: Case) => Row[], first: Column<Row>[], added: Column<Row>[] = []): Table {
  const columns = [...first, ...added];
  return {
    file,
    inFormat1: () => table(file, rowsIn, first),
    columns: columns.map(([name, meaning]) => ({ name, meaning })),
    rowsOf: (c, time) => rowsIn(c).map((row) => columns.map(([, , cell]) => cell(row, time))),
  };
}

const lines = (items: Cell[] | undefined): Cell => items?.filter(Boolean).join('\n');
const deciders = (c: Case, part: (vote: CaseVote) => Cell): Cell => lines(decidingVotes(c).map(part));
const decidedAt = (c: Case): string | undefined => decidingVotes(c).at(-1)?.at;

function whenDecided(c: Case, cell: (at: string) => Cell): Cell {
  const at = decidedAt(c);
  return at && cell(at);
}

// biome-ignore format: a column a line reads as the table that it is
export const DECISIONS = table<Case>('decisions.csv', (c) => [c], [
  ['case', 'The id of the case.', (c) => c.id],
  ['asked_at', 'When the question was received.', (c, time) => time(c.askedAt)],
  ['asker_id', 'Who asked.', (c) => c.asker.id],
  ['asker_name', 'Their name at the time.', (c) => c.asker.name],
  ['channel_id', 'Where they asked; `terminal` for the command line.', (c) => c.channel],
  ['channel_name', 'Its name at the time.', (c) => c.channelName],
  ['slack_message', 'The channel and timestamp of the message.', (c) => (c.origin === 'slack' ? `${c.channel}/${c.ts}` : null)],
  ['question', 'The question, as asked.', (c) => c.question],
  ['tier', 'The tier of the policy that had to review it; empty for a routine answer.', (c) => c.hold?.tier ?? c.draft?.screening.tier],
  ['reasons', 'Why it was held, a reason a line.', (c) => lines((c.hold ?? c.draft?.screening)?.reasons.map(({ text }) => text))],
  ['draft', 'What the model wrote, whether or not it was released.', (c) => c.draft?.original],
  ['released_text', 'What was released to the asker; empty if nothing was.', (c) => (c.recovered?.state === 'released' ? c.recovered.text : c.release && c.draft?.text)],
  ['outcome', 'released, rejected, retracted, expired, withdrawn, declined or failed; or, while open, queued, running or held.', (c) => c.state],
  ['release', 'unreviewed, approved, edited (and approved), standing (a standing answer) or terminal. A terminal release is not an approval by compliance.', (c) => c.release],
  ['outcome_in_words', 'The last two columns together.', (c) => OUTCOME_NAMES[outcomeOf(c)]],
  ['closed_at', 'When the case first closed.', (c, time) => c.ending && time(c.ending.at)],
  ['decided_by_id', 'The officers whose votes settled it, one a line; empty if none did.', (c) => deciders(c, ({ by }) => by.id)],
  ['decided_by_name', 'Their names at the time.', (c) => deciders(c, ({ by }) => by.name)],
  ['decided_at', 'When the last of them voted.', (c, time) => whenDecided(c, time)],
  ['seconds_to_decide', 'Clock time from the delivery of the card to that vote.', (c) => whenDecided(c, (at) => secondsSinceShown(c, at))],
  ['reason', 'Why it was rejected, withdrawn, declined or failed.', (c) => c.ending?.message ?? c.ending?.cause],
  ['officer_notes', 'Notes that stayed with compliance.', (c) => lines(c.votes.map(({ note }) => note))],
  ['edited_by_id', 'Who last edited the draft.', (c) => c.draft?.edited?.by.id],
  ['edited_by_name', 'Their name at the time.', (c) => c.draft?.edited?.by.name],
  ['retracted_at', 'When the answer was retracted.', (c, time) => c.retraction && time(c.retraction.at)],
  ['retracted_by_id', 'Who retracted it.', (c) => c.retraction?.by.id],
  ['retracted_by_name', 'Their name at the time.', (c) => c.retraction?.by.name],
  ['retraction_reason', 'Why.', (c) => c.retraction?.reason],
  ['later_reviews', 'Spot checks, reported problems and recalls, each with its verdict.', (c) => lines(c.reviews.map(({ cause, closed }) => `${cause}: ${closed?.verdict ?? 'open'}`))],
  ['model', 'The model that wrote the draft, as provider/name.', (c) => c.draft?.model],
  ['policy', 'The version of the policy that the case ran under.', (c) => c.policy],
  ['sources', 'What the final text cites, a source a line.', (c) => lines(c.draft?.evidence.cited.map(describeSource))],
  ['tool_calls', 'How many tools were called.', (c) => c.toolCalls],
  ['input_tokens', 'Tokens sent to models.', (c) => c.usage.inputTokens],
  ['output_tokens', 'Tokens received from them.', (c) => c.usage.outputTokens],
  ['cost_usd', 'Estimated cost in US dollars; empty if a price is not known.', ({ usage }) => usage.costUsd && Number(usage.costUsd.toFixed(6))],
  ['text_sha256', 'The hash of the final text, which a vote names.', (c) => c.draft?.hash],
], [
  ['shared_card', 'The card on which it was decided, if that was another case’s.', ({ id, hold }) => (hold?.card === id ? null : hold?.card)],
  ['standing_answer', 'The case whose standing answer it was given.', (c) => c.draft?.standing?.answer],
  ['standing_approved_by', 'The officers who approved that standing answer, one a line.', (c) => lines(c.draft?.standing?.approvals.map(({ by }) => personInWords(by)))],
  ['erased_at', 'When its text was erased.', (c, time) => c.erased && time(c.erased.at)],
  ['erased_by', 'The officers who erased it, one a line, or else why it was erased.', ({ erased }) => erased && (lines(erased.officers.map(personInWords)) || erased.cause)],
  ['recovered', 'If its outcome is known only from outside a restored backup, what is known.', ({ recovered }, time) => recovered && recoveryInWords(recovered, time)],
]);

// biome-ignore format: a column a line reads as the table that it is
const VOTES = table<{ c: Case; vote: CaseVote }>('votes.csv', (c) => c.votes.map((vote) => ({ c, vote })), [
  ['case', 'The id of the case.', ({ c }) => c.id],
  ['voted_at', 'When the vote was cast.', ({ vote }, time) => time(vote.at)],
  ['officer_id', 'Who voted.', ({ vote }) => vote.by.id],
  ['officer_name', 'Their name at the time.', ({ vote }) => vote.by.name],
  ['decision', 'approve or reject.', ({ vote }) => vote.decision],
  ['lapsed', 'yes if the vote stopped counting, because the draft or the asker’s reply changed, or the officer ceased to be an approver.', ({ vote }) => (vote.lapsed ? 'yes' : 'no')],
  ['tier', 'The tier under which the case was held.', ({ c }) => c.hold?.tier],
  ['quorum', 'How many approvals it needed.', ({ c }) => c.hold?.quorum],
  ['eligible_ids', 'Who could have voted at that moment.', ({ vote }) => lines(vote.eligible)],
  ['seconds_since_card', 'Clock time from the delivery of the card.', ({ c, vote }) => secondsSinceShown(c, vote.at)],
  ['reason', 'What the asker was told.', ({ vote }) => vote.message],
  ['note', 'What stayed with compliance.', ({ vote }) => vote.note],
  ['text_sha256', 'The hash of the exact text that the officer was shown.', ({ vote }) => vote.textHash],
], [
  ['shared_with', 'If the vote was cast once on a shared card, the case under which it is counted.', ({ vote }) => vote.sharedWith],
]);

export const TABLES: readonly Table[] = [DECISIONS, VOTES];
