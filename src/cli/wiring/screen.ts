import { join } from 'node:path';
import { z } from 'zod';
import { createScreen, type Screen } from '../../checks/screen/screen.js';
import type { Chat, Model } from '../../models/chat.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import { type Environment, homeFolder, readSettings } from '../settings.js';

const NOTICEABLE_MILLISECONDS = 2000;

interface ScreenParts {
  embedder: Embedder | null;
  /** The first is the main one. */
  models: readonly Model[];
  warn: (message: string) => void;
}

export async function screenFor(env: Environment, policy: Policy, parts: ScreenParts): Promise<Screen> {
  const { embedder, models, warn } = parts;
  const { SCREEN_MODEL } = readSettings(env, {
    SCREEN_MODEL: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['on', 'off'], 'expected on or off'))
      .default('on'),
  });
  const offline = (models[0]?.provider ?? 'offline') === 'offline';
  const notice = setTimeout(() => {
    if (embedder?.local) warn('Teaching the risk screen its examples. Later starts are quick.');
  }, NOTICEABLE_MILLISECONDS);
  return createScreen({
    policy,
    embedder,
    useModel: SCREEN_MODEL === 'on' && !offline,
    whyNoModel: SCREEN_MODEL === 'off' ? 'SCREEN_MODEL is off' : 'none is configured',
    cacheFolder: join(homeFolder(env), 'cache', 'screen'),
  }).finally(() => clearTimeout(notice));
}

/** The main model, for screening outside any case. Null for the offline model. */
export function unrecordedChat([main]: readonly Model[]): Chat | null {
  if (!main || main.provider === 'offline') return null;
  return (request) => main.open({ signal: new AbortController().signal, record: () => {} })(request);
}
