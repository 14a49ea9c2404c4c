import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { packagePath } from '../../src/domain/package-path.js';

/** Runs the built command with only these settings, so that no real token or `.env` can reach it. */
export function countersign(args: string[], settings: Record<string, string> = {}, cwd = tmpdir()) {
  const env = { PATH: process.env.PATH, EMBEDDINGS: 'none', ...settings };
  return new Promise<{ status: number; stdout: string; stderr: string; lines: () => any[] }>((resolve) => {
    const main = packagePath('dist/cli/main.js');
    execFile(process.execPath, [main, ...args], { env, cwd, maxBuffer: 1 << 28 }, (error, stdout, stderr) => {
      const lines = () => stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
      resolve({ status: error ? Number(error.code) : 0, stdout, stderr, lines });
    });
  });
}
