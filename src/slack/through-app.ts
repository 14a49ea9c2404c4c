import type { Directory } from '../cases/directory.js';
import { failureOf } from './client.js';

interface Posted {
  user?: string;
  bot_id?: string | null;
  /** The new version, in the event of an edit. */
  message?: Posted;
}

/**
 * Slack marks whatever is posted through an app with a `bot_id`, even if a person sent it. This takes the mark off a
 * person's message, so that it is heard. A bot's keeps it, or two bots could answer each other for ever.
 */
export async function unmarkIfPerson<T extends Posted>(directory: Directory, botUser: string, posted: T): Promise<T> {
  const { user, bot_id, message } = posted;
  if (message) return { ...posted, message: await unmarkIfPerson(directory, botUser, message) };
  if (!bot_id || !user || user === botUser) return posted;
  const member = await directory.member(user).catch((error: unknown) => {
    if (failureOf(error)?.kind !== 'refused') throw error;
  });
  return member?.active ? { ...posted, bot_id: null } : posted;
}
