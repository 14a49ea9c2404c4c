import type { InputBlock, KnownBlock, ModalView } from '@slack/web-api';
import { type Case, CLOSED_STATES, draftOf, holdOf } from '../../cases/case.js';
import { plain, smallPrint } from './blocks.js';
import { line, quote, rich } from './rich.js';
import { clip, cut } from './text.js';

export type FormName = 'reject' | 'edit' | 'ask_back' | 'reply' | 'report' | 'retract' | 'export' | 'publish';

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

function textInput(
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
  return form({ name: 'reject', title: 'Reject the draft', submit: 'Reject', ids: [c.id, draftOf(c).hash], blocks });
}

export function editForm(c: Case): ModalView {
  const { text, hash } = draftOf(c);
  const parts = cut(text, EDIT_PART);
  const several = parts.length > 1;
  const inputs = parts.map((part, index) =>
    textInput(`text${index}`, several ? `Answer, part ${index + 1} of ${parts.length}` : 'Answer', {
      initial: part.trim(),
      optional: several,
    }),
  );
  const then =
    holdOf(c).quorum > 1
      ? 'Earlier approvals lapse, and yours counts for the new text.'
      : 'Your text is then released.';
  const note = smallPrint(
    `${then} The answer will say that compliance edited it, and both texts stay on the record. Cite as [document p.3].`,
  );
  return form({
    name: 'edit',
    title: 'Edit and approve',
    submit: 'Approve this text',
    ids: [c.id, hash],
    blocks: [...asked(c), ...inputs, ...note],
  });
}

/** Joins the inputs of `editForm` with the white space that stood between them, which Slack does not keep. */
export function editedText(draft: string, value: (id: string) => string): string {
  return cut(draft, EDIT_PART)
    .map((part, index) => {
      const typed = value(`text${index}`).trim();
      const [before, after] = [part.length - part.trimStart().length, part.trimEnd().length];
      return typed === part.trim() ? part : typed && `${part.slice(0, before)}${typed}${part.slice(after)}`;
    })
    .join('');
}

export function askBackForm(c: Case): ModalView {
  const hint = 'The asker sees this, so do not quote the draft. Their reply appears on the card.';
  const blocks = [...asked(c), textInput('question', 'Your question', { hint })];
  return form({ name: 'ask_back', title: 'Ask back', submit: 'Send', ids: [c.id], blocks });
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

export function retractForm(c: Case): ModalView {
  const hint = 'This replaces the answer in Slack, and the asker is told. The answer stays on the record.';
  const blocks = [...asked(c), textInput('reason', 'Reason', { hint })];
  return form({ name: 'retract', title: 'Retract the answer', submit: 'Retract', ids: [c.id], blocks });
}

export function exportForm(timeZone: string): ModalView {
  const outcomes = [...CLOSED_STATES, 'held'].map((value) => ({ text: plain(value), value }));
  const originals = { text: plain('Include the cited documents'), value: 'yes' };
  const blocks = [
    ...smallPrint(`Leave a field empty to include everything. Dates are inclusive, in ${timeZone} time.`),
    input('from', 'From', { type: 'datepicker' }),
    input('to', 'To', { type: 'datepicker' }),
    input('user', 'Person', { type: 'users_select' }),
    input('channel', 'Channel', { type: 'conversations_select' }),
    input('outcome', 'Outcome', { type: 'static_select', options: outcomes }),
    input('sources', 'Sources', { type: 'checkboxes', options: [originals] }),
  ];
  return form({ name: 'export', title: 'Export the record', submit: 'Export', ids: [], blocks });
}

/** Words for one person alone. */
export function noticeModal(text: string): ModalView {
  return { type: 'modal', title: plain('Countersign'), close: plain('Close'), blocks: rich(line(text)) };
}
