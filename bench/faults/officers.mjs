import { setTimeout as sleep } from 'node:timers/promises';
import { buttonsOf, plainTextOf } from '../../dist/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../dist/sandbox/workspace-seed.js';
import { tagIn } from './script.mjs';

export const EDITED = 'An officer wrote this in place of the draft.';
export const REASON = 'Please take this one to the desk.';
const TRY_AGAIN_MS = 2000;

/** Officers who decide each card as its question's script says, and try again for as long as it has its buttons. */
export class Officers {
  /** The cards that show an Approve button, by ts. */
  open = new Map();
  #questions;
  #sandbox;
  #working = true;
  #done;

  constructor(sandbox, questions) {
    this.#sandbox = sandbox;
    this.#questions = new Map(questions.map((question) => [question.tag, question]));
    sandbox.watch(({ where, message }) => {
      if (where === 'message' && message.channel === CHANNELS.compliance) this.#notice(message);
    });
    this.#done = Promise.all([PEOPLE.officer, PEOPLE.secondOfficer].map((id) => this.#work(sandbox.as(id))));
  }

  stop() {
    this.#working = false;
    return this.#done;
  }

  #notice(card) {
    if (!buttonsOf(card).includes('Approve')) return this.open.delete(card.ts);
    // The question is in the card's first part, and the buttons are in its last.
    const firstPart = card.metadata.event_payload.id.replace(/\d+$/, '0');
    const cards = this.#sandbox.as(PEOPLE.officer).channel(CHANNELS.compliance);
    const first = cards.findLast(({ metadata }) => metadata?.event_payload.id === firstPart);
    this.open.set(card.ts, { card, question: this.#questions.get(tagIn(plainTextOf(first))), dueAt: 0 });
  }

  async #work(officer) {
    while (this.#working) {
      const next = this.#sandbox.connected && [...this.open.values()].find(({ dueAt }) => dueAt <= Date.now());
      if (!next) {
        await sleep(20);
        continue;
      }
      next.dueAt = Date.now() + TRY_AGAIN_MS;
      // An edit can shorten a card by a part, which is then deleted.
      if (!this.#sandbox.current(next.card)) this.open.delete(next.card.ts);
      // A click that meets a dead bot fails, as it does in Slack.
      await this.#decide(officer, next).catch(() => {});
    }
  }

  async #decide(officer, { card, question }) {
    const { decision } = question;
    if (decision.startsWith('approve')) {
      question.approvedAt ??= Date.now();
      const clickers = decision === 'approve' ? [officer.id] : [PEOPLE.officer, PEOPLE.officer, PEOPLE.secondOfficer];
      return Promise.all(clickers.map((id) => this.#sandbox.as(id).click(card, 'Approve')));
    }
    while (officer.modal()) await officer.closeModal();
    await officer.click(card, decision === 'edit' ? 'Edit' : 'Reject');
    const modal = await this.#sandbox.waitFor(() => officer.modal(), 1500);
    // A form that opened late belongs to an earlier click.
    if (tagIn(plainTextOf(modal)) !== question.tag) return;
    const inputs = modal.blocks.filter(({ type }) => type === 'input').map(({ label }) => label.text);
    const typed = decision === 'edit' ? EDITED : REASON;
    await officer.submit(Object.fromEntries(inputs.map((label, index) => [label, index === 0 ? typed : ''])), modal);
    // An edit comes back as a preview.
    if (decision === 'edit' && officer.modal()) await officer.submit();
  }
}
