import { createContext, Script } from 'node:vm';
import { type Concern, firmConcern } from '../../domain/findings.js';
import { hasPhrase, type Phrase, parsePhrase, plain, wordsOf } from '../../policy/phrase.js';
import type { Policy, Rule } from '../../policy/policy.js';
import { failure } from '../release.js';
import { quoted, sentencesOf } from './sentences.js';

interface Sentence {
  text: string;
  words: string[];
}

/** The text that set a rule off, or null. */
type Matcher = (sentences: readonly Sentence[]) => string | null;

/** The policy's rules for questions or for drafts, as one function. */
export function compileRules(policy: Policy, subject: 'question' | 'draft'): (text: string) => Concern[] {
  const rules = policy.tiers.flatMap(({ name, rules }) =>
    rules
      .filter(({ looksAt }) => looksAt === subject || looksAt === 'both')
      .map((rule) => ({ tier: name, reason: rule.reason.replace(/\.$/, ''), match: matcherFor(rule) })),
  );
  const where = subject === 'draft' ? ', in the draft' : '';
  return (text) => {
    const sentences = sentencesOf(text).map((sentence) => ({ text: sentence, words: wordsOf(sentence) }));
    return rules.flatMap(({ tier, reason, match }): Concern[] => {
      try {
        const found = match(sentences);
        return found === null ? [] : [firmConcern('rule', `${reason}${where}: ${quoted(found)}`, tier)];
      } catch (error) {
        // It might have matched, so the case goes to its tier, and the other rules still run.
        return [{ ...failure("the policy's rules", error), tier }];
      }
    });
  };
}

function matcherFor(rule: Rule): Matcher {
  const phrases = rule.phrases.map(parsePhrase);
  const companions = rule.with.map(parsePhrase);
  const exceptions = rule.unless.map(parsePhrase);
  const pattern = rule.pattern === null ? null : new RegExp(rule.pattern, 'im');
  return (sentences) => {
    const counted = sentences.filter((sentence) => firstOf(exceptions, [sentence]) === null);
    const found = firstOf(phrases, counted) ?? (pattern && search(pattern, counted));
    if (found === null) return null;
    return companions.length === 0 || firstOf(companions, sentences) !== null ? found : null;
  };
}

function firstOf(phrases: readonly Phrase[], sentences: readonly Sentence[]): string | null {
  const found = sentences.find(({ words }) => phrases.some((phrase) => hasPhrase(phrase, words)));
  return found?.text ?? null;
}

const PATTERN_MILLISECONDS = 250;
const SEARCH = new Script('pattern.exec(text)?.[0]');
const scope = createContext();

/** A regular expression can backtrack for years, and only a script with a timeout can be stopped. */
function search(pattern: RegExp, sentences: readonly Sentence[]): string | null {
  Object.assign(scope, { pattern, text: plain(sentences.map(({ text }) => text).join('\n')) });
  try {
    const found: unknown = SEARCH.runInContext(scope, { timeout: PATTERN_MILLISECONDS });
    return typeof found === 'string' ? found : null;
  } catch (cause) {
    throw new Error(`the policy's pattern ${pattern.source} ran for more than ${PATTERN_MILLISECONDS} ms`, { cause });
  }
}
