import { DateTime } from 'luxon';
import type { Person } from '../../domain/events.js';
import type { Head } from '../../ledger/header.js';
import type { EventReader } from '../../ledger/reader.js';
import type { Slice } from '../export/slice.js';
import type { ExportFilter, Period } from '../filter.js';
import type { LocalTime } from '../local-time.js';
import { personInWords, SOURCES } from '../story.js';
import type { KeyChange } from './authority.js';
import { count } from './figures.js';
import { type Content, type Html, html } from './html.js';

/** Where an export came from. */
export interface Provenance {
  madeAt: string;
  madeBy: Person | null;
  head: Head;
  publicKey: string;
  problems: readonly string[];
  slice: Slice | null;
}

export function periodInWords({ from, to }: ExportFilter): string {
  const day = (date: string): string => DateTime.fromISO(date, { locale: 'en-US' }).toFormat('d MMMM yyyy');
  if (from && to) return from === to ? day(from) : `${day(from)} to ${day(to)}`;
  if (from) return `From ${day(from)}`;
  return to ? `Up to ${day(to)}` : 'The whole record';
}

const fact = (name: string, value: Content): Html => html`<div><dt>${name}</dt><dd>${value}</dd></div>`;

/** `warnings` are what a reader must know before trusting any figure. */
export function cover(
  filter: ExportFilter,
  cases: number,
  provenance: Provenance,
  warnings: Html,
  time: LocalTime,
): Html {
  const { user, channel, outcome, about, cites } = filter;
  const { madeAt, madeBy, head, problems, slice } = provenance;
  const only = [
    user && `asked by ${user}`,
    channel && `in channel ${channel}`,
    outcome && `outcome ${outcome}`,
    about && `that mention “${about}”`,
    cites && `that cite ${cites}`,
  ].filter(Boolean);
  const verdict =
    problems.length === 0
      ? html`<p class="verdict sound"><b>The ledger verified when this export was made:</b> ${count(head.seq - (slice?.after.seq ?? 0))} events in an unbroken chain. A page cannot prove that of itself: see <a href="#verifying">Verifying this export</a>.</p>`
      : html`<div class="verdict broken"><b>The record had faults when this export was made.</b> The figures below may be
          incomplete.<ul>${problems.map((problem) => html`<li>${problem}</li>`)}</ul></div>`;
  return html`<header>
    <p class="brand">Countersign audit report</p>
    <h1>${periodInWords(filter)}</h1>
    <dl>
      ${fact('Cases', [count(cases), only.length > 0 ? `, only those: ${only.join(', ')}` : `, all ${slice ? 'asked' : 'with an event'} in the period`])}
      ${fact('Time zone', filter.timeZone)}
      ${fact('Made', time(madeAt))}
      ${fact('Made by', madeBy ? personInWords(madeBy) : 'Countersign')}
    </dl>
    ${warnings}${slice && sliceNote(slice, time)}${verdict}
  </header>`;
}

function sliceNote({ after, until, opening, closing }: Slice, time: LocalTime): Html {
  return html`<div class="verdict caution"><b>This is a slice of the record: events ${count(after.seq + 1)} to ${count(until)},</b>
    from ${opening ? `the checkpoint of ${time(opening.at)}` : 'the start of the chain'}
    to ${closing ? `the checkpoint of ${time(closing.at)}` : 'its end, which no checkpoint covers yet'}.
    With those checkpoints from the compliance channel, it proves that nothing between them was changed or left out.
    It proves nothing before or after, and leaves out cases that were asked on other days.</div>`;
}

/** One for each restore whose gap touches the period. */
export function gapWarnings(snapshot: EventReader, { start, end }: Period, time: LocalTime): Html {
  const events = snapshot.eventsAfter(0, ['ledger.restored', 'ledger.reconciled', 'question.lost', 'case.recovered']);
  const restores = events.flatMap((event) => (event.type === 'ledger.restored' ? event : []));
  const warnings = restores.map(({ seq, at, data }, index) => {
    if ((start !== null && at < start) || (end !== null && data.backupAt >= end)) return null;
    const after = events.filter(
      (event) => event.seq > seq && event.seq < (restores[index + 1]?.seq ?? Number.POSITIVE_INFINITY),
    );
    const total = (type: string): string => count(after.filter((event) => event.type === type).length);
    const compared = after.flatMap((event) => (event.type === 'ledger.reconciled' ? event.data : []));
    const others = compared.flatMap(({ others: types }) => Object.entries(types).map(([type, n]) => `${type} (${n})`));
    return html`<div class="verdict caution"><b>The record has a gap, from ${time(data.backupAt)} to ${time(at)}.</b>
      It was restored from a backup, so the figures below lack that time.
      ${compared.length === 0 ? 'Nothing has yet been compared with it.' : `It was compared with ${compared.map(({ source }) => SOURCES[source]).join(' and ')}.`}
      Questions lost: ${total('question.lost')}. Decisions recovered: ${total('case.recovered')}.
      ${others.length > 0 && `Other events lost: ${others.join(', ')}.`} <a href="#exceptions">Exceptions</a> names each.</div>`;
  });
  return html`${warnings}`;
}

export function keyWarning({ after, by, from, to }: KeyChange, time: LocalTime): Html {
  return html`<div class="verdict caution"><b>The signing key changed</b> between ${time(after)} and ${time(by)}, from
    <code>${from}</code> to <code>${to}</code>. Ask the firm why, and verify with a checkpoint from before the change.</div>`;
}

export function verifying({ head, publicKey }: Provenance): Html {
  return html`<p>This report is one file of a signed export. Get the firm’s public key, or a checkpoint from its compliance
      channel, by another route than the export. Then, with Node.js 20 or later, run one of these in the export’s folder:</p>
    <pre>node verify.mjs . --key PUBLIC_KEY
node verify.mjs . --checkpoint CHECKPOINT</pre>
    <dl class="stacked">
      ${fact('Signed with the key', html`<code>${publicKey}</code>`)}
      ${fact(`Hash of event ${count(head.seq)}, the last in the chain`, html`<code>${head.hash}</code>`)}
    </dl>
    <p class="note">GUIDE.md explains each file, and FORMAT.md how to write a verifier of your own. This report shows what
      the ledger records. It is not a statement of compliance with any rule.</p>`;
}
