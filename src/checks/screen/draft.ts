import { matchesOf } from '../../domain/matches.js';
import { plain, wordsOf } from '../../policy/phrase.js';
import { type Draft, ownWords } from '../draft/draft.js';
import { DRAFT_SIGNS, type Sign } from './draft-signs.js';
import { quoted, sentencesOf } from './sentences.js';
import { classesOf } from './word-classes.js';

/** What follows these is supposed, required or doubted, not asserted. */
const UNASSERTED =
  /\b(?:if|whether|unless|until|when|where|provided|ensures?|ensuring|(?:confirm|verify|certify|show|demonstrate|satisfied|check|so) that|(?:cannot|can't|not) (?:say|tell|confirm|advise))\b[^,;:]*$/;

const BUSINESS_CLASSES = ['party', 'credit', 'asset', 'authority', 'capital', 'gift'];
const BUSINESS_WORDS = /\b(?:bank|complian|breach|violat|regulat|legal|lawful)/;

const BRACKETED = /[[({【][^[\](){}【】]*[\])}】]/g;
const BRACKETS = /[[\](){}【】]/g;
const MARKDOWN = /^ *(?:[-+>#]+|\d+[.)]) +|[*_`~\\]/gm;

/** Why a draft must be held for what it concludes or advises in its own voice: one reason of each sort. */
export function findConclusions(question: string, draft: Draft): string[] {
  const sentences = ownSentences(draft).map((text) => ({ text, bare: plain(text) }));
  const askedOfEntitlements = classesIn(question).has('work');
  const reasons = new Map<string, string>();
  for (const sign of DRAFT_SIGNS) {
    const found = sentences.find(
      ({ bare }) => shows(bare, sign) && !(sign.fineForEntitlements && isEntitlement(bare, askedOfEntitlements)),
    );
    if (found && !reasons.has(sign.does)) reasons.set(sign.does, `The draft ${sign.does}: ${quoted(found.text)}`);
  }
  return [...reasons.values()];
}

/** Brackets may hold a verdict, or split one, so the text is read through them, without them, and inside them. */
function ownSentences(draft: Draft): string[] {
  const own = ownWords(draft).replace(MARKDOWN, '');
  // Square brackets inside a quotation are the draft's own words too.
  const asides = [...(own.match(BRACKETED) ?? []), ...(draft.masked.match(/\[[^[\]]*\]/g) ?? [])];
  const readings = [own, own.replace(BRACKETED, ''), ...asides].map((text) =>
    text
      .replace(MARKDOWN, '')
      .replace(BRACKETS, '')
      .replace(/[^\S\n]+/g, ' '),
  );
  return [...new Set(readings.flatMap(sentencesOf))];
}

function shows(sentence: string, { pattern }: Sign): boolean {
  return matchesOf(sentence, pattern).some(({ index }) => {
    const before = sentence.slice(Math.max(index - 120, 0), index);
    return !UNASSERTED.test(before);
  });
}

/** "Your hotel bill is within the limit" is an ordinary entitlement, not a ruling. */
function isEntitlement(sentence: string, askedOfEntitlements: boolean): boolean {
  const classes = classesIn(sentence.replace(/\bclaim\w*/g, ''));
  if (BUSINESS_WORDS.test(sentence) || BUSINESS_CLASSES.some((name) => classes.has(name))) return false;
  return askedOfEntitlements || classes.has('work');
}

function classesIn(text: string): Set<string> {
  return new Set(wordsOf(text).flatMap(classesOf));
}
