import type { App } from '@slack/bolt';
import type { ModalView, WebClient } from '@slack/web-api';
import { z } from 'zod';
import type { Ballot } from '../../desk/actions.js';
import type { Desk } from '../../desk/desk.js';
import type { RemoteFile } from '../../domain/attachments.js';
import { FieldError, isStorageError, PlainError } from '../../domain/errors.js';
import type { SigningKey } from '../../ledger/key.js';
import type { Library } from '../../library/library.js';
import { failureOf } from '../client.js';
import { postDirectly, postEphemeral } from '../direct.js';
import { type Download, slackFile } from '../download.js';
import type { Homes } from '../homes.js';
import type { ActionName } from '../views/blocks.js';
import { type FormName, noticeModal } from '../views/forms.js';
import type { SlackLinks } from '../views/links.js';
import { clip } from '../views/text.js';

/** What the listeners work with. */
export interface ListenerDeps {
  app: App;
  client: WebClient;
  /** Its directory asks Slack afresh and in a hurry, as a decision needs. */
  desk: Desk;
  homes: Homes;
  botUser: string;
  library: Library;
  download: Download;
  key: SigningKey;
  links: SlackLinks;
  onError: (error: unknown) => void;
}

/** One use of the slash command. */
export interface Invocation {
  user: string;
  channel: string;
  /** The words after the subcommand, as they were typed. A person who is named reads as @ and their id. */
  rest: string;
}

export interface Click {
  user: string;
  /** The button's ids. The first is usually the case's. */
  ids: string[];
  /** Opens a modal, or replaces the one that the click came from. */
  show(view: ModalView): Promise<void>;
}

export interface Submission {
  user: string;
  ids: string[];
  /** Empty when the field is. */
  value(id: string): string;
  /** What was put in a file input. */
  files(id: string): RemoteFile[];
}

const clickBody = z.object({
  user: z.object({ id: z.string() }),
  trigger_id: z.string().default(''),
  channel: z.object({ id: z.string() }).nullish(),
  message: z.object({ thread_ts: z.string().optional() }).nullish(),
  view: z.object({ id: z.string(), type: z.string() }).nullish(),
  actions: z.tuple([z.object({ value: z.string().default('') })], z.unknown()),
});

const option = z.object({ value: z.string() });
const field = z.object({
  value: z.string().nullish(),
  selected_date: z.string().nullish(),
  selected_user: z.string().nullish(),
  selected_conversation: z.string().nullish(),
  selected_option: option.nullish(),
  selected_options: z.array(option).nullish(),
});
const fileField = z.object({ files: z.array(slackFile).catch([]) });

/** Handles a button. Text that the handler returns, or the reason that it was refused, goes to the clicker alone. */
export function onClick(deps: ListenerDeps, name: ActionName, handle: (click: Click) => Promise<unknown>): void {
  const { app, client } = deps;
  app.action(new RegExp(`^${name}(#\\d+)?$`), async ({ ack, body }) => {
    // If the acknowledgement is lost with the socket, the click still counts.
    void ack().catch(() => {});
    const { user, trigger_id, channel, message, view, actions } = clickBody.parse(body);
    const show = async (modal: ModalView): Promise<void> => {
      if (view?.type !== 'modal') return void (await client.views.open({ trigger_id, view: modal }));
      await client.views.update({ view_id: view.id, view: modal }).catch((error: unknown) => {
        // The person has closed it meanwhile.
        if (failureOf(error)?.cause !== 'not_found') throw error;
      });
    };
    const reply = await handle({ user: user.id, ids: actions[0].value.split(' '), show }).catch((error: unknown) =>
      explain(deps, error),
    );
    if (typeof reply !== 'string') return;
    const shown = channel
      ? postEphemeral(client, { channel: channel.id, thread: message?.thread_ts, user: user.id }, reply)
      : show(noticeModal(reply));
    await shown.catch(() => postDirectly(client, user.id, reply));
  });
}

function isModal(reply: unknown): reply is ModalView {
  return Object(reply).type === 'modal';
}

/**
 * Handles a modal's submit. Text or a modal that the handler returns takes its place. A refusal is shown in the modal,
 * which stays open, so nothing typed is lost.
 */
export function onSubmit(
  deps: ListenerDeps,
  name: FormName,
  handle: (submission: Submission) => Promise<unknown>,
): void {
  deps.app.view(name, async ({ ack, body, view }) => {
    const value = (id: string): string => {
      const { selected_option, selected_options, ...texts } = field.parse(view.state.values[id]?.[id] ?? {});
      return selected_option?.value ?? selected_options?.[0]?.value ?? Object.values(texts).find(Boolean) ?? '';
    };
    const files = (id: string): RemoteFile[] => fileField.parse(view.state.values[id]?.[id] ?? {}).files;
    let reply: unknown;
    try {
      reply = await handle({ user: body.user.id, ids: view.private_metadata.split(' '), value, files });
    } catch (error) {
      const fields = Object.keys(view.state.values);
      const atFault = fields.find((id) => error instanceof FieldError && error.field === id) ?? fields[0] ?? '';
      return ack({ response_action: 'errors', errors: { [atFault]: clip(explain(deps, error), 1000) } });
    }
    const next = typeof reply === 'string' ? noticeModal(reply) : isModal(reply) ? reply : null;
    await (next ? ack({ response_action: 'update', view: next }) : ack());
  });
}

/** Every click is answered, even one that fails. */
export function explain({ onError }: Pick<ListenerDeps, 'onError'>, error: unknown): string {
  if (error instanceof PlainError) return error.message;
  onError(error);
  if (isStorageError(error))
    return 'The record cannot be written just now, so nothing was changed. Please tell your operator.';
  return 'That did not work, and the fault has been logged. Please try again.';
}

/** The request that a button or form makes. Its ids are the case's, and then what a vote's card showed. */
export function requestOf({ user, ids: [caseId = '', textHash = '', facts] }: Click | Submission): Ballot {
  return { user, caseId, textHash, facts: Number(facts) || 0 };
}
