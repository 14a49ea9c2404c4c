import type { WebClient } from '@slack/web-api';
import { keyOf } from '../../cases/letters.js';
import type { Letter, Part, Progress } from '../../cases/outbox.js';
import type { Desk } from '../../desk/desk.js';
import { cardDelivered } from '../../desk/timers.js';
import { sha256 } from '../../domain/hash.js';
import { failureOf } from '../client.js';
import type { SlackDirectory } from '../directory.js';
import { directChannel } from '../files.js';
import type { Message } from '../views/messages.js';
import type { Scene } from '../views/scene.js';
import { notification } from '../views/text.js';
import type { Workspace } from '../workspace.js';
import { BadAddress, checkAddress } from './address.js';
import { lookFor, partId, THREAD_GONE, threadIsGone } from './look.js';
import { render } from './render.js';
import { forgottenSince, wouldOverwrite } from './restored.js';

export interface Post {
  desk: Desk;
  client: WebClient;
  workspace: Workspace;
  directory: SlackDirectory;
  scene: Scene;
  /** The least time between two versions of a running case's steps. */
  progressRestMs: number;
}

interface Landed {
  ts: string;
  /** Slack puts a reply to a deleted thread in the channel itself. */
  astray: boolean;
}

const UNEDITABLE = new Set(['message_not_found', 'edit_window_closed', 'cant_update_message']);

/** Whether a pause keeps this answer from being posted. */
export function withheld({ cases, brake }: Desk, letter: Letter): boolean {
  if (letter.content.kind !== 'outcome' || letter.delivered > 0 || !letter.caseId) return false;
  return brake.mode() !== 'off' && brake.withholds(cases.get(letter.caseId));
}

/** Makes Slack match one letter, part by part. Each step is saved, so a throw or a crash loses nothing. */
export class Delivery {
  /** The Slack method in hand, for the rate limiter. */
  calling: 'post' | 'update' | 'read' = 'read';

  constructor(
    private readonly post: Post,
    public letter: Letter,
  ) {}

  async run(): Promise<void> {
    const { desk, scene, client } = this.post;
    if (/^[UW]/.test(this.letter.channel)) this.save({ channel: await directChannel(client, this.letter.channel) });
    await checkAddress(this.post, this.letter);
    await this.settleDoubts();
    if (this.letter.abandoned) return;
    const messages = render(desk, scene, this.letter);
    for (const [index, message] of messages.entries()) {
      if (withheld(desk, this.letter)) return;
      await this.show(index, message, index === messages.length - 1);
    }
    while (this.letter.parts.length > messages.length) await this.removeLast();
    if (this.letter.delivered < this.letter.wanted) desk.cases.ledger.transact(() => this.finish());
  }

  /** A post whose outcome is unknown is looked for before it is sent again. */
  private async settleDoubts(): Promise<void> {
    const { cases } = this.post.desk;
    const { parts } = this.letter;
    const forgotten = forgottenSince(cases, this.letter);
    const since = forgotten ?? parts.find(({ ts, sending }) => ts === null && sending)?.sending?.at;
    if (!since) return;

    const found = await lookFor(this.post, this.letter, since);
    if (forgotten && found.size > 0 && wouldOverwrite(cases, this.letter)) return this.yieldToEarlier();
    for (let index = 0; index < Math.max(parts.length, found.size); index++) {
      const [part, ts] = [parts[index], found.get(partId(this.letter, index))];
      if (part?.ts) continue;
      if (ts && part?.sending) this.shown(index, ts, part.sending);
      else this.savePart(index, { ts: ts ?? null, hash: null, sending: null });
    }
  }

  private yieldToEarlier(): void {
    const { ledger } = this.post.desk.cases;
    const { content, channel, caseId } = this.letter;
    const data = { kind: content.kind, channel, cause: 'the asker had an outcome before the restore' };
    ledger.transact(() => {
      ledger.append({ type: 'message.undeliverable', case: caseId, actor: null, data });
      this.save({ abandoned: data.cause });
    });
  }

  private async show(index: number, message: Message, last: boolean): Promise<void> {
    const { ts = null, hash = null } = this.letter.parts[index] ?? {};
    const sending = { at: new Date().toISOString(), hash: sha256(JSON.stringify(message.blocks)), text: message.text };
    if (hash === sending.hash) return;
    this.savePart(index, { ts, hash: null, sending });
    let landed: Landed;
    try {
      landed = ts ? await this.update(ts, message) : await this.create(index, message);
    } catch (error) {
      const failure = failureOf(error);
      if (failure && failure.kind !== 'unknown') this.savePart(index, { ts, hash, sending: null });
      if (!ts || !UNEDITABLE.has(failure?.cause ?? '')) throw error;
      return this.replace(index, ts, message, last);
    }
    // If a power cut loses this, the part is still marked as sending, and is found again.
    this.post.desk.cases.ledger.transactWithoutSync(() => {
      this.shown(index, landed.ts, sending);
      if (last && !landed.astray && this.letter.parts.length === index + 1) this.finish();
    });
    if (!landed.astray) return;
    await this.remove(landed.ts);
    throw new BadAddress(THREAD_GONE);
  }

  /** Someone deleted the message, or the workspace no longer lets it be edited: a new one takes its place. */
  private async replace(index: number, ts: string, message: Message, last: boolean): Promise<void> {
    await this.remove(ts);
    this.savePart(index, { ts: null, hash: null, sending: null });
    if (await threadIsGone(this.post.client, this.letter)) throw new BadAddress(THREAD_GONE);
    await this.show(index, message, last);
  }

  private async create(index: number, { blocks, text }: Message): Promise<Landed> {
    const { client } = this.post;
    this.calling = 'post';
    const { ts = '', message } = await client.chat.postMessage({
      channel: this.letter.channel,
      ...(this.letter.thread && { thread_ts: this.letter.thread }),
      blocks,
      text: notification(text),
      parse: 'none',
      unfurl_links: false,
      unfurl_media: false,
      metadata: { event_type: 'countersign_message', event_payload: { id: partId(this.letter, index) } },
    });
    const outsideThread = message !== undefined && !message.thread_ts;
    return { ts, astray: outsideThread && (await threadIsGone(client, this.letter)) };
  }

  private async update(ts: string, { blocks, text }: Message): Promise<Landed> {
    this.calling = 'update';
    await this.post.client.chat.update({
      channel: this.letter.channel,
      ts,
      blocks,
      text: notification(text),
      parse: 'none',
    });
    return { ts, astray: false };
  }

  private async removeLast(): Promise<void> {
    const ts = this.letter.parts.at(-1)?.ts;
    if (ts) await this.remove(ts);
    this.save({ parts: this.letter.parts.slice(0, -1) });
  }

  private async remove(ts: string): Promise<void> {
    this.calling = 'update';
    await this.post.client.chat.delete({ channel: this.letter.channel, ts }).catch((error: unknown) => {
      if (failureOf(error)?.cause !== 'message_not_found') throw error;
    });
  }

  private shown(index: number, ts: string, { hash, text }: NonNullable<Part['sending']>): void {
    const { ledger } = this.post.desk.cases;
    const { content, channel, caseId } = this.letter;
    ledger.transact(() => {
      const data = { kind: content.kind, channel, ts, part: index + 1, text };
      ledger.append({ type: 'message.delivered', case: caseId, actor: null, data });
      this.savePart(index, { ts, hash, sending: null });
    });
  }

  private finish(): void {
    const { desk, progressRestMs } = this.post;
    const { content, caseId, wanted, delivered } = this.letter;
    // Quick steps then share an update, of which Slack allows few.
    const resting = content.kind === 'progress' && caseId && desk.cases.get(caseId).state === 'running';
    const retryAt = resting ? new Date(Date.now() + progressRestMs).toISOString() : null;
    this.save({ delivered: wanted, attempts: 0, retryAt });
    if (!caseId || delivered > 0) return;
    if (content.kind === 'card') cardDelivered(desk, desk.cases.get(caseId));
    if (content.kind === 'outcome') desk.cases.outbox.refresh(keyOf('progress', caseId));
  }

  private savePart(index: number, part: Part): void {
    this.save({ parts: this.letter.parts.toSpliced(index, 1, part) });
  }

  private save(change: Partial<Progress>): void {
    this.letter = this.post.desk.cases.outbox.save(this.letter, change);
  }
}
