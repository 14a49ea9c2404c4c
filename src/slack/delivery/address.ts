import type { WebClient } from '@slack/web-api';
import type { Case } from '../../cases/case.js';
import { unfitForReview } from '../../cases/directory.js';
import type { Letter } from '../../cases/outbox.js';
import type { Desk } from '../../desk/desk.js';
import { PlainError } from '../../domain/errors.js';
import type { SlackDirectory } from '../directory.js';
import { THREAD_GONE, threadIsGone } from './look.js';
import { forCompliance } from './render.js';

/** Slack would take the letter, but its address is no longer a place for it. */
export class BadAddress extends PlainError {}

interface Surroundings {
  desk: Desk;
  client: WebClient;
  directory: SlackDirectory;
}

export async function checkAddress(around: Surroundings, letter: Letter): Promise<void> {
  const { client, directory, desk } = around;
  if (forCompliance(letter)) {
    const problem = unfitForReview(await directory.channel(letter.channel, 'guarded'));
    if (problem) throw new BadAddress(problem);
  } else if (letter.caseId) {
    const c = desk.cases.get(letter.caseId);
    if (await sharedSinceHeld(around, letter, c)) {
      throw new BadAddress('the channel is now shared with another organisation');
    }
    const mayBeGone = c.amended || c.ending?.cause === 'deleted';
    if (mayBeGone && (await threadIsGone(client, letter))) throw new BadAddress(THREAD_GONE);
  }
}

/** Days may pass between a question and its approval. What already stands there can still be corrected. */
async function sharedSinceHeld({ desk, directory }: Surroundings, letter: Letter, c: Case): Promise<boolean> {
  const { thread, delivered, content } = letter;
  const saysMore = delivered === 0 || (content.kind === 'progress' && c.state === 'released');
  if (!c.hold || c.direct || !thread || !saysMore || desk.policy.access.sharedChannels) return false;
  return (await directory.channel(c.channel)).external;
}
