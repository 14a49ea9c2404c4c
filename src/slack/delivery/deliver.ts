import type { MessageMetadata, WebClient } from '@slack/web-api';
import type { Desk } from '../../desk/desk.js';
import { cardDelivered } from '../../desk/timers.js';
import { sha256 } from '../../domain/hash.js';
import {
  type DeliveryState,
  isForCompliance,
  messageKey,
  type OutboxMessage,
  type Part,
} from '../../outbox/message.js';
import { failureOf } from '../client.js';
import type { SlackDirectory } from '../directory.js';
import { directChannel } from '../files.js';
import type { Attested } from '../reconcile.js';
import { attest } from '../reconcile.js';
import type { SlackLinks } from '../views/links.js';
import { fallbackText, type Message } from '../views/messages.js';
import type { Workspace } from '../workspace.js';
import { BadAddress, checkAddress } from './address.js';
import { lookFor, partId, THREAD_GONE, threadIsGone } from './look.js';
import { render } from './render.js';
import { forgottenSince, wouldOverwrite } from './restored.js';
import { leftStanding } from './undeliverable.js';

export interface DeliveryDeps {
  desk: Desk;
  client: WebClient;
  workspace: Workspace;
  directory: SlackDirectory;
  links: SlackLinks;
  /** The least time between two versions of a running case's steps. */
  progressRestMs: number;
}

interface Landed {
  ts: string;
  /** Slack puts a reply to a deleted thread in the channel itself. */
  postedOutsideThread: boolean;
}

const UNEDITABLE = new Set(['message_not_found', 'edit_window_closed', 'cant_update_message', 'block_mismatch']);
const UNDELETABLE = new Set(['cant_delete_message', 'compliance_exports_prevent_deletion']);

/** Whether a pause keeps this answer from being posted. */
export function withheld({ cases, pause }: Desk, outgoing: OutboxMessage): boolean {
  if (outgoing.content.kind !== 'outcome' || outgoing.delivered > 0 || !outgoing.caseId) return false;
  return pause.mode() !== 'off' && pause.withholds(cases.get(outgoing.caseId));
}

/** Makes Slack match one message, part by part. Each step is saved, so a throw or a crash loses nothing. */
export class Delivery {
  /** The Slack method in hand, for the rate limiter. */
  calling: 'post' | 'update' | 'read' = 'read';
  /** The case whose words the message shows, and what its metadata says of the record. */
  private about: { caseId: string | null; attested: Attested } = { caseId: null, attested: {} };

  constructor(
    private readonly deps: DeliveryDeps,
    public outgoing: OutboxMessage,
  ) {}

  async run(): Promise<void> {
    const { desk, links, client } = this.deps;
    if (/^[UW]/.test(this.outgoing.channel)) this.save({ channel: await directChannel(client, this.outgoing.channel) });
    await checkAddress(this.deps, this.outgoing);
    await this.reconcileUnconfirmedPosts();
    if (this.outgoing.abandoned) return;
    const { messages, caseId, quotes } = render(desk, links, this.outgoing);
    const erasures = desk.cases.ledger.latestSeq('case.erased');
    this.about = { caseId, attested: isForCompliance(this.outgoing) ? attest(desk.cases, this.outgoing) : {} };
    desk.cases.outbox.noteQuoted(this.outgoing, quotes);
    for (const [index, message] of messages.entries()) {
      // After an erasure, what is left to send is drawn again.
      if (withheld(desk, this.outgoing) || desk.cases.ledger.latestSeq('case.erased') > erasures) return;
      await this.show(index, message, index === messages.length - 1);
    }
    while (this.outgoing.parts.length > messages.length) await this.removeLast();
    if (this.outgoing.delivered < this.outgoing.wanted) desk.cases.ledger.transact(() => this.finish());
  }

  /** A post whose outcome is unknown is looked for before it is sent again. */
  private async reconcileUnconfirmedPosts(): Promise<void> {
    const { cases } = this.deps.desk;
    const { parts } = this.outgoing;
    const forgotten = forgottenSince(cases, this.outgoing);
    const since = forgotten ?? parts.find(({ ts, sending }) => ts === null && sending)?.sending?.at;
    if (!since) return;

    const found = await lookFor(this.deps, this.outgoing, since);
    if (forgotten && found.size > 0 && wouldOverwrite(cases, this.outgoing)) return this.yieldToEarlier();
    for (let index = 0; index < Math.max(parts.length, found.size); index++) {
      const [part, ts] = [parts[index], found.get(partId(this.outgoing, index))];
      if (part?.ts) continue;
      if (ts && part?.sending) this.shown(index, ts, part.sending);
      else this.savePart(index, { ts: ts ?? null, hash: null, sending: null });
    }
  }

  private yieldToEarlier(): void {
    const { ledger } = this.deps.desk.cases;
    const { content, channel, caseId } = this.outgoing;
    const data = { kind: content.kind, channel, cause: 'the asker had an outcome before the restore' };
    ledger.transact(() => {
      ledger.append({ type: 'message.undeliverable', case: caseId, actor: null, data });
      this.save({ abandoned: data.cause });
    });
  }

  private async show(index: number, message: Message, last: boolean): Promise<void> {
    const { ts = null, hash = null } = this.outgoing.parts[index] ?? {};
    const { caseId, attested } = this.about;
    const shown = sha256(JSON.stringify(message.blocks) + (attested.cases ?? ''));
    const sending = { at: new Date().toISOString(), hash: shown, text: message.text, caseId };
    if (hash === sending.hash) return;
    this.savePart(index, { ts, hash: null, sending });
    let landed: Landed;
    try {
      landed = ts ? await this.update(index, ts, message) : await this.create(index, message);
    } catch (error) {
      const failure = failureOf(error);
      if (failure && failure.kind !== 'unknown') this.savePart(index, { ts, hash, sending: null });
      if (!ts || !UNEDITABLE.has(failure?.cause ?? '')) throw error;
      return this.replace(index, ts, message, last);
    }
    // If a power cut loses this, the part is still marked as sending, and is found again.
    this.deps.desk.cases.ledger.transactWithoutSync(() => {
      this.shown(index, landed.ts, sending);
      if (last && !landed.postedOutsideThread && this.outgoing.parts.length === index + 1) this.finish();
    });
    if (!landed.postedOutsideThread) return;
    await this.remove(landed.ts);
    throw new BadAddress(THREAD_GONE);
  }

  /** Someone deleted the message, or the workspace no longer lets it be edited: a new one takes its place. */
  private async replace(index: number, ts: string, message: Message, last: boolean): Promise<void> {
    await this.remove(ts);
    this.savePart(index, { ts: null, hash: null, sending: null });
    if (await threadIsGone(this.deps.client, this.outgoing)) throw new BadAddress(THREAD_GONE);
    await this.show(index, message, last);
  }

  private async create(index: number, { blocks }: Message): Promise<Landed> {
    const { client } = this.deps;
    this.calling = 'post';
    const { ts = '', message } = await client.chat.postMessage({
      channel: this.outgoing.channel,
      ...(this.outgoing.thread && { thread_ts: this.outgoing.thread }),
      blocks,
      text: fallbackText(blocks),
      parse: 'none',
      unfurl_links: false,
      unfurl_media: false,
      metadata: this.metadataOf(index),
    });
    const outsideThread = message !== undefined && !message.thread_ts;
    return { ts, postedOutsideThread: outsideThread && (await threadIsGone(client, this.outgoing)) };
  }

  private metadataOf(index: number): MessageMetadata {
    const payload = { id: partId(this.outgoing, index), ...this.about.attested };
    return { event_type: 'countersign_message', event_payload: payload };
  }

  private async update(index: number, ts: string, { blocks }: Message): Promise<Landed> {
    this.calling = 'update';
    await this.deps.client.chat.update({
      channel: this.outgoing.channel,
      ts,
      blocks,
      text: fallbackText(blocks),
      parse: 'none',
      metadata: this.metadataOf(index),
    });
    return { ts, postedOutsideThread: false };
  }

  private async removeLast(): Promise<void> {
    const ts = this.outgoing.parts.at(-1)?.ts;
    if (ts) await this.remove(ts);
    this.save({ parts: this.outgoing.parts.slice(0, -1) });
  }

  /** A message that Slack will not delete is reported, and does not hold back the one that replaces it. */
  private async remove(ts: string): Promise<void> {
    this.calling = 'update';
    await this.deps.client.chat.delete({ channel: this.outgoing.channel, ts }).catch((error: unknown) => {
      const cause = failureOf(error)?.cause ?? '';
      if (UNDELETABLE.has(cause)) leftStanding(this.deps.desk, this.outgoing, cause);
      else if (cause !== 'message_not_found') throw error;
    });
  }

  private shown(
    index: number,
    ts: string,
    { hash, text, caseId = this.outgoing.caseId }: NonNullable<Part['sending']>,
  ): void {
    const { ledger } = this.deps.desk.cases;
    const { content, channel } = this.outgoing;
    ledger.transact(() => {
      const data = { kind: content.kind, channel, ts, part: index + 1, text };
      ledger.append({ type: 'message.delivered', case: caseId, actor: null, data });
      this.savePart(index, { ts, hash, sending: null });
    });
  }

  private finish(): void {
    const { desk, progressRestMs } = this.deps;
    const { content, caseId, wanted, delivered } = this.outgoing;
    // Quick steps then share an update, of which Slack allows few.
    const resting = content.kind === 'progress' && caseId && desk.cases.get(caseId).state === 'running';
    const retryAt = resting ? new Date(Date.now() + progressRestMs).toISOString() : null;
    this.save({ delivered: wanted, attempts: 0, retryAt });
    if (!caseId) return;
    if (content.kind === 'card') cardDelivered(desk, content.card ?? caseId);
    if (content.kind === 'outcome' && delivered === 0) desk.cases.outbox.refresh(messageKey('progress', caseId));
  }

  private savePart(index: number, part: Part): void {
    this.save({ parts: this.outgoing.parts.toSpliced(index, 1, part) });
  }

  private save(change: Partial<DeliveryState>): void {
    this.outgoing = this.deps.desk.cases.outbox.save(this.outgoing, change);
  }
}
