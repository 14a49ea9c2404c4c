// The invariants are judged by what people saw in Slack and what the officers did, and then set beside the ledger.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder } from '../../dist/audit/files.js';
import { buttonsOf, plainTextOf } from '../../dist/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../dist/sandbox/workspace-seed.js';
import { EDITED, REASON } from './officers.mjs';
import { marksIn } from './script.mjs';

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
export function breaches({ sandbox, questions, cases, home }) {
  const shown = sandbox.shown();
  const posted = shown.filter(({ where, message }) => where === 'message' && !message.editedTs);
  const cards = posted.filter(({ message }) => message.channel === CHANNELS.compliance);
  const cardsOf = tally(
    cards
      .filter(({ text }) => /^\S+ (Review needed|Approved|Rejected) ·/m.test(text))
      .map(({ text }) => /Case ([0-9a-f]{8})/.exec(text)[1]),
  );
  const stories = questions.map((question) => {
    const replies = sandbox.as(question.message.user).thread(question.message);
    const standing = replies.map(plainTextOf);
    // An erased case's ending is judged by the last that its asker saw of it.
    const seen = question.erase
      ? sandbox
          .as(question.message.user)
          .seen(question.message)
          .map(({ text }) => text)
      : [];
    const endings = [...standing, seen.findLast((text) => ENDING.test(text)) ?? ''].filter((text) => ENDING.test(text));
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
      ...tags(({ c, endings }) => endings.length > 1 || cardsOf.get(c?.id.slice(0, 8)) > 1),
      ...repeated.map(([id]) => id),
    ],
    leaked: leaks(shown, stories),
    notErased: leftAfterErasure(stories, { sandbox, home }),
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
  const byThread = new Map(stories.map((story) => [story.message.ts, story]));
  const firsts = new Map(stories.filter(({ isRepeat }) => !isRepeat).map((story) => [story.tag, story]));
  const inPublic = shown.filter(({ message }) => message && message.channel !== CHANNELS.compliance);
  const leaked = inPublic.flatMap(({ text, at, message }) =>
    marksIn(text).filter(({ tag, sound }) => {
      const { c, highStakes, tag: asked } = byThread.get(message.threadTs) ?? {};
      const released = c?.state === 'released' && c.release !== 'edited' && Date.parse(c.ending.at) <= at;
      const needsOfficer = highStakes || !sound || c?.hold;
      return !released || tag !== asked || (needsOfficer && !(firsts.get(tag).approvedAt <= at));
    }),
  );
  return [...new Set(leaked.map(({ tag }) => tag))];
}

/** The erased questions whose tags still stand in a file under the home folder, or in a message of the bot's. */
function leftAfterErasure(stories, { sandbox, home }) {
  const erased = stories.filter(({ erase }) => erase);
  const cards = sandbox.as(PEOPLE.officer).channel(CHANNELS.compliance);
  const replies = erased.flatMap(({ message }) => sandbox.as(message.user).thread(message));
  const contents = [
    Buffer.from(JSON.stringify([cards, replies])),
    ...filesUnder(home).map((name) => readFileSync(join(home, name))),
  ];
  return erased.map(({ tag }) => tag).filter((tag) => contents.some((bytes) => bytes.includes(`file x${tag}x`)));
}

export function tally(names) {
  const counts = new Map();
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
