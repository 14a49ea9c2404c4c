import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../src/domain/package-path.js';

it('packs every file that the built command reads', () => {
  const json = execSync('npm pack --dry-run --ignore-scripts --json', {
    cwd: packagePath(''),
    stdio: 'pipe',
  }).toString();
  const packed = JSON.parse(json.slice(json.indexOf('[')))[0].files.map(({ path }: any) => path);
  const filesIn = (folder: string) =>
    readdirSync(packagePath(folder), { recursive: true })
      .map((name) => `${folder}/${name}`.replaceAll('\\', '/'))
      .filter((path) => statSync(packagePath(path)).isFile());
  const assets = filesIn('src').filter((path) => !path.endsWith('.ts'));
  const needed = [...assets, ...filesIn('data'), 'dist/cli/main.js', 'manifest.yml', 'docs/format.md'];
  expect(needed.filter((path) => !packed.includes(path))).toEqual([]);
});
