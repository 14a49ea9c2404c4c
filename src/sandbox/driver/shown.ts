import { EventEmitter } from 'node:events';
import type { Installation } from '../api/method.js';
import { type Hazard, hazardsOf } from '../text/hazards.js';
import { plainTextOf } from '../text/plain.js';
import { decodeEntities } from '../text/typed.js';
import type { Message, Treatment, View } from '../workspace/content.js';
import type { Channel } from '../workspace/directory.js';
import { PEOPLE } from '../workspace-seed.js';

/** One version of something that the app put in front of people. */
export interface Shown {
  where: 'message' | 'ephemeral' | 'modal' | 'home';
  /** By `Date.now()`. */
  at: number;
  /** All its words, with a message's fallback text. */
  text: string;
  hazards: Hazard[];
  message?: Message;
  view?: View;
}

/** A channel as it was at the time, or one person. */
type Audience = Channel | string;

/** Every version of everything that the app has shown, for tests of leaks and of inert text. */
export class ShownLog extends EventEmitter<{ shown: [Shown] }> {
  private readonly audiences = new Map<Shown, Audience>();
  private readonly byThread = new Map<string, Shown[]>();

  constructor(private readonly installation: Installation) {
    super();
    installation.workspace.on('message', (message, _previous, treatment) => {
      if (message.user === PEOPLE.bot) this.addMessage(message, treatment);
    });
    installation.workspace.on('view', (person, view) => {
      if (view) this.add({ where: view.type, view, ...this.read(view) }, person);
    });
  }

  all(): Shown[] {
    return [...this.audiences.keys()];
  }

  /** What a person could have read: in the thread of this message, or else anywhere. */
  to(person: string, thread?: Message): Shown[] {
    const { directory } = this.installation.workspace;
    const candidates = thread ? (this.byThread.get(threadKey(thread)) ?? []) : this.all();
    return candidates.filter((shown) => {
      const audience = this.audiences.get(shown);
      if (typeof audience !== 'object') return audience === person;
      // Whoever joins a channel later can read its history.
      return directory.canRead(person, audience) || directory.canRead(person, directory.channel(audience.id));
    });
  }

  private addMessage(message: Message, treatment: Treatment | undefined): void {
    const shown: Shown = {
      where: message.visibleTo ? 'ephemeral' : 'message',
      message,
      ...this.read(message, treatment),
    };
    if (message.blocks) shown.text += `\n${decodeEntities(message.text)}`;
    const thread = this.byThread.get(threadKey(message)) ?? [];
    this.byThread.set(threadKey(message), thread);
    thread.push(shown);
    this.add(shown, message.visibleTo ?? { ...this.installation.workspace.directory.channel(message.channel) });
  }

  private read(surface: Message | View, treatment?: Treatment): Pick<Shown, 'at' | 'text' | 'hazards'> {
    return {
      at: Date.now(),
      text: plainTextOf(surface),
      hazards: hazardsOf(surface, treatment, this.installation.url),
    };
  }

  private add(shown: Shown, audience: Audience): void {
    this.audiences.set(shown, audience);
    this.emit('shown', shown);
  }
}

function threadKey({ channel, ts, threadTs }: Message): string {
  return `${channel}/${threadTs ?? ts}`;
}
