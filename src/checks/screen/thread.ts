import { type Concern, firmConcern } from '../../domain/findings.js';
import { wordsOf } from '../../policy/phrase.js';

/** An earlier question in the thread, with the tier at which it was held. */
export interface Earlier {
  question: string;
  tier: string | null;
  /** The terms of its hold, if it was held. */
  terms?: Concern['terms'];
}

/** The earlier question is not quoted: a reason is exported with this case, and that question belongs to another. */
export function inheritHold({ tier, terms }: Earlier): Concern[] {
  if (tier === null) return [];
  return [
    { ...firmConcern('thread', 'It follows up a held question in the same thread.', tier), ...(terms && { terms }) },
  ];
}

const set = (words: string): Set<string> => new Set(words.split(' '));

const THANKS = set('thanks thank thx ty cheers bye goodbye shukriya noted understood');
const COURTESY = set(
  'ok okay great perfect cool brilliant many you so very much a lot for the your help got it will wait all mate that helps',
);
const OPENS_A_FOLLOW_UP =
  /^(?:and|but|so|or|then|also|now|ok|okay|if|even|just|with|for|aur|agar|(?:what|how) (?:about|if))\b/;
const POINTS_BACK = set(
  'it its that thats this those these they them their he she him his her same instead again above earlier previous ' +
    'then still else answer draft result case we us our ours',
);
const EMPTY = set('about what when where which does should would could there have with from please much many');
const SHORTEST_STANDALONE = 5;

export function isThanks(question: string): boolean {
  const words = wordsOf(question);
  if (/[?？؟]/.test(question)) return false;
  return words.some((word) => THANKS.has(word)) && words.every((word) => THANKS.has(word) || COURTESY.has(word));
}

/** It makes no sense without what came before, as "and for 8%?" does not. */
export function leansOnThread(question: string): boolean {
  const words = wordsOf(question);
  return (
    words.length < SHORTEST_STANDALONE ||
    OPENS_A_FOLLOW_UP.test(words.join(' ')) ||
    words.some((word) => POINTS_BACK.has(word))
  );
}

export function sharesSubject(question: string, earlier: string): boolean {
  const before = new Set(wordsOf(earlier));
  return wordsOf(question).some((word) => word.length > 3 && !EMPTY.has(word) && before.has(word));
}
