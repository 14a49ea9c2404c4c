import { type Amount, amountsIn } from './amounts.js';
import { expressionIn } from './arithmetic.js';
import { best, overlap, terms } from './words.js';

/** Routing needs no more than this, and it bounds the work that any pattern does. */
const MAX_QUESTION_CHARACTERS = 1500;
const MAX_FOLLOW_UP_TERMS = 4;

const OPENER = /^(?:(?:and|but|ok|okay|so|now|also|then|same)\b,? ?|(?:what|how) about |what if )+/i;
const REFERS_BACK = /\b(?:it|that|those|them|instead)\b/i;
const OPERATION = /^(?:times|plus|minus|divided by|multiplied by|[-+*/×÷x] )/i;
const STATISTIC = /\b(?:highest|lowest|largest|smallest|biggest|average|mean|total|maximum|minimum)\b/i;
const PROPER_NAME = /(?<=[\p{L},] )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}*\b)*/gu;

/** The last of a thread's questions, with what it leaves unsaid filled in from those before it. */
export function standAlone(questions: readonly string[]): string {
  const tidy = questions.map((question) => question.replace(/\s+/g, ' ').trim());
  return tidy.reduce((earlier, question) => merge(earlier, clip(question)), '');
}

function merge(earlier: string, question: string): string {
  const rest = question.replace(OPENER, '').replace(/[?.!]+$/, '');
  if (earlier === '') return question;
  const continued = continuedSum(earlier, rest);
  if (continued !== null) return continued;
  const words = terms(rest).filter((term) => !/\d/.test(term));
  const leansOnEarlier = OPENER.test(question) || REFERS_BACK.test(question) || /^(?:for|with|at|in|page) /i.test(rest);
  if (!leansOnEarlier || words.length > MAX_FOLLOW_UP_TERMS || terms(rest).length === 0) return question;
  if (expressionIn(rest) !== null) return question;
  const changed = withNewAmounts(earlier, rest) ?? swap(earlier, rest, STATISTIC) ?? swap(earlier, rest, PROPER_NAME);
  return clip(changed ?? withSubjectOf(earlier, rest));
}

/** "Times 3", or "divide that by 4", after a sum. */
function continuedSum(earlier: string, rest: string): string | null {
  const sum = expressionIn(earlier);
  if (sum === null) return null;
  // A stand-in number lets the usual phrases read "divide that by 4".
  const standIn = '987654321';
  const next = expressionIn(OPERATION.test(rest) ? `${standIn} ${rest}` : rest.replace(/\b(?:that|it)\b/i, standIn));
  return next?.includes(standIn) ? next.replace(standIn, () => `(${sum})`) : null;
}

/** Each new amount takes the place of the earlier one of its kind: "and for 8%?", "what if capital is 800?" */
function withNewAmounts(earlier: string, rest: string): string | null {
  const fresh = amountsIn(rest);
  if (fresh.length === 0) return null;
  let text = earlier;
  for (const amount of fresh) {
    const old = counterpart(amount, amountsIn(text));
    if (old === undefined && !amount.percent) return null;
    text = old ? text.slice(0, old.start) + amount.text + text.slice(old.start + old.text.length) : `${text} ${rest}`;
  }
  return text;
}

function counterpart(amount: Amount, earlier: Amount[]): Amount | undefined {
  const alike = earlier.filter((other) => other.percent === amount.percent);
  if (alike.length === 1) return alike[0];
  const spelt = (label: string): string => label.replace(/\brwas?\b/i, 'risk-weighted assets');
  const named = best(alike, (other) => overlap(terms(spelt(amount.label)), spelt(other.label)));
  return named.length === 1 ? named[0] : undefined;
}

/** "And the lowest?", "what about Mumbai?": one word stands for another, if the follow-up says no more than that. */
function swap(earlier: string, rest: string, pattern: RegExp): string | null {
  const fresh = `and ${rest}`.match(pattern)?.[0];
  const old = earlier.match(pattern)?.at(-1);
  if (fresh === undefined || old === undefined || terms(rest.replace(fresh, '')).length > 0) return null;
  return earlier.replace(old, () => fresh);
}

/** A follow-up of one word borrows the earlier subject. A longer one has its own. */
function withSubjectOf(earlier: string, rest: string): string {
  const standsAlone = terms(rest).length > 1 && !REFERS_BACK.test(rest);
  return standsAlone ? rest : `${rest}? ${earlier}`;
}

function clip(text: string): string {
  return text.length > MAX_QUESTION_CHARACTERS
    ? text.slice(0, MAX_QUESTION_CHARACTERS).replace(/ \S*$/, '').toWellFormed()
    : text;
}
