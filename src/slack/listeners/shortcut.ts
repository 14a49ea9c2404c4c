import { randomUUID } from 'node:crypto';
import { barred } from '../../cases/admission.js';
import { attempt, confirm, toPerson } from '../../desk/desk.js';
import type { Attachment } from '../../domain/attachments.js';
import { PlainError } from '../../domain/errors.js';
import { Refused } from '../../domain/refusal.js';
import { postDirectly } from '../direct.js';
import { directChannel } from '../files.js';
import { attachmentsOf, forwardedFile, slackMessage, wordsOf } from '../message.js';
import { form, noticeModal, textInput } from '../views/forms.js';
import { line, quote, rich } from '../views/rich.js';
import { clip } from '../views/text.js';
import { explain, type ListenerDeps, onSubmit } from './routes.js';

const MOST_PENDING = 200;

/** "Ask Countersign" in a message's menu. The answer comes in a direct message, so the channel sees nothing. */
export function listenForShortcut(deps: ListenerDeps): void {
  const { app, client, desk, botUser } = deps;
  // A form cannot carry a long message, and the bot may not be in its channel to read it again.
  const pending = new Map<string, { user: string; channel: string; ts: string; files: Attachment[] }>();

  app.shortcut({ callback_id: 'ask', type: 'message_action' }, async ({ ack, shortcut }) => {
    await ack();
    const user = shortcut.user.id;
    const view = await attempt(desk, { user }, 'shortcut', async (member) => {
      const bar = barred(desk.policy, member, null);
      if (bar) throw new Refused('barred', bar.message);
      const message = slackMessage.parse(shortcut.message);
      const writer = message.user ? await desk.directory.member(message.user).catch(() => null) : null;
      const words = { author: writer?.name ?? message.username ?? '', text: wordsOf(message, botUser) };
      const files = [
        ...(words.text ? [forwardedFile(`${message.ts}/shortcut`, words)] : []),
        ...attachmentsOf(message, botUser),
      ];
      const id = randomUUID();
      pending.set(id, { user, channel: shortcut.channel.id, ts: message.ts, files });
      for (const old of [...pending.keys()].slice(0, -MOST_PENDING)) pending.delete(old);
      const hint = 'I answer in a direct message. Like any question, it is recorded, and compliance may review it.';
      const blocks = [
        ...rich(line('About this message:'), quote(clip(words.text || '(files only)', 1000))),
        textInput('question', 'Your question', { hint }),
      ];
      return form({ name: 'shortcut', title: 'Ask Countersign', submit: 'Ask', ids: [id], blocks });
    }).catch((error: unknown) => noticeModal(explain(deps, error)));
    await client.views.open({ trigger_id: shortcut.trigger_id, view });
  });

  onSubmit(deps, 'shortcut', ({ user, ids: [id = ''], value }) =>
    attempt(desk, { user }, 'shortcut', async (member) => {
      const about = pending.get(id);
      const question = value('question').trim();
      if (about?.user !== user)
        throw new PlainError(
          'I have restarted since you opened this. Copy your question, and choose “Ask Countersign” again.',
        );
      if (!question) throw new Refused('blank', 'Please give a question.');
      // The steps and the answer go in this message's thread, where a follow-up can go too.
      const channel = await confirm(directChannel(client, user));
      const thread = await postDirectly(client, channel, 'You asked me about a message. My answer is in this thread.');
      const asked = {
        channel,
        ts: thread,
        thread,
        direct: true,
        question,
        resubmits: null,
        shortcut: { channel: about.channel, ts: about.ts },
      };
      desk.cases.openWithFiles(toPerson(member), { origin: 'slack', ...asked }, about.files);
      pending.delete(id);
    }),
  );
}
