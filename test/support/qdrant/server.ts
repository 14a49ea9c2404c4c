import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../../src/domain/package-path.js';
import { hasShared, scratch, shared } from '../files.js';

const { TEST_QDRANT_URL, TEST_QDRANT_API_KEY, TEST_QDRANT_PYTHON } = process.env;

/** A server that the user names, or a Python that has qdrant-edge-py and jsonschema. */
export const hasQdrant = Boolean(TEST_QDRANT_URL || TEST_QDRANT_PYTHON);

export async function startQdrant() {
  if (TEST_QDRANT_URL) return { url: TEST_QDRANT_URL, apiKey: TEST_QDRANT_API_KEY, stop: async () => {} };
  const apiKey = 'shim-key';
  const spec = hasShared ? [shared('reference/qdrant-openapi.json')] : [];
  const args = [packagePath('test/support/qdrant/shim.py'), scratch(), apiKey, ...spec];
  const shim = spawn(TEST_QDRANT_PYTHON!, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(shim, 'exit');
  const [port] = await Promise.race([
    once(shim.stdout, 'data'),
    ended.then(() => Promise.reject(new Error('The Qdrant shim did not start.'))),
  ]);
  const stop = async () => {
    shim.stdin.end();
    await ended;
  };
  return { url: `http://127.0.0.1:${Number(port)}`, apiKey, stop };
}
