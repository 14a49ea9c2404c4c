import { type Case, isOpen, messageTs } from '../cases/case.js';
import type { CaseStore } from '../cases/store.js';
import { findContinued } from '../cases/thread.js';
import type { Attachment } from '../domain/attachments.js';
import { attachmentsOf, type SlackMessage, typedText } from './message.js';

/** What is asked when a file comes with no words. */
const IMPLIED = 'Summarise the attachment.';

export interface Conversation {
  channel: string;
  direct: boolean;
}

export function openQuestion(
  cases: CaseStore,
  { channel, direct }: Conversation,
  message: SlackMessage & { user: string },
  botUser: string,
): void {
  const { ts, user, thread_ts: thread = ts } = message;
  const typed = typedText(message.text, botUser);
  const question = typed || IMPLIED;
  const continues = direct && thread === ts ? findContinued(cases, user, question)?.id : undefined;
  const asked = { channel, ts, thread, direct, question, resubmits: null, continues };
  cases.openWithFiles(
    { id: user, name: user },
    { origin: 'slack', ...asked, ...(!typed && { implied: true }) },
    attachmentsOf(message, botUser),
  );
}

/** Whether the asker has changed the question's words, or deleted one of its files. */
export function isAltered(c: Case, message: SlackMessage, botUser: string): boolean {
  const deleted = message.files.filter(({ state }) => state === 'deleted').map(({ id }) => id);
  const lostFile = c.files.some((file) => 'state' in file && file.state !== 'deleted' && deleted.includes(file.id));
  return lostFile || typedText(message.text, botUser) !== (c.implied ? '' : c.question);
}

/** No answer may stand under a question that it does not answer, and no message may repeat its earlier words. */
export function recordChange(cases: CaseStore, changed: Case, cause: 'edited' | 'deleted'): void {
  for (const c of cases.submissionsOf(changed.channel, messageTs(changed))) {
    if (isOpen(c)) cases.record(c.id, { type: 'case.withdrawn', data: { cause } }, c.asker);
    else if (c.amended !== cause && c.amended !== 'deleted') {
      cases.record(c.id, { type: 'case.amended', data: { cause } }, c.asker);
    }
  }
}

/** Slack sends a mention twice, and the copy that comes first may lack the files. */
export function addLateFiles(cases: CaseStore, c: Case, files: Attachment[]): void {
  const known = c.files.length + c.attachments.length > 0;
  if (known || files.length === 0 || c.erased) return;
  cases.record(c.id, { type: 'case.attached', data: { files } }, c.asker);
}
