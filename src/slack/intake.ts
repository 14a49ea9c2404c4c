import { z } from 'zod';
import type { Case } from '../cases/case.js';
import type { CaseStore } from '../cases/store.js';
import { PRIORITY } from '../outbox/message.js';
import { attachmentsOf, type SlackMessage, SPOKEN, slackMessage, typedText } from './message.js';
import { addLateFiles, type Conversation, isAltered, openQuestion, recordChange } from './questions.js';
import { deleteReply, takeReply } from './replies.js';

const messageEvent = slackMessage.extend({
  type: z.enum(['message', 'app_mention']),
  channel: z.string(),
  channel_type: z.string().optional(),
  message: slackMessage.optional(),
  deleted_ts: z.string().optional(),
});

/** Turns messages into cases. It writes synchronously, and hearing the same message again changes nothing. */
export class Intake {
  constructor(
    private readonly cases: CaseStore,
    private readonly botUser: string,
  ) {}

  event(payload: unknown): void {
    const { data: event } = messageEvent.safeParse(payload);
    if (!event) return;
    const where = { channel: event.channel, direct: event.channel_type === 'im' || event.channel.startsWith('D') };
    if (event.subtype === 'message_deleted') this.deleted(event.channel, event.deleted_ts ?? '');
    else if (event.subtype !== 'message_changed') this.message(where, event);
    // Slack also reports an unfurl or a new reply as a change. Those carry no mark of an edit.
    else if (event.message && (event.message.edited || this.latestFor(event.channel, event.message.ts))) {
      this.message(where, { edited: {}, ...event.message });
    }
  }

  message(where: Conversation, message: SlackMessage): void {
    const { user } = message;
    if (message.subtype === 'tombstone') this.deleted(where.channel, message.ts);
    if (!user || user === this.botUser || message.bot_id || !SPOKEN.has(message.subtype)) return;
    const known = this.latestFor(where.channel, message.ts);
    if (known && !message.edited) addLateFiles(this.cases, known, attachmentsOf(message, this.botUser));
    else if (known && isAltered(known, message, this.botUser)) recordChange(this.cases, known, 'edited');
    else if (!known && !takeReply(this.cases, where, { ...message, user }, this.botUser))
      this.heard(where, { ...message, user });
  }

  deleted(channel: string, ts: string): void {
    const known = this.latestFor(channel, ts);
    if (known) recordChange(this.cases, known, 'deleted');
    else deleteReply(this.cases, ts);
  }

  private heard({ channel, direct }: Conversation, message: SlackMessage & { user: string }): void {
    const { cases } = this;
    const { ts, user } = message;
    const thread = message.thread_ts ?? ts;
    const theirs = cases.inThread(channel, thread).filter(({ asker }) => asker.id === user);
    const mentioned = [...message.text.matchAll(/<@(\w+)/g)].map(([, id]) => id);
    // A reply that names someone else is meant for them, and an edit to an old remark is no new question.
    const followsUp = theirs.some((c) => c.ts < ts) && mentioned.length === 0 && !message.edited;
    if (!direct && !mentioned.includes(this.botUser) && !followsUp) return;

    const question = typedText(message.text, this.botUser);
    if (/^(help)?[\s.!?]*$/i.test(question) && attachmentsOf(message, this.botUser).length === 0) {
      const key = `help:${channel}:${ts}`;
      const content = { kind: 'help' } as const;
      if (!cases.outbox.find(key))
        cases.outbox.enqueue({ key, content, channel, thread, priority: PRIORITY.notice, asker: user });
    } else {
      openQuestion(cases, { channel, direct }, message, this.botUser);
    }
  }

  private latestFor(channel: string, ts: string): Case | null {
    return this.cases.submissionsOf(channel, ts).at(-1) ?? null;
  }
}
