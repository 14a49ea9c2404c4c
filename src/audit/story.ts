import { scopeInWords } from '../cases/legal-holds.js';
import { wasCleared } from '../checks/release.js';
import { describeSource } from '../domain/documents.js';
import type { EventData, EventType, RecordedEvent } from '../domain/events.js';
import type { Checks, Evidence, Reason } from '../domain/findings.js';
import type { ModelCall, Step } from '../domain/research.js';
import type { LocalTime } from './local-time.js';

/** One event of a case, in words. */
export interface Entry {
  seq: number;
  time: string;
  type: string;
  /** Null when the bot acted by itself. */
  who: string | null;
  title: string;
  /** What a person, a model or a tool wrote. It is kept apart from `notes`, so that it cannot pass for them. */
  text: string;
  notes: string[];
}

type Told = [title: string, text?: string | null, ...notes: (string | null | false | undefined)[]];

const RELEASES = {
  unreviewed: 'Released without review',
  approved: 'Released on approval',
  edited: 'Released on approval, as edited',
  terminal: 'Released in a terminal (not an approval by compliance)',
  standing: 'Released as a standing answer',
};

const DELIVERIES = { thread: 'to the thread', private: 'privately' };

const words = (name: string): string => name.replaceAll('_', ' ');

const TELLERS: { [T in EventType]: (data: EventData[T], time: LocalTime) => Told } = {
  'case.asked': ({ question, attachments, resubmits, continues, shortcut, implied }) => [
    resubmits ? `Asked again, after case ${resubmits}` : 'Asked',
    question,
    implied && 'The asker sent only an attachment, so these words are the bot’s.',
    continues && `It follows on from case ${continues}.`,
    shortcut && `It is about message ${shortcut.ts} in ${shortcut.channel}.`,
    attachments.length > 0 && `Attachments: ${attachments.join(', ')}`,
  ],
  'case.identified': ({ askerName, channelName, mentions = [] }) => [
    `Identified as ${askerName}, in ${channelName}`,
    mentions.map(({ id, name }) => `${id} is ${name}`).join('\n'),
  ],
  'case.declined': ({ cause, message }) => [`Declined (${words(cause)})`, message],
  'case.started': ({ policy }) => [`Research began under policy ${policy.slice(0, 12)}`],
  'case.screened': ({ delivery }) => [
    `Question screened; ${delivery ? `replies go ${DELIVERIES[delivery]}` : 'in doubt until the second reader'}`,
  ],
  'case.requeued': ({ cause }) => [`Queued again after a ${words(cause)}`],
  'case.attached': ({ files }) => ['Attached', files.map(({ name }) => name).join('\n')],
  'case.context_added': ({ files, messages, unread }) => [
    'Given to the model with the question, as unverified',
    [
      ...files.map(({ doc, sha256 }) => `${doc} (SHA-256 ${sha256})`),
      ...messages.map(({ author, text }) => `${author}: ${text}`),
      ...unread,
    ].join('\n'),
  ],
  'model.called': tellModelCall,
  'tool.called': tellStep,
  'draft.checked': ({ draft, model, notices, cautions = [], ...checks }) => [
    `Draft by ${model}`,
    draft,
    list('Notices', [...notices, ...cautions]),
    ...tellChecks(checks),
  ],
  'case.held': ({ tier, quorum, reasons }) => [
    `Held for review: ${tier}, needing ${quorum} to approve`,
    null,
    tellReasons(reasons),
  ],
  'hold.shown': ({ expireAt }, time) => [`Card delivered to compliance; expires ${time(expireAt)}`],
  'hold.tightened': ({ quorum, delivery }) => [
    `The policy became stricter: needing ${quorum} to approve, with the answer going ${DELIVERIES[delivery]}`,
  ],
  'hold.joined': ({ from, draft, ...checks }) => [
    `Joined the card of case ${from}, and took its draft`,
    draft,
    ...tellChecks(checks),
  ],
  'hold.separated': () => ['Moved from a shared card to its own'],
  'hold.assigned': ({ to }) => [to ? `Assigned to ${personInWords(to)}` : 'Given back to the queue'],
  'hold.extended': ({ expireAt }, time) => [`A pause ended; it now expires ${time(expireAt)}`],
  'hold.replied': ({ change, reply, files }) => [
    `The asker ${change} a reply, so any approval lapsed`,
    reply,
    list(
      'Files',
      files.map(({ name }) => name),
    ),
  ],
  'hold.reminded': () => ['Officers reminded'],
  'hold.escalated': ({ to }) => [`Escalated to ${to.join(', ')}`],
  'hold.queried': ({ question }) => ['Question to the asker', question],
  'hold.answered': ({ reply }) => ['The asker replied', reply],
  'hold.warned': ({ warning }) => ['Warning added to the card', warning],
  'hold.marked': ({ mark }) => [`Marked: ${words(mark)}`],
  'hold.unmarked': () => ['Mark undone'],
  'draft.edited': ({ text, evidence }) => ['Draft edited', text, ...tellEvidence(evidence)],
  'vote.cast': ({ decision, textHash, eligible, message, note, sharedWith }) => [
    `Voted to ${decision} the text ${textHash.slice(0, 12)}`,
    message,
    note && `Note: ${note}`,
    sharedWith && `Cast once, on the card that it shares with case ${sharedWith}.`,
    `Eligible to vote: ${eligible.join(', ')}`,
  ],
  'case.released': ({ release, text, textHash }) => [`${RELEASES[release]}: text ${textHash.slice(0, 12)}`, text],
  'case.rejected': ({ message }) => ['Rejected', message],
  'case.expired': () => ['Expired undecided'],
  'case.withdrawn': ({ cause }) => [
    cause === 'asker' ? 'Withdrawn by the asker' : `Withdrawn: the question was ${cause}`,
  ],
  'case.failed': ({ cause, message }) => [`Failed (${words(cause)})`, message],
  'case.retracted': ({ reason }) => ['Retracted', reason],
  'case.amended': ({ cause }) => [`The question was ${cause} after the case closed`],
  'case.flagged': ({ notice }) => ['Flagged', notice],
  'feedback.given': () => ['Marked as helpful'],
  'review.opened': ({ cause, detail }) => [`Later review opened: ${words(cause)}`, detail],
  'review.closed': ({ verdict }) => [`Later review closed: ${words(verdict)}`],
  'source.viewed': ({ doc, page }) => [`Viewed ${doc}${page === null ? '' : ` p.${page}`}`],
  'action.refused': ({ action, reason }) => [`Refused: ${words(action)}`, reason],
  'message.delivered': ({ kind, channel, text }) => [`Delivered to ${channel}: ${words(kind)}`, text],
  'message.undeliverable': ({ kind, channel, cause }) => [
    `Could not be delivered to ${channel}: ${words(kind)}`,
    cause,
  ],
  'bot.started': ({ version }) => [`Countersign ${version} started`],
  'controls.changed': ({ weaker, other }) => ['Controls changed', null, list('Weaker', weaker), list('Other', other)],
  'loss.accepted': ({ what }) => [`An operator accepted the loss of the ${what}`],
  'policy.loaded': ({ version }) => [`Policy ${version.slice(0, 12)} loaded`],
  'pause.changed': ({ mode, reason }) => [`Pause set to: ${words(mode)}`, reason],
  'document.added': ({ document }) => [`Document added: ${document.doc}`],
  'document.updated': ({ document, reread }) => [`Document ${reread ? 'read again' : 'updated'}: ${document.doc}`],
  'document.removed': ({ document }) => [`Document removed: ${document.doc}`],
  'link.proposed': ({ newer, relation, older, quote }) => [
    `Link proposed: ${newer.doc} ${relation} ${older.doc}`,
    quote,
  ],
  'link.decided': ({ link, decision }) => [`Link ${link.slice(0, 8)} ${decision}`],
  'removal.held': ({ documents, total }) => [`Removal of ${documents.length} of ${total} documents held`],
  'removal.decided': ({ decision }) => [`Held removal decided: ${decision}`],
  'removal.ended': ({ cause }) => [`Held removal ended: ${cause}`],
  'checkpoint.signed': ({ seq }) => [`Checkpoint signed at event ${seq}`],
  'ledger.broken': ({ problems }) => ['The ledger failed verification', null, list('Problems', problems)],
  'export.made': ({ cases }) => [`Export made of ${cases} cases`],
  'approvers.resolved': () => ['Approvers looked up in Slack'],
  'examples.taken': ({ questions }) => [`${questions} marked questions taken as examples`],
  'format.changed': () => ['The record’s format changed'],
  'standing.used': ({ answer, version, text, approvals, evidence }, time) => [
    `Took the text of standing answer ${answer}, version ${version}`,
    text,
    list(
      'Approved by',
      approvals.map(({ by, at }) => `${personInWords(by)}, ${time(at)}`),
    ),
    ...tellEvidence(evidence),
  ],
  'standing.proposed': ({ version, text, wordings, place, reviewOn, quorum, evidence }) => [
    `Standing answer proposed, version ${version}, needing ${quorum} to approve`,
    text,
    list('Wordings', wordings),
    `${place ? `Only in ${place}. ` : ''}To be reviewed on ${reviewOn}.`,
    ...tellEvidence(evidence),
  ],
  'standing.voted': ({ decision, version, eligible }) => [
    `Voted to ${decision} version ${version} of the standing answer`,
    null,
    `Eligible to vote: ${eligible.join(', ')}`,
  ],
  'standing.suspended': ({ detail }) => ['Standing answer suspended', null, detail],
  'standing.retired': () => ['Standing answer retired'],
  'erasure.requested': ({ reason, keepUntil }) => [
    'Erasure requested',
    reason,
    keepUntil && `Warned that the policy keeps it until ${keepUntil}.`,
  ],
  'erasure.voted': ({ decision }) => [`Voted to ${decision} the erasure`],
  'case.erased': (data) => [erasureInWords(data)],
  'erasure.finished': ({ unreached }) => ['Files and messages cleared', null, list('Out of reach', unreached)],
  'keep.placed': ({ scope, reason }) => [`Legal hold put on ${scopeInWords(scope)}`, reason],
  'keep.voted': ({ decision }) => [`Voted to ${decision} the lifting of a legal hold`],
  'keep.lifted': ({ officers }) => [`Legal hold lifted by ${officers.map(personInWords).join(' and ')}`],
  'retention.noticed': ({ cases }) => [`Notice given that ${cases} cases will be erased for their age`],
  'retention.applied': ({ cases }) => [`${cases} cases erased for their age`],
  'officer.marked': ({ officer, away }) => [`${personInWords(officer)} marked ${away ? 'away' : 'back'}`],
  'case.recovered': (data, time) => [recoveryInWords(data, time), data.text],
  'question.lost': (data) => [`Lost in a restore: ${lostInWords(data)}`],
  'ledger.reconciled': ({ source }) => [`Compared with ${SOURCES[source]} after a restore`],
  'backup.made': ({ seq }) => [`Backup made at event ${seq}`],
  'ledger.restored': ({ backupAt }, time) => [`Restored from the backup of ${time(backupAt)}`],
};

export const SOURCES = { replaced_ledger: 'the replaced ledger', slack: 'Slack' };

export function erasureInWords({ cause, officers }: EventData['case.erased']): string {
  if (cause === 'retention') return 'Erased at the end of the retention period';
  if (cause === 'restore') return 'Erased again after a restore';
  return `Erased by ${officers.map(personInWords).join(' and ')}${cause === 'resubmission' ? ', with the same question’s other case' : ''}`;
}

export function recoveryInWords({ state, source, by, at }: EventData['case.recovered'], time: LocalTime): string {
  const details = [by.length > 0 && ` by ${by.map(personInWords).join(' and ')}`, at && ` at ${time(at)}`]
    .filter(Boolean)
    .join('');
  return `After the backup it was ${state}${details}, according to ${SOURCES[source]}`;
}

export function lostInWords({ reference, asker, channel, ts, state }: EventData['question.lost']): string {
  return `${reference ? `case ${reference}, ` : ''}message ${channel}/${ts} from ${asker}${state ? `, which was ${state}` : ''}`;
}

/** A case's whole story, as `audit show` prints it and the report opens it. */
export function storyOf(events: readonly RecordedEvent[], time: LocalTime): Entry[] {
  const names = new Map(events.flatMap((event) => namesIn(event, events[0]?.actor?.id)));
  return events.map((event) => {
    const { seq, at, type, actor } = event;
    const [title, text, ...notes] = tell(event, time);
    const who = actor && personInWords({ id: actor.id, name: names.get(actor.id) ?? actor.name });
    return { seq, time: time(at), type, who, title, text: text ?? '', notes: notes.flatMap((note) => note || []) };
  });
}

/** The asker's name is learnt only after the question is stored. */
function namesIn(event: RecordedEvent, asker: string | undefined): [string, string][] {
  return event.type === 'case.identified' && asker ? [[asker, event.data.askerName]] : [];
}

export function personInWords({ id, name }: { id: string; name: string }): string {
  return name && name !== id ? `${name} (${id})` : id;
}

function tell<T extends EventType>({ type, data }: { type: T; data: EventData[T] }, time: LocalTime): Told {
  // A later release may have written a type that this one does not know.
  const teller: (typeof TELLERS)[T] | undefined = TELLERS[type];
  return teller ? teller(data, time) : [type, JSON.stringify(data)];
}

function tellModelCall({
  purpose,
  provider,
  requestedModel,
  reportedModel,
  usage,
  milliseconds,
  error,
}: ModelCall): Told {
  const served = reportedModel && reportedModel !== requestedModel ? ` (answered as ${reportedModel})` : '';
  const cost = `${usage.inputTokens} tokens in, ${usage.outputTokens} out, ${Math.round(milliseconds)} ms`;
  return [`Model call (${purpose})${error ? ' failed' : ''}`, error, `${provider}/${requestedModel}${served}, ${cost}`];
}

function tellStep(step: Step): Told {
  return [
    `Tool ${step.tool}${step.isError ? ' failed' : ''}`,
    step.result,
    `Arguments: ${JSON.stringify(step.arguments ?? null)}`,
  ];
}

function tellReasons(reasons: readonly Reason[]): string | null {
  return list(
    'Reasons',
    reasons.map(({ layer, text }) => `${text} (${layer})`),
  );
}

function tellChecks(checks: Checks): (string | null)[] {
  const { screening, evidence, concerns = [], reading } = checks;
  const claims = (reading?.claims ?? []).filter(({ verdict }) => verdict !== 'no_claim');
  return [
    screening.tier ? `Screened as: ${screening.tier}` : 'Screened as routine.',
    list('Doubts that both models cleared', wasCleared(checks) ? concerns.map(({ text }) => text) : []),
    list('Screen layers skipped', screening.skipped),
    ...tellEvidence(evidence),
    list(
      `Claims, as read by ${reading?.model}`,
      claims.map(
        ({ claim, verdict, source, words }) =>
          `${verdict.replaceAll('_', ' ')}: ${claim}${words && ` In ${source}: “${words}”`}`,
      ),
    ),
  ];
}

function tellEvidence({ findings, figures, cited }: Evidence): (string | null)[] {
  const origins = { page: 'from', tool: 'from', asker: 'given by the asker, unverified', none: 'has no source' };
  return [
    list(
      'Evidence problems',
      findings.map(({ text }) => text),
    ),
    list(
      'Figures',
      figures.map(({ figure, origin, source }) => `${figure} ${origins[origin]} ${source}`.trim()),
    ),
    list(
      'Sources',
      cited.map((passage) => `${describeSource(passage)} · version ${passage.sha256.slice(0, 12)}`),
    ),
  ];
}

function list(heading: string, items: readonly string[]): string | null {
  return items.length === 0
    ? null
    : [`${heading}:`, ...items.map((item) => `• ${item.replace(/\s+/g, ' ')}`)].join('\n');
}
