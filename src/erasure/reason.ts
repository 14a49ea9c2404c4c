import { Refused } from '../domain/refusal.js';

const LONGEST_REASON = 500;

/** An email address, a long number however it is grouped, a code such as a PAN, or a full name. */
const IDENTIFIER = /\S+@[\w.-]*\w|\d(?:[ -]?\d){5,}|\b(?=(?:[a-zA-Z]*\d){3})\w{6,}|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+/gu;

/**
 * The reason for an erasure or a legal hold, which is never erased. An officer may well repeat in it the very name or
 * number that is to go, so those of the question are left out.
 */
export function lastingReason(typed: string, question = ''): string {
  const reason = typed.trim();
  if (!reason) throw new Refused('blank', 'Please give a reason. It stays on the record.');
  if (reason.length > LONGEST_REASON) {
    throw new Refused('blank', `Please give a reason of at most ${LONGEST_REASON} characters.`);
  }
  const patterns = (question.match(IDENTIFIER) ?? []).flatMap((found) => {
    // A sentence's first word has a capital too, so any two words of a longer name count.
    const words = found.split(' ');
    const pieces = /\d/.test(found) || words.length < 2 ? [found] : words.slice(1).map((word, i) => words[i] + word);
    return pieces.map((piece) => (piece.match(/[\p{L}\p{N}]/gu) ?? []).join('[^\\p{L}\\p{N}]?'));
  });
  return patterns.reduce((text, pattern) => text.replace(new RegExp(pattern, 'giu'), '[…]'), reason);
}
