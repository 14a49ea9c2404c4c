import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { verifyLedger } from '../../src/audit/verify/ledger.js';
import { CLOSED_STATES, OPEN_STATES } from '../../src/cases/case.js';
import { caseTables } from '../../src/cases/projections.js';
import { CaseStore } from '../../src/cases/store.js';
import { transition } from '../../src/cases/transition.js';
import { CASE_EVENTS } from '../../src/domain/case-events.js';
import { sha256 } from '../../src/domain/hash.js';
import { packagePath } from '../../src/domain/package-path.js';
import { readSnapshot } from '../../src/ledger/open.js';
import { scratch } from '../support/files.js';
import { everyOutcome, History, OFFICER } from '../support/history.js';

const STATES = [...OPEN_STATES, ...CLOSED_STATES];

/** The manual's table, which a verifier of one's own is written from. Each row is events, then the states that allow them. */
const DOCUMENTED = new Map(
  [
    ...readFileSync(packagePath('docs/format.md'), 'utf8').matchAll(
      /^\| (`[a-z]+\.[a-z_]+`.*?) \| ((?:any|open|closed|none|queued|running|held|released)[a-z, ]*) \|/gm,
    ),
  ].flatMap(([, types, states]) => {
    const groups: Record<string, readonly string[]> = {
      any: STATES,
      open: OPEN_STATES,
      closed: CLOSED_STATES,
      none: [],
    };
    const allowed = states.split(', ').flatMap((name) => groups[name] ?? name);
    return types.match(/[a-z]+\.[a-z_]+/g)!.map((type) => [type, allowed] as const);
  }),
);

describe('every event in every state', () => {
  const h = new History(scratch());
  const held = h.cases.get(h.hold('May we?'));

  it.each(Object.keys(CASE_EVENTS))('%s is refused in just the states that the manual leaves out', (type) => {
    const passes = (state: string) => {
      try {
        transition(
          { ...held, state } as any,
          { type, data: {}, case: held.id, actor: OFFICER, seq: 9, at: held.askedAt } as any,
        );
      } catch (error) {
        return !String(error).includes(`on a case that is ${state}`);
      }
      return true;
    };
    expect(STATES.filter(passes).sort()).toEqual(DOCUMENTED.get(type)?.toSorted());
  });
});

describe('a derived table', () => {
  const problems = (h: History) => readSnapshot(h.home, (snapshot) => verifyLedger(snapshot, {})).problems;

  it.each(['cases', 'citations', 'reviews', 'precedents'])(
    '%s is verified, and rebuilt when its version changes',
    (table) => {
      const h = new History(scratch());
      everyOutcome(h);
      const rows = () => h.ledger.db.prepare(`SELECT * FROM ${table}`).all();
      const before = rows();
      h.ledger.db.exec(`DELETE FROM ${table}`);
      expect(problems(h).join()).toContain(`no row in the ${table} table`);
      h.ledger.db.prepare('UPDATE projections SET version = 0 WHERE name = ?').run(table);
      new CaseStore(h.ledger);
      expect(rows()).toEqual(before);
      expect(problems(h)).toEqual([]);
    },
  );

  // If this fails, a stored row has changed its shape: raise that projection's version, then update this.
  it('has a new version whenever its shape changes', () => {
    const h = new History(scratch());
    const c = h.cases.get(everyOutcome(h).edited);
    const fields = [c, c.hold, c.draft, c.votes[0]].map((part) => Object.keys(part!).sort());
    const shapes = caseTables(h.ledger.db).map(({ projection: { table, version, schema } }) => {
      const shape = JSON.stringify([schema.replace(/\s+/g, ' '), table === 'cases' && fields]);
      return `${table} ${version} ${sha256(shape).slice(0, 8)}`;
    });
    expect(shapes).toMatchInlineSnapshot(`
      [
        "cases 5 86d56b4c",
        "citations 2 5b549837",
        "reviews 5 8e0a6cde",
        "precedents 3 15786c09",
        "standing_answers 1 45340862",
        "standing_wordings 1 765dadd0",
      ]
    `);
  });
});
