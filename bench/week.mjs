// A simulated week at a firm of 200: how many decisions compliance makes, with shared cards and standing answers, and
// without. The real bot runs in the sandbox, on a clock that the script moves. Exits 1 if an answer goes astray.
//   node bench/week.mjs [--seed 1] [--repeats 0.7] [--near 0.15] [--common 20]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CaseStore } from '../dist/cases/store.js';
import { Bot } from '../dist/cli/bot/bot.js';
import { openLedger } from '../dist/ledger/open.js';
import { buttonsOf, plainTextOf, startSandbox } from '../dist/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../dist/sandbox/workspace-seed.js';
import { randomFrom } from './evidence/random.mjs';
import { settingsFor } from './support/bot-process.mjs';
import { modelServer } from './support/model-server.mjs';
import { CIRCULARS, writeWeek } from './week/questions.mjs';

const number = (value) => ({ type: 'string', default: String(value) });
const { values: flags } = parseArgs({
  options: { seed: number(1), repeats: number(0.7), near: number(0.15), common: number(20) },
});
const STAFF = 200;
/** By the round in which each is replaced. There are three rounds a day, and officers clear the queue after each. */
const REPLACED = { 4: 'gifts', 9: 'kyc' };
const rounds = writeWeek(randomFrom(Number(flags.seed)), {
  repeats: Number(flags.repeats),
  near: Number(flags.near),
  common: Number(flags.common),
  replaced: REPLACED,
});
const questions = rounds.flat();

const home = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
const docs = join(home, 'docs');
const publish = (name, edition) =>
  writeFileSync(join(docs, `${name}.txt`), `${CIRCULARS[name]} This is the ${edition} edition.`);
mkdirSync(docs);
for (const name of Object.keys(CIRCULARS)) publish(name, 'first');
writeFileSync(
  join(home, 'policy.yaml'),
  'shipped: { examples: false, rules: false }\nspot_check_rate: 0%\ntiers: [{ name: standard, rules: [{ reason: It asks leave., phrases: [may] }] }]',
);

const sandbox = await startSandbox();
const model = await modelServer(({ question, results }) => {
  const { circular } = questions.find(({ text }) => question.includes(text));
  if (results.length === 0) return { tool: 'read_page', input: { doc: `${circular}.txt`, page: 1 } };
  return { text: `${CIRCULARS[circular]} [${circular}.txt p.1]` };
});
let aheadMs = 0;
const clock = () => new Date(Date.now() + aheadMs);
const settings = {
  COUNTERSIGN_DOCS: docs,
  COUNTERSIGN_POLICY: join(home, 'policy.yaml'),
  SCREEN_MODEL: 'off',
  RESCAN_SECONDS: '0.5',
};
const bot = new Bot(
  { ...settingsFor(home, sandbox, model), ...settings },
  { clock, log: { info() {}, warn() {}, error: console.error } },
);
await bot.start({ mode: 'socket', apiUrl: sandbox.apiUrl, botToken: sandbox.botToken, appToken: sandbox.appToken });
const cases = new CaseStore(openLedger(home, clock));
const staff = Array.from({ length: STAFF }, (_, n) => sandbox.as(sandbox.admin.addPerson({ name: `Staff ${n}` })));
const officer = sandbox.as(PEOPLE.officer);

const count = (type) => cases.ledger.eventsAfter(0, [type]).filter(({ data }) => !data.sharedWith).length;
const settle = () =>
  sandbox.waitFor(
    () =>
      sandbox.unacknowledged +
        cases.countInState('queued') +
        cases.countInState('running') +
        cases.outbox.waiting().length ===
      0,
  );
const offering = (label) =>
  officer.channel(CHANNELS.compliance).filter((message) => buttonsOf(message).includes(label));
const caseOf = ({ message }) => cases.forMessage(message.channel, message.ts);

async function fillIn(message, label) {
  await officer.click(message, label);
  await sandbox.waitFor(() => officer.modal());
  const errors = await officer.submit();
  if (officer.modal()) throw new Error(JSON.stringify(errors));
}

/** Officers approve each card, and make a standing answer of a question that three people have now asked. */
async function clearQueue() {
  for (const notice of offering('Renew')) await fillIn(notice, 'Renew');
  for (const card of offering('Approve')) await officer.click(card, 'Approve');
  await sandbox.waitFor(() => cases.countInState('held') === 0);
  await settle();
  for (const card of offering('Make standing answer').reverse()) {
    const asked = questions.filter(({ message }) => message);
    const { text, substance } = asked.find(
      (each) => /Case (\w{8})/.exec(plainTextOf(card))[1] === caseOf(each).id.slice(0, 8),
    );
    if (asked.filter((each) => each.substance === substance).length > 2 && cases.standingFor(text).length === 0) {
      await fillIn(card, 'Make standing answer');
    }
  }
  await settle();
}

for (const [round, asked] of rounds.entries()) {
  if (REPLACED[round]) {
    const added = count('document.added');
    publish(REPLACED[round], 'second');
    await sandbox.waitFor(() => count('document.added') > added);
  }
  for (const question of asked) question.message = staff[question.asker % STAFF].mention(question.text);
  await sandbox.waitFor(() => asked.every(caseOf));
  await settle();
  await clearQueue();
  aheadMs += (round % 3 === 2 ? 18 : 3) * 3_600_000;
}

const substanceOf = new Map(questions.map((question) => [caseOf(question).id, question.substance]));
const astray = questions.filter((question) => {
  const { id, hold, draft, state } = caseOf(question);
  return state !== 'released' || substanceOf.get(draft.standing?.answer ?? hold?.card ?? id) !== question.substance;
});
const decisions = count('vote.cast') + count('standing.voted');
console.table({
  'high-stakes questions, each a decision without this': questions.length,
  'of them, the common questions': questions.filter(({ kind }) => kind === 'repeat').length,
  'near repeats, which differ in substance': questions.filter(({ kind }) => kind === 'near').length,
  'different questions, which no way of working decides in fewer': new Set(questions.map(({ substance }) => substance))
    .size,
  'joined a card': count('hold.joined'),
  'given a standing answer': count('standing.used'),
  'votes on cards': count('vote.cast'),
  'standing answers made or renewed': count('standing.voted'),
  'decisions in all': decisions,
  'share of the decisions without this': Number((decisions / questions.length).toFixed(2)),
  'unanswered, or answered on another question’s approval': astray.length,
});
await bot.stop();
model.close();
await sandbox.close();
rmSync(home, { recursive: true });
process.exit(astray.length === 0 ? 0 : 1);
