import { setTimeout as sleep } from 'node:timers/promises';
import { buttonsOf, plainTextOf } from '../../dist/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../dist/sandbox/workspace-seed.js';
import { tagIn } from './script.mjs';

export const EDITED = 'An officer wrote this in place of the draft.';
export const REASON = 'Please take this one to the desk.';
const TRY_AGAIN_MS = 2000;

/** Officers who do what each question's script says, and try again for as long as its card has the button. */
export class Officers {
  /** The cards that wait for a click, by ts. */
  #open = new Map();
  #firstParts = new Map();
  #toErase;
  #questions;
  #sandbox;
  #cases;
  #working = true;
  #done;

  constructor(sandbox, questions, cases) {
    this.#sandbox = sandbox;
    this.#cases = cases;
    this.#questions = new Map(
      questions.filter(({ isRepeat }) => !isRepeat).map((question) => [question.tag, question]),
    );
    this.#toErase = questions.filter(({ erase }) => erase);
    sandbox.watch(({ where, message }) => {
      if (where === 'message' && message.channel === CHANNELS.compliance) this.#notice(message);
    });
    const officers = [PEOPLE.officer, PEOPLE.secondOfficer].map((id) => sandbox.as(id));
    this.#done = Promise.all([...officers.map((officer) => this.#work(officer)), this.#askToErase(officers[0])]);
  }

  isDone() {
    return this.#open.size + this.#toErase.length + this.#cases.beingErased(Number.MAX_SAFE_INTEGER, 1).length === 0;
  }

  stop() {
    this.#working = false;
    return this.#done;
  }

  #notice(card) {
    // The question is in the card's first part, and the buttons are in its last.
    const [id, part] = card.metadata?.event_payload.id.split('-') ?? [];
    if (part === '0') this.#firstParts.set(id, plainTextOf(card));
    const opening = this.#firstParts.get(id) ?? '';
    const question = this.#questions.get(tagIn(opening.slice(opening.indexOf(' asked in '))));
    const buttons = buttonsOf(card);
    const toDecide =
      buttons.includes('Approve') && (opening.includes('Erase this case?') ? 'erase' : question?.decision);
    const toStand =
      question?.standing &&
      buttons.includes('Make standing answer') &&
      this.#cases.standingFor(question.text).length === 0;
    if (toDecide || toStand) this.#open.set(card.ts, { card, question, action: toDecide || 'standing', dueAt: 0 });
    else this.#open.delete(card.ts);
  }

  async #work(officer) {
    while (this.#working) {
      const next = this.#sandbox.connected && [...this.#open.values()].find(({ dueAt }) => dueAt <= Date.now());
      if (!next) {
        await sleep(20);
        continue;
      }
      next.dueAt = Date.now() + TRY_AGAIN_MS;
      // An edit can shorten a card by a part, which is then deleted.
      const isNeedless = next.action === 'standing' && this.#cases.standingFor(next.question.text).length > 0;
      if (isNeedless || !this.#sandbox.current(next.card)) this.#open.delete(next.card.ts);
      // A click that meets a dead bot fails, as it does in Slack.
      else await this.#act(officer, next).catch(() => {});
    }
  }

  async #act(officer, { card, question, action }) {
    if (action === 'erase') return this.#sandbox.as(PEOPLE.secondOfficer).click(card, 'Approve');
    if (action.startsWith('approve')) {
      question.approvedAt ??= Date.now();
      const clickers = action === 'approve' ? [officer.id] : [PEOPLE.officer, PEOPLE.officer, PEOPLE.secondOfficer];
      return Promise.all(clickers.map((id) => this.#sandbox.as(id).click(card, 'Approve')));
    }
    while (officer.modal()) await officer.closeModal();
    await officer.click(card, { edit: 'Edit', reject: 'Reject', standing: 'Make standing answer' }[action]);
    const modal = await this.#sandbox.waitFor(() => officer.modal(), 1500);
    // A form that opened late belongs to an earlier click.
    if (modal.callback_id !== action || tagIn(JSON.stringify(modal.blocks)) !== question.tag) return;
    const inputs = modal.blocks.filter(({ type }) => type === 'input').map(({ label }) => label.text);
    const typed = action === 'edit' ? EDITED : REASON;
    const values = action === 'standing' ? [] : inputs.map((label, index) => [label, index === 0 ? typed : '']);
    await officer.submit(Object.fromEntries(values), modal);
    // An edit comes back as a preview.
    if (officer.modal() && plainTextOf(officer.modal()).includes('PREVIEW')) await officer.submit();
  }

  /** Each is asked for once its asker has seen how it ended. */
  async #askToErase(officer) {
    for (; this.#working; await sleep(500)) {
      const caseOf = ({ message }) => message && this.#cases.forMessage(message.channel, message.ts);
      this.#toErase = this.#toErase.filter((question) => !caseOf(question)?.erased);
      for (const c of this.#toErase.map(caseOf)) {
        if (!c?.ending || c.erasureRequests.length > 0 || !this.#cases.outbox.find(`outcome:${c.id}`)?.delivered)
          continue;
        await officer.command(`erase ${c.id} The customer asked.`).catch(() => {});
      }
    }
  }
}
