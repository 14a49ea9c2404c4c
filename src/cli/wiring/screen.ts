import { join } from 'node:path';
import { z } from 'zod';
import { languageModels } from '../../cases/research.js';
import { createScreen, type Screen } from '../../checks/screen/screen.js';
import type { Chat, Model } from '../../models/chat.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import { type Environment, homeFolder, readSettings } from '../settings.js';
import { readerModelFor } from './models.js';

const NOTICEABLE_MILLISECONDS = 2000;

interface ScreenParts {
  embedder: Embedder | null;
  /** The first is the main one. */
  models: readonly Model[];
  warn: (message: string) => void;
}

export async function screenFor(env: Environment, policy: Policy, parts: ScreenParts): Promise<Screen> {
  const { embedder, models, warn } = parts;
  const on = modelChecksAreOn(env);
  const offline = (models[0]?.provider ?? 'offline') === 'offline';
  const notice = setTimeout(() => {
    if (embedder?.local) warn('Teaching the risk screen its examples. Later starts are quick.');
  }, NOTICEABLE_MILLISECONDS);
  return createScreen({
    policy,
    embedder,
    useModel: on && !offline,
    whyNoModel: on ? 'none is configured' : 'SCREEN_MODEL is off',
    cacheFolder: join(homeFolder(env), 'cache', 'screen'),
  }).finally(() => clearTimeout(notice));
}

/**
 * The models that may be the second reader, in order, or why there is none. One that the READER_ settings choose has no
 * fallback, since the firm may have chosen it for not being the agent's.
 */
export function readersFor(env: Environment, models: readonly Model[]): { readers: Model[]; skipped: string[] } {
  const none = (cause: string) => ({ readers: [], skipped: [`No second reader checks drafts: ${cause}.`] });
  if (!modelChecksAreOn(env)) return none('SCREEN_MODEL is off');
  const chosen = Object.keys(env).some((name) => name.startsWith('READER_') && env[name]);
  const readers = chosen ? [readerModelFor(env) ?? []].flat() : languageModels(models);
  return readers.length > 0 ? { readers, skipped: [] } : none('no language model is configured for it');
}

function modelChecksAreOn(env: Environment): boolean {
  const onOrOff = z
    .string()
    .toLowerCase()
    .pipe(z.enum(['on', 'off'], 'expected on or off'));
  return readSettings(env, { SCREEN_MODEL: onOrOff.default('on') }).SCREEN_MODEL === 'on';
}

/** The main model, for screening outside any case. Null for the offline model. */
export function unrecordedChat([main]: readonly Model[]): Chat | null {
  if (!main || main.provider === 'offline') return null;
  return (request) => main.open({ signal: new AbortController().signal, record: () => {} })(request);
}
