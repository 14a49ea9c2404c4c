import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isScalar, parseDocument } from 'yaml';
import { UsageError } from '../../domain/errors.js';
import { decodeText } from '../../library/read/bytes.js';
import { parsePolicy } from '../../policy/load.js';
import { shippedPolicy } from '../../policy/shipped.js';
import { timeZone } from '../../policy/values.js';
import { print } from '../output.js';
import { saveSetting } from './settings-file.js';
import { askSetting, type Setup } from './setup.js';

/** Writes the built-in policy with the firm's own details. In one that exists, only what a flag names is changed. */
export async function setUpPolicy({ dialogue, flags, env }: Setup): Promise<void> {
  const file = env.COUNTERSIGN_POLICY ?? 'policy.yaml';
  const exists = existsSync(file);
  if (!exists && env.COUNTERSIGN_POLICY) {
    throw new UsageError(
      `COUNTERSIGN_POLICY names ${file}, which is missing. Put it back, or unset that for a new one.`,
    );
  }
  let text = exists ? decodeText(readFileSync(file)) : shippedPolicy().text;
  const { firm } = parsePolicy(text, { file, fill: {} });
  const questions = {
    profile: { text: 'What kind of firm is this', given: flags.firm, usual: firm.profile, read: String },
    time_zone: { text: 'Its time zone', given: flags.timeZone, usual: localZone(), read: readZone },
  };
  let changed = !exists;
  for (const [key, question] of Object.entries(questions)) {
    const answer = exists && question.given === undefined ? null : await dialogue.ask(question);
    if (answer === null || answer === parseDocument(text).getIn(['firm', key])) continue;
    if (exists && !(await dialogue.mayReplace(`the firm’s ${key} in ${file}`))) continue;
    text = withFirmDetail(text, key, answer);
    changed = true;
  }
  if (changed) writeFileSync(file, text);
  print(`${changed ? 'Wrote' : 'Kept'} ${file}, for compliance to read and change.`);
  if (!env.COUNTERSIGN_POLICY) await saveSetting(dialogue, 'COUNTERSIGN_POLICY', file);
}

export async function setUpDocuments(setup: Setup): Promise<void> {
  const read = (typed: string): string => {
    const folder = typed.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/|$)/, homedir());
    if (existsSync(folder) && !statSync(folder).isDirectory()) throw new UsageError(`${folder} is not a folder.`);
    if (mkdirSync(folder, { recursive: true })) print(`Made the folder ${folder}. Put the firm’s documents in it.`);
    return folder;
  };
  // A bot that is already set up reads data/ if there is one, and must not be moved off it by a default.
  const usual = setup.env.SLACK_BOT_TOKEN && existsSync('data') ? undefined : 'documents';
  await askSetting(setup, 'COUNTERSIGN_DOCS', { text: 'The documents’ folder', given: setup.flags.docs, usual, read });
}

/** Where the key is there, only its value is touched: writing the whole file again would move some comments. */
function withFirmDetail(text: string, key: string, value: string): string {
  const policy = parseDocument(text);
  const node = policy.getIn(['firm', key], true);
  if (isScalar(node) && node.range && node.value && !node.type?.startsWith('BLOCK')) {
    return text.slice(0, node.range[0]) + JSON.stringify(value) + text.slice(node.range[1]);
  }
  policy.setIn(['firm', key], value);
  return policy.toString({ lineWidth: 0 });
}

function localZone(): string {
  return timeZone.safeParse(Intl.DateTimeFormat().resolvedOptions().timeZone).data ?? 'UTC';
}

function readZone(typed: string): string {
  const { error } = timeZone.safeParse(typed);
  if (error) throw new UsageError(`${error.issues[0]?.message}.`);
  return typed;
}
