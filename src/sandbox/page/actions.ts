import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { PlainError } from '../../domain/errors.js';
import { packagePath } from '../../domain/package-path.js';
import { Actor } from '../driver/actor.js';
import { readArguments } from '../rules/arguments.js';
import type { Services } from '../services.js';
import { controlsOf, type Message, type View } from '../workspace/content.js';
import type { Workspace } from '../workspace/workspace.js';
import { SAMPLE_ATTACHMENT } from '../workspace-seed.js';
import { ROLES } from './screen.js';

const ref = z.object({ channel: z.string(), ts: z.string() });
const file = z
  .object({ name: z.string().min(1).max(255), base64: z.base64() })
  .transform(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') }));
const entry = z.union([z.string(), z.array(z.string()), z.array(file), z.null()]);
const entries = z.record(z.string(), entry).default({});

const sayAction = z.object({
  type: z.literal('say'),
  channel: z.string(),
  thread: z.string().optional(),
  text: z.string(),
  files: z.array(file).default([]),
  suggested: z.boolean().default(false),
});
const useAction = z.object({
  type: z.literal('use'),
  /** A message, or a view's id. */
  surface: z.union([ref, z.string()]),
  blockId: z.string(),
  actionId: z.string(),
  value: z.string().optional(),
  entry: entry.optional(),
  entries,
});
const requestSchema = z.object({
  person: z.enum(ROLES),
  action: z.discriminatedUnion('type', [
    sayAction,
    useAction,
    z.object({ type: z.literal('edit'), message: ref, text: z.string() }),
    z.object({ type: z.literal('remove'), message: ref }),
    z.object({ type: z.literal('shortcut'), message: ref }),
    z.object({ type: z.literal('command'), channel: z.string(), text: z.string() }),
    z.object({ type: z.literal('openHome') }),
    z.object({ type: z.literal('closeModal') }),
    z.object({ type: z.literal('submit'), view: z.string(), entries }),
  ]),
});

/** Does what a person did on the page. Gives a modal's errors, by block id. */
export async function perform(services: Services, request: unknown): Promise<Record<string, string>> {
  const { person, action } = readArguments(requestSchema, request);
  const actor = new Actor(person, services);
  switch (action.type) {
    case 'submit':
      return services.interactions.submit(person, ownView(actor, action.view), action.entries);
    case 'say':
      say(actor, action);
      break;
    case 'use':
      await use(services, actor, action);
      break;
    case 'edit':
      actor.edit(action.message, action.text);
      break;
    case 'remove':
      actor.remove(action.message);
      break;
    case 'shortcut':
      await actor.shortcut(visibleMessage(services.installation.workspace, person, action.message));
      break;
    case 'command':
      await actor.command(action.text, action.channel);
      break;
    case 'openHome':
      actor.openHome();
      break;
    case 'closeModal':
      await actor.closeModal();
      break;
  }
  return {};
}

function say(actor: Actor, { channel, thread, text, files, suggested }: z.infer<typeof sayAction>): void {
  if (suggested && text.includes(SAMPLE_ATTACHMENT)) {
    files.push({
      name: SAMPLE_ATTACHMENT,
      bytes: readFileSync(packagePath(`src/sandbox/assets/${SAMPLE_ATTACHMENT}`)),
    });
  }
  actor.say(text, {
    channel,
    thread: thread ? { channel, ts: thread } : undefined,
    files,
  });
}

async function use(services: Services, actor: Actor, action: z.infer<typeof useAction>): Promise<void> {
  const surface =
    typeof action.surface === 'string'
      ? ownView(actor, action.surface)
      : visibleMessage(services.installation.workspace, actor.id, action.surface);
  // The value must be the one that was on screen, or a click could approve a text that the person never saw.
  const matches = (surface.blocks ?? [])
    .flatMap((block) => controlsOf(block).map((control) => ({ block, control })))
    .filter(({ control }) => control.action_id === action.actionId && control.value === action.value);
  const match = matches.find(({ block }) => block.block_id === action.blockId) ?? matches[0];
  if (!match) throw new PlainError('That has just changed. Please look again.');
  await services.interactions.use(actor.id, surface, { ...match, entry: action.entry, entries: action.entries });
}

function ownView(actor: Actor, id: string): View {
  const view = [actor.modal(), actor.home()].find((each) => each?.id === id);
  if (!view) throw new PlainError('That view is no longer open.');
  return view;
}

function visibleMessage(workspace: Workspace, person: string, wanted: z.infer<typeof ref>): Message {
  const message = workspace.message(wanted);
  const canRead = workspace.directory.canRead(person, workspace.directory.channel(message.channel));
  if (!canRead || (message.visibleTo ?? person) !== person) throw new PlainError('You cannot see that message.');
  return message;
}
