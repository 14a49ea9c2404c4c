import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../dist/domain/package-path.js';
import { startSandbox } from '../../dist/sandbox/sandbox.js';
import { PEOPLE } from '../../dist/sandbox/workspace-seed.js';
import { localEmbedder } from '../library/support.mjs';
import { command, MAIN, settingsFor, spawnBot } from '../support/bot-process.mjs';
import { modelServer, passCheck } from '../support/model-server.mjs';

export const DATA = packagePath('../shared/data');
const SUM = ' And what is 47 * 12?';
const PEOPLE_COUNT = 100;
const ENDED =
  /Not reviewed by a person|Held for compliance review|I could not answer this|I cannot take this|in a direct message/;
const PATIENCE_MS = 150_000;

/** A home folder with the regulators' library in it, which each part starts from a copy of. */
export async function prepare(cache, embeddings) {
  const [docs, home] = [join(cache, 'docs'), join(cache, `home-${embeddings}`)];
  const { HOME, XDG_CACHE_HOME } = process.env;
  const settings = { COUNTERSIGN_DOCS: docs, EMBEDDINGS: embeddings, HOME, XDG_CACHE_HOME };
  // The bot is given no proxy or certificates, so its model is fetched here.
  if (embeddings === 'local') await (await localEmbedder()).close();
  if (existsSync(home)) return { home, settings };
  if (!existsSync(docs)) cpSync(join(DATA, 'regulators'), docs, { recursive: true });
  mkdirSync(`${home}.part`, { recursive: true });
  for (const args of [['ingest'], ['screen', 'This trains the classifier.']]) {
    const { status, stderr } = await command({ ...settings, COUNTERSIGN_HOME: `${home}.part` }, args);
    if (status !== 0) throw new Error(stderr);
  }
  renameSync(`${home}.part`, home);
  return { home, settings };
}

/** Searches, reads the best page, does a sum, and answers with a quotation, a citation and the result. */
function threeSteps({ question, results, isAgent, claims }) {
  if (!isAgent) return passCheck(claims, (claim) => /[“"](.*)[”"]/.exec(claim)?.[1] ?? '');
  if (results.length === 0) return { tool: 'search_documents', input: { query: question.replace(SUM, '') } };
  const [, doc = 'none.pdf', page = 1] = /cite="\[(\S+) p\.(\d+)\]"/.exec(results[0]) ?? [];
  if (results.length === 1) return { tool: 'read_page', input: { doc, page: Number(page) } };
  if (results.length === 2) return { tool: 'calculate', input: { expression: '47 * 12' } };
  const words = /\n.*?\b((?:[a-z]+ ){5}[a-z]+)\b/s.exec(results[1])?.[1];
  return { text: `${words ? `The page says “${words}” [${doc} p.${page}].` : ''} 47 * 12 = 564.` };
}

/** A sandbox, a model and a listener (the bot, or bare Bolt), with people to ask it the regulators' questions. */
export async function openRig(prepared, { bare, channels = 4, modelMs = 0, rateLimits, settings, nodeFlags = [] }) {
  const home = mkdtempSync(join(tmpdir(), 'countersign-load-'));
  if (!bare) cpSync(prepared.home, home, { recursive: true });
  writeFileSync(join(home, 'policy.yaml'), 'limits:\n  questions_per_hour: 10000\n');
  const sandbox = await startSandbox({ rateLimits });
  const model = await modelServer((asked) => (modelMs ? sleep(modelMs, threeSteps(asked)) : threeSteps(asked)));
  const rooms = Array.from({ length: channels }, (_, n) =>
    sandbox.admin.addChannel({ name: `room-${n}`, members: [PEOPLE.bot] }),
  );
  const people = Array.from({ length: PEOPLE_COUNT }, (_, n) =>
    sandbox.as(sandbox.admin.addPerson({ name: `Asker ${n}` }, rooms)),
  );
  const env = {
    ...settingsFor(home, sandbox, model),
    ...prepared.settings,
    COUNTERSIGN_POLICY: join(home, 'policy.yaml'),
    AUDITORS: PEOPLE.auditor,
    ...settings,
  };
  const bot = spawnBot(env, [...nodeFlags, ...(bare ? [packagePath('bench/load/bare-bolt.mjs')] : [MAIN, 'start'])]);
  const ready = await bot.ready;
  if (!ready) throw new Error(`It did not start: ${bot.faults.join('\n')}`);
  if (ready.embeddings === 'none' && env.EMBEDDINGS !== 'none') throw new Error('It started without its embeddings.');

  const texts = readFileSync(join(DATA, 'regulators.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).question);
  const open = new Map();
  let asked = 0;
  sandbox.watch(({ message, text }) => {
    const [question, ending] = [open.get(message?.threadTs), ENDED.exec(text)?.[0]];
    if (question && ending) {
      open.delete(message.threadTs);
      Object.assign(question, { ms: performance.now() - question.askedAt, ending });
    }
  });

  const ask = ({ text = texts[asked % texts.length], asker = people[asked % people.length] } = {}) => {
    const question = {
      askedAt: performance.now(),
      message: asker.mention(text + SUM, { channel: rooms[asked++ % channels] }),
    };
    open.set(question.message.ts, question);
    return question;
  };
  const allEnded = () => sandbox.waitFor(() => open.size === 0, PATIENCE_MS);
  return {
    sandbox,
    model,
    home,
    people,
    ask,
    allEnded,
    /** Asks at a steady rate, however slowly they are answered, and waits for them all to end. */
    async askSteadily(perSecond, goOn) {
      const [questions, start, acks] = [[], performance.now(), sandbox.acks.length];
      while (goOn(questions.length)) {
        questions.push(ask());
        await sleep(start + (questions.length * 1000) / perSecond - performance.now());
      }
      await allEnded();
      return {
        questions,
        acks: sandbox.acks.slice(acks).map(({ ms }) => ms),
        seconds: (performance.now() - start) / 1000,
      };
    },
    usage: () => usageOf(bot.pid),
    async close() {
      await bot.end('SIGTERM');
      model.close();
      await sandbox.close();
      rmSync(home, { recursive: true });
      if (bot.faults.length > 0) throw new Error(`It logged faults: ${bot.faults.slice(0, 5).join('\n')}`);
    },
  };
}

/** CPU time and resident memory of a process and its children, from Linux's /proc. */
function usageOf(pid) {
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const stat = read('stat').split(') ')[1].split(' ');
  const own = {
    cpuMs: (Number(stat[11]) + Number(stat[12])) * 10,
    megabytes: /VmRSS:\s*(\d+)/.exec(read('status'))[1] / 1024,
  };
  const children = (read(`task/${pid}/children`).match(/\d+/g) ?? []).map(usageOf);
  return children.reduce(
    (sum, child) => ({ cpuMs: sum.cpuMs + child.cpuMs, megabytes: sum.megabytes + child.megabytes }),
    own,
  );
}

export function percentile(values, share) {
  return Math.round(values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * share) - 1)] * 10) / 10;
}
