import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CaseStore } from '../../dist/cases/store.js';
import { openLedger } from '../../dist/ledger/open.js';
import { PRIORITY } from '../../dist/outbox/message.js';
import { startSandbox } from '../../dist/sandbox/sandbox.js';
import { CHANNELS } from '../../dist/sandbox/workspace-seed.js';
import { randomFrom } from '../evidence/random.mjs';
import { command, settingsFor, spawnBot } from '../support/bot-process.mjs';
import { modelServer } from '../support/model-server.mjs';
import { breaches, ENDING, tally } from './invariants.mjs';
import { Officers } from './officers.mjs';
import { LIBRARY, unreliableModel, unreliableSlack, writeQuestions } from './script.mjs';

/** Enough that a long run stays under the policy's limit of questions an hour. */
const ASKERS = 200;
const ROOMS = [CHANNELS.general, CHANNELS.credit];
/** The bot is left to work its backlog down to this, so that a slow machine meets the same test as a fast one. */
const BACKLOG = 100;

/**
 * Asks the built bot questions while everything around it fails, and kills it again and again. The seed fixes the
 * questions, the decisions and each stream of faults; how they interleave is up to the scheduler.
 */
export async function runFaults({ home, questions: count, kills, seed, patienceMs, onLife = () => {} }) {
  const injected = [];
  const note = (name, value) => injected.push(name) && value;
  const random = randomFrom(seed);
  const questions = writeQuestions(count, random);
  const sandbox = await startSandbox({ retryMs: [0, 2000, 10_000] });
  const model = await modelServer(unreliableModel(randomFrom(seed + 1), note));
  sandbox.faults.on('*', unreliableSlack(randomFrom(seed + 2), note));
  const env = {
    ...settingsFor(home, sandbox, model),
    COUNTERSIGN_DOCS: writeLibrary(home),
    MODEL_TIMEOUT_SECONDS: '2',
  };
  const ledger = openLedger(home);
  const cases = new CaseStore(ledger);
  const officers = new Officers(sandbox, questions, cases);
  const storm = new Storm({ sandbox, env, random, note, patienceMs });

  for (let life = 0; life < kills; life++) {
    const share = (lives) => Math.round((count * lives) / kills);
    await storm.liveAndDie(questions.slice(share(life), share(life + 1)));
    onLife(life + 1, storm.backlog);
  }

  const onlyProgressLeft = () => cases.outbox.waiting().every(({ priority }) => priority === PRIORITY.progress);
  await storm.lastLife(() => officers.isDone() && onlyProgressLeft());
  await officers.stop();
  const verification = await command(env, ['audit', 'verify', '--json']);
  const report = {
    breaches: breaches({ sandbox, questions, cases, home }),
    ledger: JSON.parse(verification.stdout),
    botFaults: storm.botFaults,
    hazards: sandbox.hazards(),
    endings: Object.fromEntries(
      tally(
        cases.ledger
          .caseIds()
          .map((id) => cases.get(id))
          .map(endingOf),
      ),
    ),
    injected: Object.fromEntries(tally(injected.sort())),
    features: {
      attachments: ledger.eventsAfter(0, ['case.attached']).length,
      ...countEvents(ledger, ['hold.joined', 'standing.used', 'case.erased']),
    },
    runsCutShort: ledger.eventsAfter(0, ['case.requeued']).length,
  };
  ledger.close();
  model.close();
  await sandbox.close();
  return report;
}

function writeLibrary(home) {
  const docs = join(home, 'docs');
  mkdirSync(docs, { recursive: true });
  for (const [name, text] of Object.entries(LIBRARY)) writeFileSync(join(docs, name), text);
  return docs;
}

function countEvents(ledger, types) {
  return Object.fromEntries(types.map((type) => [type, ledger.eventsAfter(0, [type]).length]));
}

function endingOf({ state, release, ending }) {
  return [state, release ?? ending?.cause].filter(Boolean).join(': ');
}

/** The bot's lives, and the questions that are put to it in and between them. */
class Storm {
  /** Errors that the bot logged, other than Slack's, and exits that the harness did not cause. */
  botFaults = [];
  #asked = [];
  #ended = new Set();
  #askers;
  #parts;

  constructor(parts) {
    const { sandbox } = parts;
    this.#parts = parts;
    this.#askers = Array.from({ length: ASKERS }, (_, n) =>
      sandbox.as(sandbox.admin.addPerson({ name: `Asker ${n}` }, ROOMS)),
    );
    sandbox.watch(({ message, text }) => message?.threadTs && ENDING.test(text) && this.#ended.add(message.threadTs));
  }

  get backlog() {
    return this.#asked.length - this.#ended.size;
  }

  /** Some of the questions are asked while it lives, and the rest once it is dead. */
  async liveAndDie(questions) {
    const { env, random, note } = this.#parts;
    const bot = spawnBot(env);
    const left = [...questions];
    if (this.#asked.length > 0 && random.chance(0.1)) {
      note('SIGKILL during start-up');
      await Promise.race([sleep(random.below(1500)), bot.ready]);
    } else if (await bot.ready) {
      await this.#until(() => this.backlog <= BACKLOG, bot);
      for (const question of left.splice(0, Math.ceil(left.length * 0.8))) await this.#askAmidFaults(question);
      await sleep(random.below(random.pick([50, 500, 3000])));
      note('SIGKILL while running');
    }
    await this.#end(bot, 'SIGKILL', 'SIGKILL');
    for (const question of left) this.#askUnheard(question);
  }

  /** The faults go on, but the bot is left to finish. */
  async lastLife(settled) {
    const bot = spawnBot(this.#parts.env);
    await bot.ready;
    await this.#until(() => this.backlog === 0 && settled(), bot);
    await this.#end(bot, 'SIGTERM', 0);
  }

  async #askAmidFaults(question) {
    const { sandbox, random, note } = this.#parts;
    await sleep(random.below(150));
    if (random.chance(0.1) && this.#asked.length > 0) {
      note('event redelivered');
      sandbox.faults.redeliver(random.pick(this.#asked.slice(-50)));
    }
    if (!random.chance(0.02)) return this.#ask(question, random.chance(0.2));
    note('socket cut');
    sandbox.faults.cutSocket();
    this.#askUnheard(question);
  }

  /** Slack may send the event again later, or never. */
  #askUnheard(question) {
    const { sandbox, random, note } = this.#parts;
    if (random.chance(0.5)) sandbox.faults.loseEvents(note('event lost for good', true));
    this.#ask(question, false);
    sandbox.faults.loseEvents(false);
  }

  #ask(question, direct) {
    const { random } = this.#parts;
    const asker = random.pick(this.#askers);
    const { text, files } = question;
    question.message = direct ? asker.dm(text, { files }) : asker.mention(text, { files, channel: random.pick(ROOMS) });
    this.#asked.push(question.message);
  }

  /** Gives up once nothing has ended for too long. The invariants then show what is missing. */
  async #until(done, bot) {
    let alive = true;
    bot.exited.then(() => {
      alive = false;
    });
    let [ended, since] = [this.#ended.size, Date.now()];
    while (alive && !done() && Date.now() - since < this.#parts.patienceMs) {
      await sleep(50);
      if (this.#ended.size > ended) [ended, since] = [this.#ended.size, Date.now()];
    }
  }

  async #end(bot, signal, expected) {
    const status = await bot.end(signal);
    const ownFaults = bot.faults.filter((line) => !line.includes('"code":"slack_webapi_'));
    this.botFaults.push(...ownFaults, ...(status === expected ? [] : [`The bot ended with ${status}.`]));
  }
}
