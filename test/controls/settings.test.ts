import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { misspeltSettings, SETTING_NAMES } from '../../src/cli/setting-names.js';
import { packagePath } from '../../src/domain/package-path.js';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';

it('reads a setting in .env after lines of spaces, stray words and indented comments', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'policy.yaml'), 'quorum: 2');
  writeFileSync(
    join(folder, '.env'),
    'A=1\n   \n\t\nstray words\n  # note\n COUNTERSIGN_POLICY = policy.yaml \nMASK_IDENTIFIER=on',
  );
  const { stdout, stderr } = await countersign(['policy', 'check'], {}, folder);
  expect(stdout).toContain('quorum: 2');
  expect(stderr).toContain('MASK_IDENTIFIER is not a setting, and is ignored. Did you mean MASK_IDENTIFIERS?');
});

it.each([
  ['COUNTERSIGN_POLICY_FILE', 'COUNTERSIGN_POLICY'],
  ['COUNTERSING_POLICY', 'COUNTERSIGN_POLICY'],
  ['countersign_policy', 'COUNTERSIGN_POLICY'],
  ['COUNTERSIGN_APPROVERS', 'APPROVERS'],
  ['READER_MODLE', 'READER_MODEL'],
])('takes %s for a slip of %s, unless that is set too', (typed, meant) => {
  expect(misspeltSettings({ [typed]: 'x' })).toEqual([expect.stringContaining(`Did you mean ${meant}?`)]);
  expect(misspeltSettings({ [typed]: 'x', [meant]: 'x' })).toEqual([]);
});

it('leaves other programs’ settings alone', () => {
  const names = [
    'PATH',
    'HOME',
    'HOSTNAME',
    'POSTGRES_PORT',
    'AWS_PROFILE',
    'HF_HUB_CACHE',
    'OPENAI_ORG_ID',
    'npm_config_loglevel',
  ];
  expect(misspeltSettings(Object.fromEntries(names.map((name) => [name, 'x'])))).toEqual([]);
});

it('knows every setting that the code reads by name', () => {
  const folder = packagePath('src/cli');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const source = files.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
  const read = [...source.matchAll(/\benv\.([A-Z_]+)\b|\b([A-Z][A-Z_]+): z\b|\(env, '([A-Z_]*[A-Z])'/g)].map(
    (match) => match[1] ?? match[2] ?? match[3]!,
  );
  const systems = ['XDG_CACHE_HOME', 'LOCALAPPDATA'];
  expect(read.length).toBeGreaterThan(30);
  expect(read.filter((name) => !SETTING_NAMES.includes(name) && !systems.includes(name))).toEqual([]);
});
