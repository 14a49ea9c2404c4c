import { setTimeout as sleep } from 'node:timers/promises';
import { DateTime } from 'luxon';
import type { Case } from '../cases/case.js';
import { complianceChannels } from '../cases/directory.js';
import { standingHolds } from '../cases/legal-holds.js';
import type { Desk } from '../desk/desk.js';
import type { RecordedEvent } from '../domain/events.js';
import type { CalendarSpan } from '../policy/policy.js';
import { findBlockingHold } from './reach.js';

/** Time for compliance to place a legal hold, or for an operator to mend a wrong clock or a mistyped period. */
const NOTICE_DAYS = 7;
const LOOK_EVERY_MS = 3_600_000;
const PAGE = 25;
const SLACK_POLL_MS = 50;

type Notice = RecordedEvent<'retention.noticed'>;

/** Erases cases that have been closed for longer than the policy keeps them, a week after telling compliance. */
export class Retention {
  private lookedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly desk: Desk,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<void> {
    const { cases, policy, pause } = this.desk;
    const { eraseAfter } = policy.retention;
    const now = cases.ledger.clock();
    if (!eraseAfter || pause.stopped() || Math.abs(now.getTime() - this.lookedAt) < LOOK_EVERY_MS) return;
    this.lookedAt = now.getTime();

    const notice = this.pendingNotice();
    if (notice && notice.data.eraseAt > now.toISOString()) return;
    if (notice && this.wasSeen(notice)) {
      // The period may have been lengthened since the notice.
      await this.eraseClosedBefore([notice.data.closedBefore, earlier(now, eraseAfter)].sort()[0] ?? '');
    }
    if (!pause.stopped()) await this.giveNotice(eraseAfter);
  }

  /** A notice from the future was given by a clock that was wrong, and does not count. */
  private pendingNotice(): Notice | null {
    const { ledger } = this.desk.cases;
    const notice = ledger.latest('retention.noticed');
    const carriedOut = ledger.latestSeq('retention.applied') > (notice?.seq ?? 0);
    return notice && !carriedOut && notice.at <= ledger.clock().toISOString() ? notice : null;
  }

  /** One that is due as it is given repeats a run that a restore forgot, of which compliance was told then. */
  private wasSeen({ seq, at, data }: Notice): boolean {
    const { cases, policy } = this.desk;
    const isIn = (channel: string): boolean =>
      Boolean(cases.outbox.find(`alert:retention:${seq}:${channel}`)?.delivered);
    return data.eraseAt <= at || complianceChannels(policy).some(isIn);
  }

  private async giveNotice(eraseAfter: CalendarSpan): Promise<void> {
    const { cases, policy } = this.desk;
    const eraseAt = DateTime.fromJSDate(cases.ledger.clock()).plus({ days: NOTICE_DAYS }).toJSDate();
    const closedBefore = earlier(eraseAt, eraseAfter);
    let due = 0;
    for await (const c of this.closedBefore(closedBefore)) if (!this.isKept(c)) due++;
    if (due === 0) return;
    cases.ledger.transact(() => {
      const data = { closedBefore, eraseAt: eraseAt.toISOString(), cases: due };
      const { seq } = cases.ledger.append({ type: 'retention.noticed', case: null, actor: null, data });
      cases.outbox.announce(complianceChannels(policy), { kind: 'retention', ...data }, `retention:${seq}`);
    });
  }

  private async eraseClosedBefore(closedBefore: string): Promise<void> {
    const { cases, policy, pause } = this.desk;
    const data = { closedBefore, cases: 0, kept: 0 };
    for await (const c of this.closedBefore(closedBefore)) {
      if (pause.stopped()) return;
      if (this.isKept(c)) {
        data.kept++;
      } else if (!cases.ledger.isErased(c.id)) {
        cases.erase(c.id, { cause: 'retention', officers: [], actor: null });
        data.cases++;
        // One case at a time, so that today's cards and answers never queue behind years of deletions.
        do await sleep(SLACK_POLL_MS, null, { signal: this.signal });
        while (cases.outbox.isUpdating(c.id));
      }
    }
    cases.ledger.transact(() => {
      const { seq } = cases.ledger.append({ type: 'retention.applied', case: null, actor: null, data });
      cases.outbox.announce(complianceChannels(policy), { kind: 'retention', ...data }, `retention:${seq}`);
    });
  }

  private isKept(c: Case): boolean {
    const { cases } = this.desk;
    return findBlockingHold(cases, standingHolds(cases.ledger), [c]) !== null;
  }

  private async *closedBefore(time: string): AsyncGenerator<Case> {
    for (let after: Case | undefined; ; await sleep(0, null, { signal: this.signal })) {
      const page = this.desk.cases.closedBetween('', time, { after, limit: PAGE });
      yield* page;
      after = page.at(-1);
      if (!after) return;
    }
  }
}

function earlier(time: Date, span: CalendarSpan): string {
  return DateTime.fromJSDate(time, { zone: 'utc' }).minus(span).toJSDate().toISOString();
}
