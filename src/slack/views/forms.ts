import type { InputBlock, KnownBlock, ModalView } from '@slack/web-api';
import { type Case, CLOSED_STATES, draftOf, holdOf, shortId } from '../../cases/case.js';
import { plain, smallPrint } from './blocks.js';
import { line, quote, rich } from './rich.js';
import { clip, cut } from './text.js';

export type FormName =
  | 'reject'
  | 'edit'
  | 'ask_back'
  | 'reply'
  | 'report'
  | 'retract'
  | 'export'
  | 'publish'
  | 'keep'
  | 'standing'
  | 'hand_on'
  | 'shortcut';

/** An input holds 3,000 characters, so this leaves the officer room to add to each part. */
const EDIT_PART = 2200;

interface Form {
  name: FormName;
  title: string;
  submit: string;
  ids: string[];
  blocks: KnownBlock[];
}

export function form({ name, title, submit, ids, blocks }: Form): ModalView {
  const buttons = { submit: plain(submit), close: plain('Cancel') };
  return { type: 'modal', callback_id: name, title: plain(title), ...buttons, private_metadata: ids.join(' '), blocks };
}

export function input(id: string, label: string, element: InputBlock['element'], optional = true): InputBlock {
  return { type: 'input', block_id: id, label: plain(label), optional, element: { ...element, action_id: id } };
}

export function textInput(
  id: string,
  label: string,
  options: { hint?: string; optional?: boolean; initial?: string } = {},
): InputBlock {
  const { hint, optional = false, initial } = options;
  const element = { type: 'plain_text_input', multiline: true, ...(initial && { initial_value: initial }) } as const;
  return { ...input(id, label, element, optional), ...(hint && { hint: plain(hint) }) };
}

function asked(c: Case): KnownBlock[] {
  return rich(line(`${c.asker.name} asked:`), quote(clip(c.question, 1000)));
}

export function rejectForm(c: Case, askerReadsCard: boolean): ModalView {
  const hints = askerReadsCard
    ? {
        reason: 'The asker sees this. They can read this channel, so they may have seen the draft too.',
        note: 'It stays off the card, which the asker can read. The other approvers can open it, and auditors see it.',
      }
    : {
        reason: 'The asker sees this, and not the draft.',
        note: 'Everyone in the compliance channel sees this on the card, and auditors see it. The asker does not.',
      };
  const blocks = [
    ...asked(c),
    textInput('reason', 'Reason', { hint: hints.reason }),
    textInput('note', 'Internal note', { hint: hints.note, optional: true }),
  ];
  return form({ name: 'reject', title: 'Reject the draft', submit: 'Reject', ids: seenOn(c), blocks });
}

function seenOn(c: Case): string[] {
  return [c.id, draftOf(c).hash, String(holdOf(c).facts)];
}

/** What the inputs for a text begin with. */
export function partsOf(text: string): string[] {
  return cut(text, EDIT_PART);
}

export function answerInputs(parts: readonly string[]): InputBlock[] {
  const several = parts.length > 1;
  return parts.map((part, index) =>
    textInput(`text${index}`, several ? `Answer, part ${index + 1} of ${parts.length}` : 'Answer', {
      initial: part.trim(),
      optional: several,
    }),
  );
}

/** The form comes back with a preview of what was typed, and only a text that has been previewed is approved. */
export function editForm(
  c: Case,
  parts = partsOf(draftOf(c).text),
  preview?: { blocks: KnownBlock[]; hash: string },
): ModalView {
  const then =
    holdOf(c).quorum > 1 ? 'Earlier approvals lapse, and yours counts for the new text.' : 'Your approval releases it.';
  const note = smallPrint(
    `${preview ? '' : 'You see a preview first. '}${then} The answer will say that compliance edited it, and both texts stay on the record. Cite as [document p.3].`,
  );
  return form({
    name: 'edit',
    title: 'Edit and approve',
    submit: preview ? 'Approve this text' : 'Preview',
    ids: [...seenOn(c), preview?.hash ?? ''],
    blocks: [...asked(c), ...(preview?.blocks ?? []), ...answerInputs(parts), ...note],
  });
}

/** What was typed in each of the inputs that began with this text. */
export function typedParts(text: string, value: (id: string) => string): string[] {
  return partsOf(text).map((_, index) => value(`text${index}`));
}

/** Joins those inputs with the white space that stood between them, which Slack does not keep. */
export function editedText(draft: string, value: (id: string) => string): string {
  return partsOf(draft)
    .map((part, index) => {
      const typed = value(`text${index}`).trim();
      const [before, after] = [part.length - part.trimStart().length, part.trimEnd().length];
      return typed === part.trim() ? part : typed && `${part.slice(0, before)}${typed}${part.slice(after)}`;
    })
    .join('');
}

/** `waiting` are the cases on the card. */
export function askBackForm(c: Case, waiting: readonly Case[]): ModalView {
  const hint = 'The asker sees this, so do not quote the draft. Their reply appears on the card.';
  const options = waiting.map(({ id, asker }) => ({
    text: plain(`${clip(asker.name, 50)} (${shortId({ id })})`),
    value: id,
  }));
  const whom = {
    ...input(
      'whom',
      'Whom to ask',
      { type: 'static_select', options, ...(options[0] && { initial_option: options[0] }) },
      false,
    ),
    hint: plain('Their case moves to a card of its own, since their reply may change the answer.'),
  };
  const blocks = [...asked(c), textInput('question', 'Your question', { hint }), ...(waiting.length > 1 ? [whom] : [])];
  return form({ name: 'ask_back', title: 'Ask back', submit: 'Send', ids: [c.id], blocks });
}

export function handOnForm(c: Case): ModalView {
  const officer = {
    ...input('officer', 'Officer', { type: 'users_select' }),
    hint: plain('Leave it empty to give the case back to the queue.'),
  };
  return form({ name: 'hand_on', title: 'Hand on', submit: 'Hand on', ids: [c.id], blocks: [...asked(c), officer] });
}

export function keepForm(timeZone: string): ModalView {
  const blocks = [
    ...smallPrint(
      `Choose a person or a period. Dates are inclusive, in ${timeZone} time. For one case, use /countersign keep CASE REASON.`,
    ),
    input('user', 'Person', { type: 'users_select' }),
    input('from', 'From', { type: 'datepicker' }),
    input('to', 'To', { type: 'datepicker' }),
    textInput('reason', 'Reason', { hint: 'It stays on the record for ever, so leave out customers’ details.' }),
  ];
  return form({ name: 'keep', title: 'Put a legal hold', submit: 'Keep', ids: [], blocks });
}

export function replyForm(c: Case): ModalView {
  const blocks = [...rich(quote(holdOf(c).askBacks.at(-1)?.question ?? '')), textInput('reply', 'Your reply')];
  return form({ name: 'reply', title: 'Reply to compliance', submit: 'Send', ids: [c.id], blocks });
}

export function reportForm(caseId: string): ModalView {
  const blocks = [
    textInput('problem', 'What is wrong?', { hint: 'Compliance will review the answer with your report.' }),
  ];
  return form({ name: 'report', title: 'Report a problem', submit: 'Report', ids: [caseId], blocks });
}

export function retractForm(c: Case, answers: number): ModalView {
  const told = answers > 1 ? `all ${answers} who were given it on this card are` : 'the asker is';
  const hint = `This replaces the answer in Slack, and ${told} told. The answer stays on the record.`;
  const blocks = [...asked(c), textInput('reason', 'Reason', { hint })];
  return form({ name: 'retract', title: 'Retract the answer', submit: 'Retract', ids: [c.id], blocks });
}

export function exportForm(timeZone: string): ModalView {
  const outcomes = [...CLOSED_STATES, 'held', 'standing', 'erased'].map((value) => ({ text: plain(value), value }));
  const originals = { text: plain('Include the cited documents'), value: 'yes' };
  const blocks = [
    ...smallPrint(`Leave a field empty to include everything. Dates are inclusive, in ${timeZone} time.`),
    input('from', 'From', { type: 'datepicker' }),
    input('to', 'To', { type: 'datepicker' }),
    input('user', 'Person', { type: 'users_select' }),
    input('channel', 'Channel', { type: 'conversations_select' }),
    input('outcome', 'Outcome', { type: 'static_select', options: outcomes }),
    {
      ...input('about', 'About', { type: 'plain_text_input' }),
      hint: plain('A customer’s name or number, or any words.'),
    },
    {
      ...input('cites', 'Cites', { type: 'plain_text_input' }),
      hint: plain('A document’s file name or title, in any version.'),
    },
    input('sources', 'Sources', { type: 'checkboxes', options: [originals] }),
  ];
  return form({ name: 'export', title: 'Export the record', submit: 'Export', ids: [], blocks });
}

/** Words for one person alone. */
export function noticeModal(text: string): ModalView {
  return { type: 'modal', title: plain('Countersign'), close: plain('Close'), blocks: rich(line(text)) };
}
