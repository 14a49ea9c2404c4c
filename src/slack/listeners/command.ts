import type { KnownBlock, ModalView } from '@slack/web-api';
import { parseDay } from '../../audit/filter.js';
import { localTimeIn } from '../../audit/local-time.js';
import { authoritiesInWords, dayToExamine, whoCouldApprove } from '../../audit/who.js';
import { barred, closedCollections } from '../../cases/admission.js';
import { casesOnCard } from '../../cases/cards.js';
import { begin } from '../../desk/actions.js';
import { markAway } from '../../desk/assignment.js';
import { postCheckpoint } from '../../desk/checkpoints.js';
import type { Desk } from '../../desk/desk.js';
import { attempt, findRemit, inRole, resolveReference } from '../../desk/desk.js';
import { takeExamples } from '../../desk/examples.js';
import type { QueueFilter } from '../../desk/overview.js';
import { queueFor, ROWS } from '../../desk/overview.js';
import { PAUSE_MEANING, setPause } from '../../desk/pause.js';
import { PlainError } from '../../domain/errors.js';
import type { PauseMode } from '../../domain/events.js';
import { Refused } from '../../domain/refusal.js';
import { filterDocuments } from '../../library/catalogue/names.js';
import { examplesAsYaml } from '../../policy/examples.js';
import { dayAtFirm } from '../../policy/working-hours.js';
import { postDirectly } from '../direct.js';
import { sendFile } from '../files.js';
import { typedText } from '../message.js';
import { smallPrint } from '../views/blocks.js';
import { exportForm, retractForm } from '../views/forms.js';
import { documentList, questionList, queueList } from '../views/home.js';
import { toMessages } from '../views/messages.js';
import { helpView } from '../views/notices.js';
import { line, rich } from '../views/rich.js';
import { clip, notification } from '../views/text.js';
import { eraseCommand, keepCommand } from './erasure.js';
import { openPublishForm } from './library.js';
import type { Invocation } from './routes.js';
import { explain, type ListenerDeps } from './routes.js';
import { standingCommand } from './standing.js';

/** Words or blocks for the caller alone, or a form to open. */
type Reply = string | KnownBlock[] | ModalView;
type Subcommand = (deps: ListenerDeps, invocation: Invocation) => Promise<Reply>;

const SUBCOMMANDS = new Map<string, Subcommand>([
  ['status', status],
  ['docs', docs],
  ['queue', queue],
  ['hold', pauseTo('hold_all')],
  ['pause', pauseTo('answer_nothing')],
  ['resume', pauseTo('off')],
  ['retract', retraction],
  ['away', awayCommand(true)],
  ['back', awayCommand(false)],
  ['standing', standingCommand],
  ['erase', eraseCommand],
  ['keep', keepCommand],
  ['who', who],
  ['checkpoint', checkpoint],
  ['examples', examples],
  ['publish', ({ desk }, { user, channel }) => openPublishForm(desk, user, channel)],
  [
    'export',
    ({ desk }, { user }) =>
      inRole(desk, { user, role: 'auditor' }, 'export', () => exportForm(desk.policy.firm.timeZone)),
  ],
]);

export function listenToCommand(deps: ListenerDeps): void {
  deps.app.command('/countersign', async ({ ack, command }) => {
    const [name = '', ...rest] = typedText(command.text.replace(/<@(\w+)\|[^>]*>/g, '<@$1>'), '').split(/\s+/);
    const subcommand = SUBCOMMANDS.get(name.toLowerCase()) ?? help(name);
    let blocks: KnownBlock[];
    try {
      const reply = await subcommand(deps, {
        user: command.user_id,
        channel: command.channel_id,
        rest: rest.join(' '),
      });
      if (typeof reply !== 'string' && !Array.isArray(reply)) {
        await deps.client.views.open({ trigger_id: command.trigger_id, view: reply });
        return ack();
      }
      blocks = typeof reply === 'string' ? rich(line(reply)) : reply;
    } catch (error) {
      blocks = rich(line(explain(deps, error)));
    }
    const [message] = toMessages(blocks, '');
    await ack({ response_type: 'ephemeral', blocks: message?.blocks, text: notification(message?.text ?? '') });
  });
}

function help(name: string): Subcommand {
  const unknown = name && name.toLowerCase() !== 'help' ? rich(line(`There is no command “${clip(name, 40)}”.`)) : [];
  return async () => [...unknown, ...helpView()];
}

async function status({ desk, links }: ListenerDeps, { user }: Invocation): Promise<Reply> {
  const state = desk.pause.stopped() ?? PAUSE_MEANING[desk.pause.mode()];
  return [...rich(line(state)), ...questionList(desk.cases.listedFor(user, ROWS), links)];
}

function docs({ desk, library }: ListenerDeps, { user, channel, rest }: Invocation): Promise<Reply> {
  return attempt(desk, { user }, 'docs', (member) => {
    const bar = barred(desk.policy, member, null);
    if (bar) throw new Refused('barred', bar.message);
    const documents = library.shelf(closedCollections(desk.policy, channel)).documents();
    return documentList(filterDocuments(documents, rest));
  });
}

function queue({ desk, links }: ListenerDeps, { user, rest }: Invocation): Promise<Reply> {
  return inRole(desk, { user, role: 'approver' }, 'queue', async () => {
    const list = queueFor(desk, user, (await findRemit(desk, user)) ?? (() => false), parseQueueFilter(desk, rest));
    const words = rest.replace(/\s*\bpage \d+/i, '').trim();
    const next = `For more: /countersign queue ${words && `${words} `}page ${list.filter.page + 1}`;
    return [
      ...queueList(list, links, desk.cases.ledger.clock()),
      ...(list.filter.page < list.pages ? smallPrint(next) : []),
    ];
  });
}

function parseQueueFilter({ policy }: Desk, typed: string): QueueFilter {
  let rest = ` ${typed.toLowerCase()} `;
  const take = (pattern: RegExp): string[] => {
    const match = pattern.exec(rest) ?? [];
    rest = rest.replace(pattern, ' ');
    return [...match];
  };
  const tier = policy.tiers.map(({ name }) => name).find((name) => rest.includes(` ${name.toLowerCase()} `)) ?? null;
  if (tier) rest = rest.replace(` ${tier.toLowerCase()} `, ' ');
  const [, amount = 0, unit] = take(/ (?:over |older than )?(\d{1,4}) ?(h|d)(?:ours?|ays?)? /);
  const filter = {
    tier,
    olderThanHours: Number(amount) * (unit === 'd' ? 24 : 1),
    mine: take(/ mine /).length > 0,
    replied: take(/ replied /).length > 0,
    page: Math.max(1, Number(take(/ (?:page )?(\d{1,6}) /)[1] ?? 1)),
  };
  if (rest.replace('tier', '').trim() === '') return filter;
  const tiers = policy.tiers.map(({ name }) => name).join(', ');
  throw new PlainError(
    `“${clip(rest.trim(), 40)}” is no filter. Use mine, replied, an age such as 4h or 2d, page 2, or a tier: ${tiers}.`,
  );
}

function awayCommand(away: boolean): Subcommand {
  return async ({ desk, homes }, { user, rest }) => {
    const named = /^@?([UW][A-Z0-9_]{6,})$/.exec(rest)?.[1];
    if (rest && !named)
      return `Pick the person from Slack’s list, or give their member id. For yourself: /countersign ${away ? 'away' : 'back'}`;
    return markAway(desk, user, named ?? user, away).finally(() => homes.outdateDesk());
  };
}

function pauseTo(wanted: PauseMode): Subcommand {
  return async ({ desk, homes }, { user, rest }) => {
    const mode = await setPause(desk, user, wanted, rest);
    homes.outdateDesk();
    return mode === wanted
      ? PAUSE_MEANING[mode]
      : `${PAUSE_MEANING[mode]} That came before the pause. Resume again to end it too.`;
  };
}

async function retraction({ desk }: ListenerDeps, { user, rest }: Invocation): Promise<Reply> {
  const reference = /^(?:case )?([0-9a-f-]{8,36})$/.exec(rest.toLowerCase())?.[1];
  if (!reference) return 'Give the case’s reference, which stands under the answer: /countersign retract 1a2b3c4d';
  const c = await begin(desk, { user, caseId: resolveReference(desk, reference) }, 'retract');
  return retractForm(c, casesOnCard(desk.cases, c).filter(({ state }) => state === 'released').length);
}

function who({ desk }: ListenerDeps, { user, rest }: Invocation): Promise<Reply> {
  return inRole(desk, { user, role: 'approver or auditor' }, 'who', () => {
    const { ledger } = desk.cases;
    const { firm } = desk.policy;
    const day = parseDay('on', rest.replace(/^(--)?on /i, '') || undefined) ?? dayAtFirm(ledger.clock(), firm);
    const spans = whoCouldApprove(ledger, dayToExamine(day, firm.timeZone, ledger.clock()));
    return authoritiesInWords(day, spans, localTimeIn(firm.timeZone));
  });
}

function checkpoint({ desk, key }: ListenerDeps, { user }: Invocation): Promise<Reply> {
  return inRole(desk, { user, role: 'approver or auditor' }, 'checkpoint', (person) => {
    postCheckpoint(desk, key, person);
    return 'The ledger is signed. The checkpoint is on its way to the compliance channel, and to you in a direct message.';
  });
}

async function examples(deps: ListenerDeps, { user }: Invocation): Promise<Reply> {
  const { desk, client, onError } = deps;
  const { caseIds, ...marks } = await takeExamples(desk, user);
  const content = Buffer.from(examplesAsYaml(marks));
  const comment = 'Officers’ marks, to paste into the policy file.';
  sendFile(deps, user, { name: 'policy-examples.yml', content, comment, caseIds })
    .catch((error: unknown) => postDirectly(client, user, `I could not send the examples. ${explain(deps, error)}`))
    .catch(onError);
  return 'I am sending the examples to you in a direct message.';
}
