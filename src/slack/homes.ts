import type { WebClient } from '@slack/web-api';
import type { Desk } from '../desk/desk.js';
import { overviewFor, type QueueFilter, ROWS, WHOLE_QUEUE } from '../desk/overview.js';
import { sha256 } from '../domain/hash.js';
import { failureOf } from './client.js';
import { withRetries } from './reads.js';
import { homeView } from './views/home.js';
import type { SlackLinks } from './views/links.js';

const BOOKMARK = 'homes_open';
/** Slack does not say when App Home is closed, so one is taken to stay open for a working day. */
const OPEN_MS = 10 * 3_600_000;
const MOST_OPEN = 500;

interface Viewer {
  openedAt: number;
  isOfficer: boolean;
  filter: QueueFilter;
}

/** Draws each person's App Home, and draws it again while it is open and what it shows has changed. */
export class Homes {
  private readonly viewers: Map<string, Viewer>;
  private readonly stale: Set<string>;
  private readonly shown = new Map<string, string>();

  constructor(
    private readonly desk: Desk,
    private readonly client: WebClient,
    private readonly links: SlackLinks,
  ) {
    this.viewers = new Map(JSON.parse(desk.cases.bookmark(BOOKMARK) ?? '[]'));
    this.stale = new Set(this.viewers.keys());
    desk.cases.onRecorded((c, { type }) => {
      if (/^(model|tool|source|feedback)\./.test(type)) return;
      if (this.viewers.has(c.asker.id)) this.stale.add(c.asker.id);
      if (c.hold || c.reviews.length > 0) this.outdateDesk();
    });
  }

  outdateDesk(): void {
    for (const [user, { isOfficer }] of this.viewers) if (isOfficer) this.stale.add(user);
  }

  /** For someone who is looking at it now. */
  async open(user: string, filter = this.viewers.get(user)?.filter ?? WHOLE_QUEUE): Promise<void> {
    const viewer = { openedAt: Date.now(), isOfficer: false, filter };
    this.viewers.delete(user);
    this.viewers.set(user, viewer);
    this.shown.delete(user);
    await this.draw(user);
    for (const [other, { openedAt }] of this.viewers) {
      if (this.viewers.size <= MOST_OPEN && Date.now() - openedAt < OPEN_MS) break;
      this.viewers.delete(other);
      this.shown.delete(other);
    }
    this.desk.cases.setBookmark(BOOKMARK, JSON.stringify([...this.viewers]));
  }

  /** Draws one that is out of date. Called once a second, that stays within Slack's hundred a minute. */
  async drawNext(): Promise<void> {
    const [user] = this.stale;
    if (user === undefined) return;
    this.stale.delete(user);
    if (Date.now() - (this.viewers.get(user)?.openedAt ?? 0) < OPEN_MS) await this.redraw(user);
  }

  /** Someone whom Slack no longer knows has no App Home to correct. */
  async redraw(user: string): Promise<void> {
    await withRetries(() => this.draw(user)).catch((error: unknown) => {
      if (failureOf(error)?.kind !== 'refused') throw error;
    });
  }

  private async draw(user: string): Promise<void> {
    const { desk, client, links } = this;
    const viewer = this.viewers.get(user);
    // If Slack will not say who the officers are, the person still sees their own questions.
    const overview = await overviewFor(desk, user, viewer?.filter).catch(() => null);
    if (viewer) viewer.isOfficer ||= overview !== null;
    const view = homeView(desk.cases.listedFor(user, ROWS), overview, links, desk.cases.ledger.clock());
    const hash = sha256(JSON.stringify(view));
    if (this.shown.get(user) === hash) return;
    await client.views.publish({ user_id: user, view });
    if (viewer) this.shown.set(user, hash);
  }
}
