import type { Fault, FaultHook } from '../api/call-faults.js';
import type { Services } from '../services.js';
import type { Message, MessageRef } from '../workspace/content.js';
import { PEOPLE } from '../workspace-seed.js';

/** The ways in which Slack lets an app down. */
export class Faults {
  constructor(private readonly services: Services) {}

  /** Spoils the next calls of a method. */
  next(method: string, fault: Fault, times = 1): void {
    let left = times;
    const remove = this.on(method, () => {
      left -= 1;
      if (left <= 0) remove();
      return fault;
    });
  }

  /** Asks the hook about each call of a method, `response_url`, `upload` (a delay only) or `*`. Gives its undoing. */
  on(method: string, hook: FaultHook): () => void {
    return this.services.api.faults.add(method, hook);
  }

  /** Ends every `next` and `on`. */
  clear(): void {
    this.services.api.faults.clear();
  }

  /** Sends the events of a person's message again, and waits for their acknowledgement. */
  redeliver(message: MessageRef): Promise<void> {
    return this.services.events.redeliver(message);
  }

  loseEvents(on = true): void {
    this.services.delivery.losing = on;
  }

  cutSocket(): void {
    this.services.socket.cut();
  }

  /** Asks for a new connection. The old one works until the function that this gives is called. */
  refreshSocket(): () => void {
    return this.services.socket.refresh();
  }

  refuseConnections(on = true): void {
    this.services.socket.refusing = on;
  }

  revokeToken(on = true): void {
    this.services.api.revoked = on;
  }

  rateLimits(on = true): void {
    this.services.rateLimits.enabled = on;
  }

  archive(channel: string, on = true): void {
    this.services.installation.workspace.directory.channel(channel).archived = on;
  }

  removeBot(channel: string): void {
    this.services.installation.workspace.directory.leave(channel, PEOPLE.bot);
  }

  /** Deletes anyone's message, as an administrator can. */
  deleteMessage(message: MessageRef): void {
    const { workspace } = this.services.installation;
    workspace.remove(workspace.message(message));
  }

  /** Deletes every reply, and then the parent. */
  deleteThread({ channel, ts, threadTs = ts }: Message): void {
    const { workspace } = this.services.installation;
    for (const reply of [...workspace.messages.list(channel, threadTs)]) workspace.remove(reply);
    const parent = workspace.messages.get({ channel, ts: threadTs });
    if (parent) workspace.remove(parent);
  }
}
