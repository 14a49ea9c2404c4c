import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { jsonServer } from '../support/model-server.js';

it('reaches Qdrant through the outbound proxy', async () => {
  const qdrant = await jsonServer(() => ({ status: 200, body: { result: { collections: [], exists: false } } }));
  onTestFinished(qdrant.close);
  const { host, port } = new URL(qdrant.origin);
  const tunnelled = new Set<string | undefined>();
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnelled.add(url);
    const upstream = connect(Number(port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());

  const { stdout } = await countersign(['doctor'], {
    COUNTERSIGN_HOME: scratch(),
    QDRANT_URL: qdrant.origin,
    HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    NO_PROXY: 'none.invalid',
  });
  expect(stdout).not.toContain('✗ index');
  expect([...tunnelled]).toEqual([host]);
});
