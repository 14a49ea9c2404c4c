import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Sqlite from 'better-sqlite3';
import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { verifyLive } from '../../src/audit/verify-live.js';
import { UPCASTS } from '../../src/domain/events.js';
import { sha256 } from '../../src/domain/hash.js';
import { packagePath } from '../../src/domain/package-path.js';
import type { Ledger } from '../../src/ledger/ledger.js';
import { lockHome } from '../../src/ledger/lock.js';
import { openLedger, readSnapshot } from '../../src/ledger/open.js';
import { scratch } from '../support/files.js';
import { History, PAGE } from '../support/history.js';

const pause = (ledger: Ledger, reason = '') =>
  ledger.append({ type: 'pause.changed', case: null, actor: null, data: { mode: 'off', reason } });

function toolCall(ledger: Ledger, args: unknown, result = 'ok', id = 'a-case') {
  const data = {
    tool: 't',
    arguments: args,
    result,
    isError: false,
    passages: [],
    calculation: null,
    modelWritten: false,
  };
  return ledger.append({ type: 'tool.called', case: id, actor: null, data });
}

/** Another process, with the built ledger's functions in scope. */
function otherProcess(home: string, script: string) {
  const built = (name: string) => JSON.stringify(pathToFileURL(packagePath(`dist/ledger/${name}.js`)));
  const imports = `import { openLedger } from ${built('open')}; import { lockHome } from ${built('lock')};`;
  const source = `${imports} const home = process.argv[1]; ${script}`;
  return spawn(process.execPath, ['--input-type=module', '-e', source, home], { stdio: ['ignore', 'pipe', 'inherit'] });
}

describe('appending', () => {
  it('returns any JSON arguments unchanged, and exactly as they read back', () => {
    const ledger = openLedger(scratch());
    const key = fc.oneof(fc.constantFrom('$text', '$$text', '$', '__proto__', 'toJSON', '10', '9'), fc.string());
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(fc.string({ unit: 'binary' }), fc.integer(), fc.constantFrom(null, true, sha256(PAGE))),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
      ),
    }));
    ledger.transact(() =>
      fc.assert(
        fc.property(value, (args) => {
          const event = toolCall(ledger, args, PAGE);
          expect(canonicalize(event.data.arguments)).toBe(canonicalize(args));
          expect(JSON.stringify(ledger.latest('tool.called'))).toBe(JSON.stringify(event));
        }),
        { seed: 1, numRuns: 300 },
      ),
    );
  });

  it('records what JSON cannot hold instead of refusing it', () => {
    const ledger = openLedger(scratch());
    const cycle: any = {};
    cycle.self = cycle;
    const deep = JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`);
    const odd = {
      'key\ud800': 'half \ud83d',
      gone: undefined,
      huge: Infinity,
      big: 10n,
      holes: [undefined],
      cycle,
      deep,
    };
    const event = toolCall(ledger, odd, `${PAGE}\udc00\0end`);
    expect(event.data.arguments).toMatchObject({ 'key�': 'half �', huge: 'Infinity', big: '10', holes: [null] });
    expect(event.data.arguments).not.toHaveProperty('gone');
    expect(event.data.result).toBe(`${PAGE}�\0end`);
    expect(ledger.eventsOf('a-case')).toEqual([event]);
  });

  it('keeps data that looks like a reference as data', () => {
    const ledger = openLedger(scratch());
    toolCall(ledger, {}, PAGE, 'another-case');
    toolCall(ledger, { $text: sha256(PAGE) });
    expect(ledger.latest('tool.called')?.data.arguments).toEqual({ $text: sha256(PAGE) });
  });

  it('keeps free text out of the bodies, once for each case, and prompts once for all', () => {
    const h = new History(scratch());
    for (const question of ['First question?', 'Second question?']) h.answer(question);
    const bodies = h.ledger.db.prepare<[], string>('SELECT body FROM events').pluck().all();
    expect(bodies.join()).not.toMatch(/daily allowance|question\?|travel\.txt|You answer/);
    const copies = h.ledger.db.prepare('SELECT count(*) FROM texts WHERE text LIKE ?').pluck();
    expect([copies.get(PAGE), copies.get('You answer%')]).toEqual([2, 1]);
    for (const body of bodies) expect(canonicalize(JSON.parse(body))).toBe(body);
    const headers = readSnapshot(h.home, (snapshot) => [...snapshot.links()]);
    for (const { header, hash } of headers) expect(sha256(canonicalize(header)!)).toBe(hash);
  });

  it('records only the fields of the schema, and refuses an event that lacks one', () => {
    const ledger = openLedger(scratch());
    const append = (data: any) => ledger.append({ type: 'pause.changed', case: null, actor: null, data });
    expect(append({ mode: 'off', reason: 'Done.', extra: 'a name' }).data).toEqual({ mode: 'off', reason: 'Done.' });
    expect(() => append({ mode: 'off' })).toThrow(/pause.changed cannot be recorded.*reason/s);
  });

  it('brings an event of an earlier version up to date, and refuses one of a later version', () => {
    const ledger = openLedger(scratch());
    pause(ledger, 'first');
    UPCASTS['pause.changed'] = [(data) => ({ ...data, reason: `${data.reason}, upcast` })];
    try {
      pause(ledger, 'second');
      const reasons = ledger.eventsAfter(0, ['pause.changed']).map(({ data }) => data.reason);
      expect(reasons).toEqual(['first, upcast', 'second']);
    } finally {
      delete UPCASTS['pause.changed'];
    }
    expect(() => ledger.latest('pause.changed')).toThrow(/newer Countersign/);
  });

  it('salts bodies, so that equal events hash differently', () => {
    const ledger = openLedger(scratch());
    pause(ledger);
    pause(ledger);
    expect(ledger.db.prepare('SELECT count(DISTINCT body_hash) FROM events').pluck().get()).toBe(2);
  });

  it('leaves no event, text or gap behind a failed transaction', () => {
    const ledger = openLedger(scratch());
    const failing = () => {
      toolCall(ledger, {}, PAGE);
      throw new Error('no');
    };
    ledger.transact(() => {
      pause(ledger);
      expect(() => ledger.transact(failing)).toThrow('no');
    });
    expect(ledger.db.prepare('SELECT count(*) FROM texts').pluck().get()).toBe(0);
    expect(toolCall(ledger, {}, PAGE).seq).toBe(2);
    expect(ledger.eventsOf('a-case')).toMatchObject([{ data: { result: PAGE } }]);
  });

  it('finds events by type and by place', () => {
    const ledger = openLedger(scratch());
    expect(ledger.latest('pause.changed')).toBeNull();
    const events = [pause(ledger, 'a'), toolCall(ledger, 1), pause(ledger, 'b'), toolCall(ledger, 2)];
    expect(ledger.latest('pause.changed')).toEqual(events[2]);
    expect(ledger.eventsAfter(1, ['pause.changed', 'tool.called'])).toEqual(events.slice(1));
    expect(ledger.eventsAfter(0, [])).toEqual([]);
  });

  it('keeps one chain when three processes create and write it at once', async () => {
    const home = scratch();
    const script = `const ledger = openLedger(home);
      for (let i = 0; i < 40; i++) ledger.append({ type: 'pause.changed', case: null, actor: null, data: { mode: 'off', reason: '' } });`;
    const exits = await Promise.all([1, 2, 3].map(() => once(otherProcess(home, script), 'exit')));
    expect(exits.map(([status]) => status)).toEqual([0, 0, 0]);
    expect(await verifyLive(home)).toEqual({ ok: true, events: 120, problems: [] });
  });
});

describe('the database', () => {
  it.each([
    "UPDATE events SET body = '{}'",
    'DELETE FROM events',
    'INSERT OR REPLACE INTO events SELECT * FROM events WHERE seq = 1',
    "UPDATE texts SET text = ''",
    'DELETE FROM texts',
  ])('refuses %s', (sql) => {
    const ledger = openLedger(scratch());
    toolCall(ledger, {}, PAGE);
    expect(() => ledger.db.exec(sql)).toThrow('append-only');
  });

  it('gives a snapshot that later writes do not reach', () => {
    const ledger = openLedger(scratch());
    pause(ledger);
    readSnapshot(ledger.home, (snapshot) => {
      pause(ledger);
      expect(snapshot.head().seq).toBe(1);
    });
  });

  it.skipIf(process.platform === 'win32')('is private to its owner', () => {
    const home = scratch();
    chmodSync(home, 0o755);
    openLedger(home);
    expect([home, join(home, 'ledger.db')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  it.each([
    ['from a newer version', 'CREATE TABLE future (x); PRAGMA user_version = 99', /newer Countersign/],
    ["of another program's", 'CREATE TABLE recipes (x)', /not a Countersign ledger/],
  ])('is refused untouched if it is %s', (_, sql, message) => {
    const home = scratch();
    new Sqlite(join(home, 'ledger.db')).exec(sql).close();
    const before = readFileSync(join(home, 'ledger.db'));
    expect(() => openLedger(home)).toThrow(message);
    expect(readFileSync(join(home, 'ledger.db')).equals(before)).toBe(true);
  });

  it('is named in the error if it is no database', () => {
    const home = scratch();
    writeFileSync(join(home, 'ledger.db'), 'not a database, but long enough to hold a header');
    expect(() => openLedger(home)).toThrow(/Cannot open the ledger .*ledger\.db/);
  });
});

describe('the lock', () => {
  it('admits one holder until it is released', () => {
    const home = scratch();
    const lock = lockHome(home);
    expect(() => lockHome(home)).toThrow(/already running/);
    lock.release();
    lockHome(home).release();
  });

  it('is released by a kill', async () => {
    const home = scratch();
    const holder = otherProcess(home, `lockHome(home); console.log('held'); setTimeout(() => {}, 60000);`);
    await once(holder.stdout, 'data');
    expect(() => lockHome(home)).toThrow(/already running/);
    holder.kill('SIGKILL');
    await once(holder, 'exit');
    lockHome(home).release();
  });
});

it('waits for the disk again after a note, even one that fails', () => {
  const ledger = openLedger(scratch());
  const durability = () => ledger.db.pragma('synchronous', { simple: true });
  const [NORMAL, FULL] = [1, 2];
  expect(ledger.transactWithoutSync(durability)).toBe(NORMAL);
  expect(() => ledger.transactWithoutSync(() => ledger.db.exec('not SQL'))).toThrow();
  expect(ledger.transact(() => ledger.transactWithoutSync(durability))).toBe(FULL);
  ledger.close();
});
