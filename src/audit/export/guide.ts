import { readFileSync } from 'node:fs';
import { packagePath } from '../../domain/package-path.js';
import { TABLES } from './tables.js';

/** The guide to the files, with each table's fields taken from the code that writes them. */
export function guideText(): string {
  const fields = TABLES.map(({ file, columns }) =>
    [
      `## Fields of ${file}`,
      '',
      '| Field | Meaning |',
      '|---|---|',
      ...columns.map(({ name, meaning }) => `| ${name} | ${meaning} |`),
      '',
    ].join('\n'),
  );
  return [readFileSync(packagePath('src/audit/assets/guide.md'), 'utf8'), ...fields].join('\n');
}
