import type { Button, KnownBlock, PlainTextElement } from '@slack/web-api';
import { cut, escaped, inert } from './text.js';

/** mrkdwn that code wrote. The only way to make it from other text is `md`, which escapes that text. */
export class Markup {
  constructor(readonly source: string) {}
}

export function md(strings: TemplateStringsArray, ...values: (Markup | string | number)[]): Markup {
  const safe = values.map((value) => (value instanceof Markup ? value.source : escaped(String(value))));
  return new Markup(String.raw({ raw: strings }, ...safe));
}

export function joined(pieces: readonly (Markup | null | undefined | false)[], separator = '  ·  '): Markup {
  return new Markup(pieces.flatMap((piece) => (piece ? piece.source : [])).join(separator));
}

/** Shown in each reader's own time zone. */
export function when(iso: string): Markup {
  const fallback = `${iso.slice(0, 16).replace('T', ' ')} UTC`;
  return new Markup(`<!date^${Math.floor(Date.parse(iso) / 1000)}^{date_short_pretty} at {time}|${fallback}>`);
}

/** Notifies a user or a user group. The id comes from Slack or the policy, never from a message. */
export function mention(id: string): Markup {
  return id.startsWith('S') ? md`<!subteam^${id}>` : md`<@${id}>`;
}

/** A link to one of the workspace's own messages. */
export function link(url: string | null, label: string): Markup | null {
  return url ? md`<${new Markup(url.replaceAll('&', '&amp;'))}|${label}>` : null;
}

export function plain(text: string): PlainTextElement {
  return { type: 'plain_text', text: inert(text), emoji: false };
}

export const DIVIDER: KnownBlock = { type: 'divider' };

export function header(text: string): KnownBlock {
  return { type: 'header', text: plain(text.slice(0, 120)) };
}

export function section({ source }: Markup, accessory?: Button): KnownBlock {
  return { type: 'section', text: { type: 'mrkdwn', text: source, verbatim: true }, ...(accessory && { accessory }) };
}

export function context({ source }: Markup): KnownBlock {
  return { type: 'context', elements: [{ type: 'mrkdwn', text: source, verbatim: true }] };
}

/** Small print of any length, shown letter for letter. */
export function smallPrint(text: string): KnownBlock[] {
  return cut(inert(text), 2000).map((piece) => ({ type: 'context', elements: [plain(piece)] }));
}

export type ActionName =
  | 'approve'
  | 'edit'
  | 'reject'
  | 'ask_back'
  | 'reply'
  | 'needless'
  | 'unmark'
  | 'note'
  | 'withdraw'
  | 'resubmit'
  | 'source'
  | 'picture'
  | 'helpful'
  | 'report'
  | 'retract'
  | 'verdict'
  | 'recall'
  | 'link'
  | 'removal'
  | 'pause'
  | 'file'
  | 'claim'
  | 'hand_on'
  | 'away'
  | 'queue'
  | 'standing'
  | 'standing_vote'
  | 'show_standing'
  | 'use_standing'
  | 'retire'
  | 'erasure'
  | 'lift';

/** `ids` are all that a button carries: never text, and nothing that is trusted without a check. */
export function button(label: string, action: ActionName, ids: (string | number)[], style?: Button['style']): Button {
  return { type: 'button', text: plain(label), action_id: action, value: ids.join(' '), ...(style && { style }) };
}

export function actions(...buttons: (Button | false)[]): KnownBlock[] {
  const shown = buttons.filter((element) => element !== false);
  // Slack wants the ids within a block to differ, so an action that repeats is numbered.
  const elements = shown.map((element, index) =>
    shown.findIndex(({ action_id }) => action_id === element.action_id) === index
      ? element
      : { ...element, action_id: `${element.action_id}#${index}` },
  );
  return elements.length > 0 ? [{ type: 'actions', elements }] : [];
}
