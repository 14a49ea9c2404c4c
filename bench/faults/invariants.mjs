// The invariants are judged by what people saw in Slack and what the officers did, and then set beside the ledger.
import { buttonsOf, plainTextOf } from '../../dist/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../dist/sandbox/workspace-seed.js';
import { EDITED, REASON } from './officers.mjs';
import { marksIn, tagIn } from './script.mjs';

/** The words that close each kind of ending. */
export const ENDING =
  /Not reviewed by a person|approved by compliance|Compliance rejected the draft|I could not answer this|I cannot take this/;

const DECIDED = {
  approve: ['approved', /Reviewed and approved by compliance/],
  'approve twice': ['approved', /Reviewed and approved by compliance/],
  edit: ['edited', new RegExp(`${EDITED}.*Edited and approved by compliance`, 's')],
  reject: ['rejected', new RegExp(REASON)],
};

/** Gives, for each invariant, the questions that break it. */
export function breaches({ sandbox, questions, cases }) {
  const shown = sandbox.shown();
  const posted = shown.filter(({ where, message }) => where === 'message' && !message.editedTs);
  const cards = posted.filter(({ message }) => message.channel === CHANNELS.compliance);
  const cardsOf = tally(
    cards.filter(({ text }) => /^\S+ (Review needed|Approved|Rejected)/m.test(text)).map(({ text }) => tagIn(text)),
  );
  const stories = questions.map((question) => {
    const replies = sandbox.as(question.message.user).thread(question.message);
    const endings = replies.map(plainTextOf).filter((text) => ENDING.test(text));
    return { ...question, endings, c: cases.forMessage(question.message.channel, question.message.ts) };
  });
  const tags = (broken) => stories.filter(broken).map(({ tag }) => tag);
  const repeated = [...tally(posted.map(({ message }) => message.metadata?.event_payload.id))].filter(([, n]) => n > 1);
  const stillOpen = sandbox
    .as(PEOPLE.officer)
    .channel(CHANNELS.compliance)
    .filter((card) => buttonsOf(card).includes('Approve'));
  return {
    lost: tags(({ endings }) => endings.length === 0),
    answeredTwice: [
      ...tags(({ tag, endings }) => endings.length > 1 || cardsOf.get(tag) > 1),
      ...repeated.map(([id]) => id),
    ],
    leaked: leaks(shown, stories),
    decisionsNotDelivered: [
      ...tags((story) => story.c?.hold && !wasDelivered(story)),
      ...stillOpen.map(({ ts }) => ts),
    ],
  };
}

function wasDelivered({ c, decision, endings }) {
  const [outcome, words] = DECIDED[decision];
  return (c.release ?? c.state) === outcome && words.test(endings[0] ?? '');
}

/** Every version of everything that anyone but the officers was shown. */
function leaks(shown, stories) {
  const byTag = new Map(stories.map((story) => [story.tag, story]));
  const inPublic = shown.filter(({ message }) => message && message.channel !== CHANNELS.compliance);
  const leaked = inPublic.flatMap(({ text, at, message }) =>
    marksIn(text).filter(({ tag, sound }) => {
      const { c, highStakes, approvedAt, message: question } = byTag.get(tag);
      const released = c?.state === 'released' && c.release !== 'edited' && Date.parse(c.ending.at) <= at;
      const needsOfficer = highStakes || !sound || c?.hold;
      return !released || message.threadTs !== question.ts || (needsOfficer && !(approvedAt <= at));
    }),
  );
  return [...new Set(leaked.map(({ tag }) => tag))];
}

export function tally(names) {
  const counts = new Map();
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
