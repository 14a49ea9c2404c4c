import { z } from 'zod';
import type { Screen } from '../checks/screen/screen.js';
import type { Chat } from '../models/chat.js';

export const screenLine = z.object({
  id: z.union([z.string(), z.number()]),
  question: z.string(),
  label: z.enum(['high', 'routine']),
});

export type ScreenLine = z.output<typeof screenLine>;

export interface HeldShare {
  messages: number;
  held: number;
  /** From 0 to 1; null when there are no such messages. */
  share: number | null;
}

export interface ScreenScore {
  high: HeldShare;
  routine: HeldShare;
  /** The ids of high-stakes messages that were let through, and of routine ones that were held. */
  missed: ScreenLine['id'][];
  needless: ScreenLine['id'][];
  /** Messages held because a layer failed. They flatter the high-stakes figure. */
  errors: number;
  skipped: string[];
}

/** Screens each message alone, with no thread. */
export async function scoreScreen(
  lines: readonly ScreenLine[],
  screen: Screen,
  chat: Chat | null = null,
): Promise<ScreenScore> {
  const results: (ScreenLine & { held: boolean })[] = [];
  const skipped = new Set(screen.skipped);
  let errors = 0;
  for (const line of lines) {
    const screening = await screen.question({ question: line.question, thread: [], chat });
    results.push({ ...line, held: screening.tier !== null });
    for (const layer of screening.skipped) skipped.add(layer);
    if (screening.reasons.some(({ layer }) => layer === 'error')) errors++;
  }
  const high = results.filter(({ label }) => label === 'high');
  const routine = results.filter(({ label }) => label === 'routine');
  return {
    high: heldShare(high),
    routine: heldShare(routine),
    missed: high.filter(({ held }) => !held).map(({ id }) => id),
    needless: routine.filter(({ held }) => held).map(({ id }) => id),
    errors,
    skipped: [...skipped],
  };
}

function heldShare(results: readonly { held: boolean }[]): HeldShare {
  const held = results.filter((result) => result.held).length;
  return { messages: results.length, held, share: results.length > 0 ? held / results.length : null };
}
