import type { KnownBlock, ModalView } from '@slack/web-api';
import { barred, closedCollections } from '../../cases/admission.js';
import { begin } from '../../desk/actions.js';
import { postCheckpoint } from '../../desk/checkpoints.js';
import { attempt, inRole } from '../../desk/desk.js';
import { takeExamples } from '../../desk/examples.js';
import { overviewFor } from '../../desk/overview.js';
import { PAUSE_MEANING, setPause } from '../../desk/pause.js';
import type { PauseMode } from '../../domain/events.js';
import { Refused } from '../../domain/refusal.js';
import { filterDocuments } from '../../library/catalogue/names.js';
import { examplesAsYaml } from '../../policy/examples.js';
import { postDirectly } from '../direct.js';
import { sendFile } from '../files.js';
import { exportForm, retractForm } from '../views/forms.js';
import { documentList, questionList, queueList, ROWS } from '../views/home.js';
import { toMessages } from '../views/messages.js';
import { helpView } from '../views/notices.js';
import { line, rich } from '../views/rich.js';
import { clip, notification, unescaped } from '../views/text.js';
import { openPublishForm } from './library.js';
import { explain, type ListenerDeps } from './routes.js';

interface Invocation {
  user: string;
  channel: string;
  /** The words after the subcommand. */
  rest: string;
}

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
    const [name = '', ...rest] = unescaped(command.text).trim().split(/\s+/);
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
  return [...rich(line(state)), ...questionList(desk.cases.askedBy(user, ROWS), links)];
}

function docs({ desk, library }: ListenerDeps, { user, channel, rest }: Invocation): Promise<Reply> {
  return attempt(desk, { user }, 'docs', (member) => {
    const bar = barred(desk.policy, member, null);
    if (bar) throw new Refused('barred', bar.message);
    const documents = library.shelf(closedCollections(desk.policy, channel)).documents();
    return documentList(filterDocuments(documents, rest));
  });
}

function queue({ desk, links }: ListenerDeps, { user }: Invocation): Promise<Reply> {
  return inRole(desk, { user, role: 'approver' }, 'queue', async () => {
    const overview = await overviewFor(desk, user);
    return overview ? queueList(overview, links, desk.cases.ledger.clock()) : [];
  });
}

function pauseTo(mode: PauseMode): Subcommand {
  return async ({ desk }, { user, rest }) => {
    await setPause(desk, user, mode, rest);
    return PAUSE_MEANING[mode];
  };
}

async function retraction({ desk }: ListenerDeps, { user, rest }: Invocation): Promise<Reply> {
  const reference = /^(?:case )?([0-9a-f-]{8,36})$/.exec(rest.toLowerCase())?.[1];
  if (!reference) return 'Give the case’s reference, which stands under the answer: /countersign retract 1a2b3c4d';
  const matches = desk.cases.withReference(reference);
  if (matches.length > 1) return 'Two cases begin with that reference. Give the whole id, from the audit record.';
  return retractForm(await begin(desk, { user, caseId: matches[0]?.id ?? reference }, 'retract'));
}

function checkpoint({ desk, key }: ListenerDeps, { user }: Invocation): Promise<Reply> {
  return inRole(desk, { user, role: 'approver or auditor' }, 'checkpoint', (person) => {
    postCheckpoint(desk, key, person);
    return 'The ledger is signed. The checkpoint is on its way to the compliance channel.';
  });
}

async function examples(deps: ListenerDeps, { user }: Invocation): Promise<Reply> {
  const { desk, client, onError } = deps;
  const content = Buffer.from(examplesAsYaml(await takeExamples(desk, user)));
  const comment = 'Officers’ marks, to paste into the policy file.';
  sendFile(client, user, { name: 'policy-examples.yml', content, comment })
    .catch((error: unknown) => postDirectly(client, user, `I could not send the examples. ${explain(deps, error)}`))
    .catch(onError);
  return 'I am sending the examples to you in a direct message.';
}
