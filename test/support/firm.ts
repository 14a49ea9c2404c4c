import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CaseStore } from '../../src/cases/store.js';
import { Bot, type StandIns } from '../../src/cli/bot/bot.js';
import { packagePath } from '../../src/domain/package-path.js';
import { openLedger } from '../../src/ledger/open.js';
import {
  type Actor,
  buttonsOf,
  type Message,
  plainTextOf,
  type SandboxOptions,
  startSandbox,
  type View,
} from '../../src/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../src/sandbox/workspace-seed.js';
import { countersign } from './cli.js';
import { scratch } from './files.js';

export { buttonsOf, CHANNELS, PEOPLE, plainTextOf };

export const ROUTINE = 'Who is responsible for the output of AI tools?';
export const HIGH_STAKES =
  'A bank has total capital of 1,350 and risk-weighted assets of 10,000. What is its capital adequacy ratio, and does it meet a 9% minimum?';

const PACE = {
  settle: 50,
  click: 30_000,
  progress: 0,
  catchUp: 200,
  tick: 50,
  grace: 200,
};

export interface FirmOptions extends Pick<StandIns, 'models' | 'random'> {
  /** The policy file's YAML. */
  policy?: string;
  settings?: Record<string, string>;
  sandbox?: SandboxOptions;
  /** How long Slack's word on people and channels is taken. */
  freshMs?: number;
  /** False leaves the bot for the test to `start`. */
  started?: boolean;
}

let template: Promise<string> | undefined;

/** A home folder with the sample library read and the screen trained, made once for each worker. */
function indexedHome() {
  template ??= (async () => {
    const settings = { COUNTERSIGN_HOME: scratch(), COUNTERSIGN_DOCS: packagePath('data') };
    for (const args of [['ingest'], ['screen', 'Hello']]) expect((await countersign(args, settings)).status).toBe(0);
    return settings.COUNTERSIGN_HOME;
  })();
  return template;
}

/** The real bot, on real SQLite, in a sandbox of its own. It stops when the test ends. */
export async function openFirm(initial: FirmOptions = {}) {
  const home = scratch();
  if (!initial.settings?.COUNTERSIGN_DOCS) cpSync(await indexedHome(), home, { recursive: true });
  const slack = await startSandbox({ triggerMs: 60_000, ackMs: 60_000, ...initial.sandbox });
  const logs: any[] = [];
  const write = (level: string) => (fields: object, message: string) => void logs.push({ level, message, ...fields });
  let options = initial;
  let bot: Bot | undefined;
  let aheadMs = 0;
  const clock = () => new Date(Date.now() + aheadMs);
  // A second connection, as another command would open.
  let ledger = openLedger(home, clock);
  let cases = new CaseStore(ledger);

  const settings = () => {
    const policy = join(home, 'policy.yaml');
    if (options.policy) writeFileSync(policy, options.policy);
    return {
      COUNTERSIGN_HOME: home,
      COUNTERSIGN_DOCS: packagePath('data'),
      ...(options.policy && { COUNTERSIGN_POLICY: policy }),
      EMBEDDINGS: 'none',
      SCREEN_MODEL: 'off',
      PORT: '0',
      COMPLIANCE_CHANNEL: CHANNELS.compliance,
      APPROVERS: `${PEOPLE.officer},${PEOPLE.secondOfficer}`,
      AUDITORS: PEOPLE.auditor,
      ...options.settings,
    };
  };
  const stop = async () => bot?.stop();
  const start = async (changes: FirmOptions = {}) => {
    await stop();
    options = { ...options, ...changes };
    const { models, random = () => 1, freshMs = 0 } = options;
    const log = { info: write('info'), warn: write('warn'), error: write('error') };
    bot = new Bot(settings(), {
      clock,
      models,
      random,
      log,
      pace: { ...PACE, freshness: { ordinary: freshMs, guarded: freshMs } },
    });
    await bot.start({ mode: 'socket', apiUrl: slack.apiUrl, botToken: slack.botToken, appToken: slack.appToken });
  };
  onTestFinished(async ({ task }) => {
    // Most failures are a wait that never ends, which says nothing by itself.
    if (task.result?.state === 'fail') {
      const shown = slack.shown().map(({ where, text }) => `${where}: ${text.replaceAll('\n', ' ').slice(0, 400)}`);
      const faults = logs.filter(({ level }) => level === 'error').map((log) => JSON.stringify(log));
      console.error(['The last that Slack showed, and any faults:', ...shown.slice(-8), ...faults].join('\n'));
    }
    await stop();
    await slack.close();
    ledger.close();
  });
  if (initial.started !== false) await start();

  const [employee, colleague, officer, secondOfficer, auditor] = (
    ['employee', 'colleague', 'officer', 'secondOfficer', 'auditor'] as const
  ).map((role) => slack.as(PEOPLE[role]));
  const matches = (message: Message, pattern: string | RegExp) =>
    message.user === PEOPLE.bot &&
    (typeof pattern === 'string' ? plainTextOf(message).includes(pattern) : pattern.test(plainTextOf(message)));
  const caseOf = (question: Message) => slack.waitFor(() => cases.forMessage(question.channel, question.ts));

  const firm = {
    slack,
    home,
    get ledger() {
      return ledger;
    },
    get cases() {
      return cases;
    },
    /** Stops the bot and lets go of the ledger, while `work` replaces it. */
    async whileClosed<T>(work: () => T) {
      await stop();
      ledger.close();
      const result = await work();
      ledger = openLedger(home, clock);
      cases = new CaseStore(ledger);
      return result;
    },
    logs,
    employee,
    colleague,
    officer,
    secondOfficer,
    auditor,
    settings,
    /** Starts the bot, or restarts it, on the same home folder. */
    start,
    stop,
    bot: () => bot!,
    /** Moves the bot's clock forward. */
    advance: (ms: number) => {
      aheadMs += ms;
    },
    caseOf,
    /** The first of the bot's messages in this list that says so, once there is one. */
    find: (messages: () => Message[], pattern: string | RegExp) =>
      slack.waitFor(() => messages().find((message) => matches(message, pattern))),
    /** The bot's reply in the question's thread that says so, once there is one. */
    reply: (question: Message, pattern: string | RegExp) =>
      slack.waitFor(() =>
        slack
          .as(question.user)
          .thread(question)
          .find((message) => matches(message, pattern)),
      ),
    /** The question's card, once it says so. For a card in parts, the pattern picks the part. */
    async card(question: Message, pattern: string | RegExp = /Needs one approval|of \d approvals/) {
      const reference = `Case ${(await caseOf(question)).id.slice(0, 8)}`;
      return slack.waitFor(() =>
        officer
          .channel(CHANNELS.compliance)
          .find((message) => matches(message, pattern) && ownReference(plainTextOf(message)) === reference),
      );
    },
    /** Waits until the bot has heard everything, has nothing running and has delivered all that it can. */
    quiet: () =>
      slack.waitFor(
        () =>
          slack.unacknowledged === 0 &&
          cases.inState('queued').length + cases.inState('running').length + cases.outbox.waiting().length === 0,
      ),
    /** Asks a high-stakes question and waits for its card. A repeat is asked in a thread, so that it gets its own. */
    async hold(text = HIGH_STAKES, asker = employee) {
      const isRepeat = cases.waitingWithQuestion(text).length > 0;
      const question = asker.mention(text, isRepeat ? { thread: asker.say('Hello') } : {});
      return { question, card: await firm.card(question) };
    },
    /** Asks a routine question and waits for its answer. */
    async answered(text = ROUTINE, asker = employee) {
      const question = asker.mention(text);
      return { question, answer: await firm.reply(question, 'Not reviewed by a person') };
    },
    /** Clicks a button that opens a modal, and waits for it. */
    async open(person: Actor, surface: Message | View, label: string) {
      const before = person.modal();
      await person.click(surface, label);
      return slack.waitFor(() => (person.modal() === before ? undefined : person.modal()));
    },
    /** Opens a form, fills it in and submits it. Gives the errors that it shows. */
    async fill(person: Actor, surface: Message | View, label: string, values: Record<string, string>) {
      return person.submit(values, await firm.open(person, surface, label));
    },
    /** Edits a card's draft, reads the preview, and approves it. Gives the preview. */
    async edit(person: Actor, card: Message, values: Record<string, string>) {
      expect(await firm.fill(person, card, 'Edit', values)).toEqual({});
      const preview = plainTextOf(person.modal()!);
      expect(await person.submit()).toEqual({});
      return preview;
    },

    /** Something that the bot showed to this person alone. */
    told: (person: Actor, pattern: string | RegExp) =>
      firm.find(() => [...person.ephemerals(), ...person.dms()], pattern),
    /** A message in the compliance channel. */
    inCompliance: (pattern: string | RegExp) => firm.find(() => officer.channel(CHANNELS.compliance), pattern),
    /** The recorded events of one type. */
    events: (type: Parameters<typeof ledger.latest>[0]): any[] => ledger.eventsAfter(0, [type]),
    /** Nothing broke one of Slack's limits, and the bot logged no fault. */
    expectNoFaults() {
      expect(slack.refusals()).toEqual([]);
      expect(logs.filter(({ level }) => level === 'error')).toEqual([]);
    },
  };
  return firm;
}

export type Firm = Awaited<ReturnType<typeof openFirm>>;

/** A card names its own case before any precedent. */
const ownReference = (text: string) => /Case [0-9a-f]{8}/.exec(text)?.[0];
