import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { unfitForReview } from '../../cases/directory.js';
import { keyOf } from '../../cases/letters.js';
import type { Letter, Part, Progress } from '../../cases/outbox.js';
import type { Desk } from '../../desk/desk.js';
import { cardDelivered } from '../../desk/timers.js';
import { PlainError } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { failureOf } from '../client.js';
import type { SlackDirectory } from '../directory.js';
import { directChannel } from '../files.js';
import { messagesIn } from '../reads.js';
import type { Message } from '../views/messages.js';
import type { Scene } from '../views/scene.js';
import { notification } from '../views/text.js';
import type { Workspace } from '../workspace.js';
import { forCompliance, render } from './render.js';

export interface Post {
  desk: Desk;
  client: WebClient;
  workspace: Workspace;
  directory: SlackDirectory;
  scene: Scene;
}

/** The compliance channel is no longer one that drafts may enter. */
export class UnfitChannel extends PlainError {}

/** Slack's clock may differ from ours. */
const CLOCK_SKEW_MS = 5 * 60_000;
const UNEDITABLE = new Set(['message_not_found', 'edit_window_closed', 'cant_update_message']);

const ownMessage = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  metadata: z.object({ event_payload: z.object({ id: z.string() }) }),
});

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
    const { desk, scene } = this.post;
    await this.checkAddress();
    await this.settleDoubts();
    const messages = render(desk, scene, this.letter);
    for (const [index, message] of messages.entries()) {
      if (withheld(desk, this.letter)) return;
      await this.show(index, message);
    }
    while (this.letter.parts.length > messages.length) await this.removeLast();
    desk.cases.ledger.transact(() => this.finish());
  }

  private async checkAddress(): Promise<void> {
    const { client, directory } = this.post;
    const { channel } = this.letter;
    if (/^[UW]/.test(channel)) this.save({ channel: await directChannel(client, channel) });
    if (!forCompliance(this.letter)) return;
    const problem = unfitForReview(await directory.channel(channel, 'guarded'));
    if (problem) throw new UnfitChannel(problem);
  }

  /** A post whose outcome is unknown is looked for before it is sent again. A failed look throws. */
  private async settleDoubts(): Promise<void> {
    const { parts, createdAt } = this.letter;
    const doubtful = parts.find(({ ts, sending }) => ts === null && sending)?.sending?.at;
    // A letter that was waiting when a backup was made may have been delivered since.
    const restored =
      createdAt < (this.post.desk.cases.ledger.latest('ledger.restored')?.at ?? '') && this.letter.delivered === 0;
    const since = restored ? createdAt : doubtful;
    if (!since) return;

    const found = await this.look(Date.parse(since) - CLOCK_SKEW_MS);
    for (let index = 0; index < Math.max(parts.length, found.size); index++) {
      const [part, ts] = [parts[index], found.get(this.partId(index))];
      if (part?.ts) continue;
      if (ts && part?.sending) this.shown(index, ts, part.sending);
      else this.savePart(index, { ts: ts ?? null, hash: null, sending: null });
    }
  }

  private async look(sinceMs: number): Promise<Map<string, string>> {
    const { client, workspace } = this.post;
    const found = new Map<string, string>();
    for await (const message of messagesIn(client, { ...this.letter, sinceMs })) {
      const { data } = ownMessage.safeParse(message);
      const ours = data && (data.user === workspace.botUser || (data.bot_id && data.bot_id === workspace.botId));
      if (ours && data.metadata.event_payload.id.startsWith(this.letter.id))
        found.set(data.metadata.event_payload.id, data.ts);
    }
    return found;
  }

  private async show(index: number, message: Message): Promise<void> {
    const { ts = null, hash = null } = this.letter.parts[index] ?? {};
    const sending = { at: new Date().toISOString(), hash: sha256(JSON.stringify(message.blocks)), text: message.text };
    if (hash === sending.hash) return;
    this.savePart(index, { ts, hash: null, sending });
    try {
      this.shown(index, ts ? await this.update(ts, message) : await this.create(index, message), sending);
    } catch (error) {
      const failure = failureOf(error);
      if (failure && failure.kind !== 'unknown') this.savePart(index, { ts, hash, sending: null });
      if (!ts || !UNEDITABLE.has(failure?.cause ?? '')) throw error;
      // Someone deleted the message, or the workspace no longer lets it be edited: a new one takes its place.
      await this.remove(ts);
      this.savePart(index, { ts: null, hash: null, sending: null });
      await this.show(index, message);
    }
  }

  private async create(index: number, { blocks, text }: Message): Promise<string> {
    this.calling = 'post';
    const { ts = '' } = await this.post.client.chat.postMessage({
      channel: this.letter.channel,
      ...(this.letter.thread && { thread_ts: this.letter.thread }),
      blocks,
      text: notification(text),
      parse: 'none',
      unfurl_links: false,
      unfurl_media: false,
      metadata: { event_type: 'countersign_message', event_payload: { id: this.partId(index) } },
    });
    return ts;
  }

  private async update(ts: string, { blocks, text }: Message): Promise<string> {
    this.calling = 'update';
    await this.post.client.chat.update({
      channel: this.letter.channel,
      ts,
      blocks,
      text: notification(text),
      parse: 'none',
    });
    return ts;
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
    const { desk } = this.post;
    const { content, caseId, wanted, delivered } = this.letter;
    this.save({ delivered: wanted, attempts: 0, retryAt: null });
    if (!caseId || delivered > 0) return;
    if (content.kind === 'card') cardDelivered(desk, desk.cases.get(caseId));
    if (content.kind === 'outcome') desk.cases.outbox.refresh(keyOf('progress', caseId));
  }

  private partId(index: number): string {
    return `${this.letter.id}-${index}`;
  }

  private savePart(index: number, part: Part): void {
    this.save({ parts: this.letter.parts.toSpliced(index, 1, part) });
  }

  private save(change: Partial<Progress>): void {
    this.letter = this.post.desk.cases.outbox.save(this.letter, change);
  }
}
