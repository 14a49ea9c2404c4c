import { z } from 'zod';
import { type Arguments, flag, readArguments } from '../rules/arguments.js';
import { readMessage } from '../rules/message.js';
import { SlackError } from '../slack-error.js';
import type { Message } from '../workspace/content.js';
import { newSecret } from '../workspace/ids.js';
import { PEOPLE } from '../workspace-seed.js';
import type { Installation } from './method.js';

const MAX_USES = 5;
const LIFETIME_MS = 30 * 60_000;

const replySchema = z.object({
  response_type: z.enum(['ephemeral', 'in_channel']).optional(),
  thread_ts: z.string().optional(),
  replace_original: flag,
  delete_original: flag,
});

/** Where a command was typed or a button clicked. */
interface Origin {
  person: string;
  channel: string;
  source?: Message;
}

/** The addresses at which an app may answer one command or click. */
export class ResponseUrls {
  private readonly issued = new Map<string, { origin: Origin; expiresAt: number; uses: number }>();

  constructor(private readonly installation: Installation) {}

  issue(origin: Origin): string {
    const id = newSecret();
    this.issued.set(id, { origin, expiresAt: Date.now() + LIFETIME_MS, uses: 0 });
    return `${this.installation.url}respond/${id}`;
  }

  use(id: string, args: Arguments): void {
    const address = this.issued.get(id);
    if (!address || Date.now() > address.expiresAt) throw new SlackError('expired_url');
    address.uses += 1;
    if (address.uses > MAX_USES) throw new SlackError('used_url');
    this.reply(address.origin, args);
  }

  reply({ person, channel, source }: Origin, args: Arguments): void {
    const { workspace } = this.installation;
    const reply = readArguments(replySchema, args);
    if (source && reply.delete_original) {
      workspace.remove(workspace.message(source));
      return;
    }
    const { content, treatment } = readMessage(args, 'post');
    // As on Slack, an answer to a click replaces the clicked message unless it says otherwise.
    if (source && reply.replace_original !== false) {
      workspace.revise(workspace.message(source), content, treatment);
      return;
    }
    const visibleTo = reply.response_type === 'in_channel' ? undefined : person;
    const posting = { ...content, channel, threadTs: reply.thread_ts, user: PEOPLE.bot, visibleTo };
    workspace.post(posting, { ...treatment, unfurls: treatment.unfurls && !visibleTo });
  }
}
