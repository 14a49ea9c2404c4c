import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Directory } from '../../src/cases/directory.js';
import { holdFor } from '../../src/cases/holding.js';
import { Pause } from '../../src/cases/pause.js';
import { IllegalTransition } from '../../src/cases/rules.js';
import { CaseStore } from '../../src/cases/store.js';
import { foldCase } from '../../src/cases/transition.js';
import { act, approve, editAndApprove, reject } from '../../src/desk/actions.js';
import { cardDelivered, runTimers } from '../../src/desk/timers.js';
import { sha256 } from '../../src/domain/hash.js';
import { Refused } from '../../src/domain/refusal.js';
import { openLedger } from '../../src/ledger/open.js';
import { isForCompliance } from '../../src/outbox/message.js';
import { parsePolicy } from '../../src/policy/load.js';
import { render } from '../../src/slack/delivery/render.js';
import { scratch } from '../support/files.js';

// The asker is an approver too, and the stranger is not.
const [ASKER, STRANGER] = ['U0ASKER', 'U0STRANGER'];
const APPROVERS = [ASKER, 'U0FIRST', 'U0SECOND', 'U0THIRD'];
const HOUR = 3_600_000;

const directory: Directory = {
  member: async (id) => ({ id, name: id, guest: false, outside: false, active: true }),
  channel: async () => ({ name: 'compliance', private: true, external: false, archived: false, botIsMember: true }),
  members: async () => APPROVERS,
  people: async (ids) => [...ids],
};
const policies = [1, 2, 3].map((quorum) =>
  parsePolicy(`quorum: ${quorum}\nfirm: { working_hours: always }\ntimers: { expire_after: 3h }`, {
    fill: { channel: 'C0COMPLY', approvers: APPROVERS },
  }),
);

function openDesk() {
  const home = scratch();
  let now = Date.UTC(2026, 0, 5);
  const connect = () => new CaseStore(openLedger(home, () => new Date(now)));
  let cases = connect();
  let questions = 0;
  const library = { shelf: () => ({ documents: () => [] }) };
  const desk = (quorum: number) => ({
    cases,
    directory,
    library,
    policy: policies[quorum - 1],
    pause: new Pause(cases.ledger),
  });
  return {
    desk,
    advance: (ms: number) => {
      now += ms;
    },
    restart: () => {
      cases.ledger.close();
      cases = connect();
    },
    hold(quorum: number) {
      const ts = `${++questions}.0`;
      const asked = {
        channel: 'C0WORK',
        ts,
        thread: ts,
        direct: false,
        question: 'May we?',
        attachments: [],
        resubmits: null,
      };
      const open = () => cases.open({ id: ASKER, name: ASKER }, { origin: 'slack', ...asked });
      const { id } = open();
      const screening = {
        tier: 'standard',
        reasons: [{ layer: 'draft' as const, text: 'It says DRAFT0.' }],
        skipped: [],
      };
      const checked = {
        draft: 'DRAFT0',
        model: 'a/b',
        notices: [],
        screening,
        evidence: { findings: [], figures: [], cited: [] },
      };
      const calculation = { expression: '6 * 7', value: 'WORKING' };
      const step = {
        tool: 'calculate',
        arguments: {},
        result: 'WORKING',
        isError: false,
        passages: [],
        calculation,
        modelWritten: false,
      };
      cases.record(id, { type: 'case.started', data: { policy: 'v' } });
      cases.record(id, { type: 'tool.called', data: step });
      cases.record(id, { type: 'draft.checked', data: checked });
      cardDelivered(
        desk(quorum),
        cases.record(id, { type: 'case.held', data: holdFor(policies[quorum - 1], checked, 'off')! }).id,
      );
      return { id, open };
    },
  };
}

const user = fc.constantFrom(...APPROVERS, ...APPROVERS.slice(1), STRANGER);
const stale = fc.constantFrom(false, false, false, true);
const move = fc.oneof(
  { weight: 6, arbitrary: fc.record({ kind: fc.constant('approve'), user, stale }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('edit'), user, stale }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('reject', 'withdraw', 'retract'), user, stale }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('wait', 'restart', 'redeliver'), user, stale }) },
);

it('agrees with a simple model of the rules, whatever people do in whatever order', async () => {
  const world = openDesk();
  const endings = new Set<string>();
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(move, { minLength: 4, maxLength: 14 }),
    async (quorum, moves) => {
      const { id, open } = world.hold(quorum);
      const model = { state: 'held', version: 0, approvers: new Set<string>(), hours: 0 };
      const text = (version = model.version) => `DRAFT${version}`;

      for (const { kind, user, stale } of moves) {
        const desk = world.desk(quorum);
        const request = { user, caseId: id, textHash: sha256(text(model.version - Number(stale))) };
        const isOfficer = user !== ASKER && user !== STRANGER;
        const mayDecide = isOfficer && model.state === 'held' && !stale;
        const attempt = async (allowed: boolean, action: Promise<unknown>, effect: () => void) => {
          const outcome = await action.then(
            () => 'done',
            (error) => (error instanceof Refused ? 'refused' : error),
          );
          expect(outcome).toBe(allowed ? 'done' : 'refused');
          if (allowed) effect();
          else
            expect(desk.cases.ledger.eventsOf(id).at(-1)).toMatchObject({
              type: 'action.refused',
              actor: { id: user },
            });
        };
        const becomes = (state: string) => () => {
          model.state = state;
        };
        const vote = () => {
          if (model.approvers.add(user).size >= quorum) model.state = 'released';
        };

        if (kind === 'approve') await attempt(mayDecide && !model.approvers.has(user), approve(desk, request), vote);
        if (kind === 'reject')
          await attempt(mayDecide, reject(desk, request, { message: 'No.', note: 'NOTE' }), becomes('rejected'));
        if (kind === 'withdraw')
          await attempt(
            user === ASKER && model.state === 'held',
            act(desk, request, { action: 'withdraw' }),
            becomes('withdrawn'),
          );
        if (kind === 'retract')
          await attempt(
            isOfficer && model.state === 'released',
            act(desk, request, { action: 'retract', reason: 'Wrong.' }),
            becomes('retracted'),
          );
        if (kind === 'edit') {
          await attempt(
            mayDecide,
            editAndApprove(desk, { ...request, previewed: sha256(text(model.version + 1)) }, () =>
              text(model.version + 1),
            ),
            () => {
              model.version += 1;
              model.approvers.clear();
              vote();
            },
          );
        }
        if (kind === 'wait') {
          world.advance(2 * HOUR);
          runTimers(desk);
          model.hours += 2;
          if (model.state === 'held' && model.hours >= 3) model.state = 'expired';
        }
        if (kind === 'restart') world.restart();
        if (kind === 'redeliver') expect(open().id).toBe(id);

        const after = world.desk(quorum);
        const events = after.cases.ledger.eventsOf(id);
        expect(after.cases.get(id).state).toBe(model.state);
        expect(after.cases.get(id)).toEqual(foldCase(events));
        const endings = events.filter(({ type }) => /^case\.(released|rejected|expired|withdrawn)$/.test(type));
        expect(endings).toHaveLength(model.state === 'held' ? 0 : 1);

        const messages = after.cases.outbox
          .waiting()
          .filter((message) => message.caseId === id && !isForCompliance(message));
        const shown = JSON.stringify(
          messages.map((message) =>
            render(after, { ownHosts: [], threadUrl: () => null, cardUrl: () => null }, message),
          ),
        );
        expect(messages.filter(({ content }) => content.kind === 'outcome')).toHaveLength(endings.length);
        expect([...new Set(shown.match(/DRAFT\d+|WORKING|NOTE/g))]).toEqual(model.state === 'released' ? [text()] : []);
      }
      endings.add(model.state);
      world.desk(quorum).cases.ledger.db.exec('DELETE FROM outbox');
    },
  );
  await fc.assert(property, { seed: 20261225, numRuns: 120 });
  expect([...endings].sort()).toEqual(['expired', 'held', 'rejected', 'released', 'retracted', 'withdrawn']);
});

it('refuses to record a release or a vote that the desk would never make', () => {
  const world = openDesk();
  const { id } = world.hold(1);
  const { cases } = world.desk(1);
  const before = cases.ledger.head();
  const vote = {
    decision: 'approve',
    textHash: sha256('DRAFT0'),
    eligible: APPROVERS,
    message: null,
    note: null,
  } as const;
  const forbidden = [
    [{ type: 'case.released', data: { text: 'DRAFT0', textHash: vote.textHash, release: 'approved' } }, 'U0FIRST'],
    [{ type: 'case.released', data: { text: 'DRAFT0', textHash: vote.textHash, release: 'terminal' } }, 'U0FIRST'],
    [{ type: 'vote.cast', data: vote }, ASKER],
    [{ type: 'vote.cast', data: vote }, STRANGER],
    [{ type: 'vote.cast', data: { ...vote, textHash: sha256('other') } }, 'U0FIRST'],
    [{ type: 'case.started', data: { policy: 'v' } }, 'U0FIRST'],
  ] as const;
  for (const [fact, by] of forbidden)
    expect(() => cases.record(id, fact, { id: by, name: by })).toThrow(IllegalTransition);
  expect(cases.ledger.head()).toEqual(before);
});
