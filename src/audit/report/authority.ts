import { readCheckpoints } from '../../ledger/checkpoint.js';
import type { EventReader } from '../../ledger/reader.js';
import type { Period } from '../filter.js';
import type { LocalTime } from '../local-time.js';
import { approversInWords, INCOMPLETE_NOTE, reviewsInWords, spanInWords, whoCouldApprove } from '../who.js';
import { type Html, html, table } from './html.js';

/** Who could approve what, for each stretch of the period in which that stayed the same. */
export function approvers(snapshot: EventReader, period: Period, time: LocalTime): Html {
  const spans = whoCouldApprove(snapshot, period).map((authority) => {
    const rows = authority.tiers.map((tier) => [
      tier.name,
      reviewsInWords(tier),
      approversInWords(tier).map((line) => html`<div>${line}</div>`),
      tier.quorum,
    ]);
    return html`<h3>${spanInWords(authority, (at) => time(at).slice(0, 16))}</h3>
      ${!authority.complete && html`<p class="note">${INCOMPLETE_NOTE}</p>`}
      ${table(['Tier', 'Reviewed', 'Approvers', '#Needed'], rows)}`;
  });
  return spans.length > 0 ? html`${spans}` : html`<p class="none">No approvers are recorded for the period.</p>`;
}

export interface KeyChange {
  /** The last use of the old key, and the first of the new. */
  after: string;
  by: string;
  from: string;
  to: string;
}

/** Each time that the record was signed with another key than before, up to and including this export. */
export function keyChanges(snapshot: EventReader, now: { at: string; publicKey: string }): KeyChange[] {
  const uses = snapshot.eventsAfter(0, ['checkpoint.signed', 'export.made', 'bot.started']).flatMap(({ at, data }) => {
    const publicKey =
      'token' in data ? readCheckpoints(data.token)[0]?.publicKey : 'publicKey' in data && data.publicKey;
    return typeof publicKey === 'string' ? { at, publicKey } : [];
  });
  return [...uses, now].flatMap(({ at, publicKey }, index) => {
    const before = uses[index - 1];
    return before && before.publicKey !== publicKey
      ? { after: before.at, by: at, from: before.publicKey, to: publicKey }
      : [];
  });
}
