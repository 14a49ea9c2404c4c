import { UsageError } from '../../domain/errors.js';
import type { Environment } from '../settings.js';
import type { Dialogue, Question } from './dialogue.js';
import { saveSetting } from './settings-file.js';

type TextFlag =
  | 'firm'
  | 'timeZone'
  | 'docs'
  | 'provider'
  | 'model'
  | 'baseUrl'
  | 'apiKey'
  | 'url'
  | 'botToken'
  | 'appToken'
  | 'signingSecret'
  | 'channel'
  | 'approvers'
  | 'auditors';

export type InitFlags = Partial<Record<TextFlag, string>> & { set?: string[]; yes?: boolean; force?: boolean };

/** What each step of `init` works with. `env` is read again before each. */
export interface Setup {
  dialogue: Dialogue;
  flags: InitFlags;
  env: Environment;
}

/** Asks for a setting and saves it at once. One that is already set is not asked for, so a second run goes on. */
export async function askSetting({ dialogue, env }: Setup, name: string, question: Question<string>): Promise<void> {
  if (env[name] && question.given === undefined) return;
  const answer = await dialogue.ask(question);
  if (answer !== null) await saveSetting(dialogue, name, answer);
}

export async function saveOtherSettings({ dialogue, flags }: Setup): Promise<void> {
  for (const pair of flags.set ?? []) {
    const [, name, value] = /^([A-Z][A-Z0-9_]*)=(.+)$/.exec(pair) ?? [];
    if (!name || !value) throw new UsageError('--set takes NAME=VALUE, such as AWS_REGION=ap-south-1.');
    await saveSetting(dialogue, name, value);
  }
}

export function readAddress(typed: string): string {
  if (/^https?:\/\//.test(typed) && URL.canParse(typed)) return typed;
  throw new UsageError('Give an address that starts with http:// or https://.');
}
