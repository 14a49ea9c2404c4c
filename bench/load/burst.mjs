import { CaseStore } from '../../dist/cases/store.js';
import { openLedger } from '../../dist/ledger/open.js';
import { messageKey } from '../../dist/outbox/message.js';
import { openRig, percentile } from './rig.mjs';

const EACH = 100;
const HIGH_STAKES = 'Are we compliant with the minimum capital ratio?';
const MODEL_MS = 1000;
/** A call that was already on its way when an answer became ready has not overtaken it. */
const IN_FLIGHT_MS = 500;

/** One person asks 100 questions at once, and just after them 25 others ask four each. A fifth are high-stakes. */
export async function burst(prepared, options) {
  const rig = await openRig(prepared, { ...options, channels: 2, modelMs: MODEL_MS, rateLimits: true });
  const ask = (n, asker) => rig.ask({ asker, text: n % 5 === 0 ? HIGH_STAKES : undefined });
  const busy = Array.from({ length: EACH }, (_, n) => ask(n, rig.people[0]));
  const others = Array.from({ length: EACH }, (_, n) => ask(n, rig.people[1 + Math.floor(n / 4)]));
  await rig.allEnded();
  const ledger = openLedger(rig.home);
  const cases = new CaseStore(ledger);
  await rig.sandbox.waitFor(() => cases.inState('held').every(({ hold }) => hold.shown));

  const seconds = (questions, share) =>
    percentile(
      questions.map(({ ms }) => ms / 1000),
      share,
    );
  const waits = decisionWaits(cases);
  const overtakes = (event) =>
    waits.some(
      ({ channel, from, to }) =>
        channel === event.data.channel && from + IN_FLIGHT_MS < Date.parse(event.at) && Date.parse(event.at) < to,
    );
  // Updates have a limit of their own, so only a first post can cost an answer its place.
  const posted = new Set();
  const progress = ledger
    .eventsAfter(0, ['message.delivered'])
    .filter(({ data }) => data.kind === 'progress' && !posted.has(data.ts) && posted.add(data.ts));
  console.log(
    `\nA burst of ${2 * EACH} in two channels, with Slack's rate limits and ${MODEL_MS} ms for each model call`,
  );
  console.table({
    answered: cases.inState('released').length,
    'held, with a card': cases.inState('held').length,
    'failed or declined': cases.inState('failed').length + cases.inState('declined').length,
    'the busy person: median s': seconds(busy, 0.5),
    'the busy person: last s': seconds(busy, 1),
    'the others: median s': seconds(others, 0.5),
    'the others: last s': seconds(others, 1),
    'the others: slowest first ending s': Math.max(...firstEndings(others)),
    'from ready to posted, answers and cards: p95 s': percentile(
      waits.map(({ from, to }) => (to - from) / 1000),
      0.95,
    ),
    'progress messages posted': progress.length,
    'of them, ahead of a waiting answer': progress.filter(overtakes).length,
    'calls refused with 429': rig.sandbox.refusals().length,
  });
  ledger.close();
  await rig.close();
}

/** For each answer and card, when it was wanted and when Slack first had it. */
function decisionWaits(cases) {
  return cases.ledger
    .caseIds()
    .map((id) => cases.get(id))
    .map((c) => {
      const kind = c.hold ? 'card' : 'outcome';
      const { channel, createdAt } = cases.outbox.find(messageKey(kind, c.id));
      const sent = cases.ledger
        .eventsOf(c.id)
        .find(({ type, data }) => type === 'message.delivered' && data.kind === kind);
      return { channel, from: Date.parse(createdAt), to: Date.parse(sent?.at ?? new Date()) };
    });
}

function firstEndings(questions) {
  const first = new Map();
  for (const { message, ms } of questions) first.set(message.user, Math.min(ms, first.get(message.user) ?? ms));
  return [...first.values()].map((ms) => Math.round(ms / 100) / 10);
}
