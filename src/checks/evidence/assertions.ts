// Tells the parts of an English sentence that state something from those that only report a search, ask or greet.

export function anyOf(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|'), 'i');
}

const NOT = "(?: ?not|n['’]t|['’]t)";
const FEW_WORDS = "(?:[\\w'’-]{1,30} ){0,4}";
const AUTHORITY =
  '(?:polic(?:y|ies)|documents?|circulars?|directions?|regulations?|rules?|rulebook|guidelines?|guidance|handbook|' +
  'manual|framework|filings?|reports?|standards?|law|act|regulator|RBI|SEBI|SEC|Basel)';

/** "The policy says". */
const SAYS = anyOf(
  `\\b${AUTHORITY} (?:\\w+ ){0,2}(?:say|state|require|set|allow|permit|prohibit|forbid|ban|define|mandate)s?\\b`,
  `\\b${AUTHORITY} (?:\\w+ ){0,2}(?:specifies|provides|caps|limits|shows)\\b`,
  '\\bit (?:says|states|is (?:stated|mentioned|specified)) that\\b',
);

/** The same, or "according to the circular". */
export const ATTRIBUTES = anyOf(SAYS.source, `\\b(?:according to|as per|under|per) ${FEW_WORDS}${AUTHORITY}\\b`);

/** "Staff must", "alcohol is not reimbursed". */
const LAYS_DOWN = anyOf(
  '\\b(?:must|shall|may not|cannot be)\\b',
  `\\b(?:is|are)${NOT}? (?:required|allowed|permitted|prohibited|forbidden|banned|entitled|eligible|mandatory)\\b`,
  `\\b(?:is|are)${NOT}? (?:exempt|capped|reimbursed|reimbursable)\\b`,
  `\\b(?:you|employees|staff|banks|firms) (?:can|may)${NOT}? (?:claim|accept|carry|take|book|lend|hold)\\b`,
  `\\b(?:employees|staff|banks|firms) (?:do${NOT} )?(?:have|need) to\\b`,
);

export function statesRule(text: string): boolean {
  return ATTRIBUTES.test(text) || LAYS_DOWN.test(text);
}

const SEARCHER = `(?:I|we|it|they|${AUTHORITY}|library|passages?|pages?|sources?|results?|search(?:es)?|table|text)`;

/** "I could not find", "the documents do not say". */
export const FINDS_NOTHING = anyOf(
  `\\b(?:could|can|did|was|am)${NOT}(?: able to)? (?:find|see|locate|confirm|verify|answer|tell|say)\\b`,
  `\\b${SEARCHER} ${FEW_WORDS}(?:do|does|did)${NOT} (?:\\w+ ){0,3}` +
    '(?:say|cover|mention|address|contain|include|specify|state|answer|have|give|know|provide|define|set)\\b',
  "\\b(?:I am|I['’]m|I was) unable to\\b",
  '\\b(?:may|might) not (?:answer|help|be (?:what|relevant))\\b',
  '\\b(?:(?:found|find|returned|says?) no(?:thing)?|nothing (?:in|on|about|relevant)|(?:is|are) silent)\\b',
  `\\bnone of ${FEW_WORDS}${SEARCHER}\\b`,
  '\\bno (?:\\w+ ){0,2}(?:answer|information|mention|passages?|documents?|results?|guidance|match\\w*)\\b',
  '\\bnot (?:covered|mentioned|addressed|found|stated|specified) (?:in|by)\\b',
);

const OPENS = '^[\\W_]{0,8}';
const AUXILIARY = '(?:is|are|was|were|has|have|do|does|did|can|could|may|must|shall|should|will|would)';
const ASKS = new RegExp(`${OPENS}(?:${AUXILIARY}|which|what|when|where|who|whom|how|why|any\\w*|want|need)\\b`, 'i');

/** A greeting, a lead-in, an offer, or advice on whom to ask. "I think" opens a statement. */
const CONVERSES = anyOf(
  `${OPENS}(?:hi|hello|hey|thanks|thank you|sorry|try|ask|contact|check with|let me|here (?:is|are)|you['’]re welcome)\\b`,
  `${OPENS}I\\b(?!(?:['’]m| am| can)? (?:\\w+ )?(?:think|believe|understand|know|recall|confirm|sure|(?:found|see|note|read) that)\\b)`,
  '\\b(?:please|could|may|might|can|should|to) (?:also )?(?:ask|try|contact|check with|rephrase|reach out)\\b',
  '\\blanguage model\\b',
);

const CLAUSE_BREAK = new RegExp(
  `(${[
    '[;:,()—–](?: (?:and|or|but|so|yet|however|although|though|because|while)\\b)?',
    ' (?:-|and|or|but|so|yet|although|though|because|since|while|whereas|with|without) ',
  ].join('|')})`,
  'i',
);
/** These may join the items of a list, as well as clauses. */
const MAY_JOIN_ITEMS = /^,? ?(?:and|or|with|without)? ?$|^[()]$/i;
const HAS_VERB = new RegExp(`\\b${AUXILIARY}\\b`, 'i');
const EMBEDS_QUESTION = /\b(?:whether|what|if|how|when|which|who|where|why)\b/i;
const LONGEST_ITEM_WORDS = 5;

/** The clauses of a sentence that state something. A hedge, a question or a greeting excuses its own clause alone. */
export function assertionsIn(sentence: string): string {
  const isQuestion = /\?[\s*_]{0,4}$/.test(sentence);
  const parts = sentence.split(CLAUSE_BREAK);
  let asserted = '';
  let excused = '';
  for (let index = 0; index < parts.length; index += 2) {
    const [joint = '', clause = ''] = [parts[index - 1], parts[index]];
    if (excused && continuesClause(excused, joint, clause)) excused += joint + clause;
    else if (assertsNothing(clause, isQuestion)) excused = clause;
    else [asserted, excused] = [asserted + joint + clause, ''];
  }
  return asserted;
}

function assertsNothing(clause: string, isQuestion: boolean): boolean {
  const hedge = FINDS_NOTHING.exec(clause);
  if (hedge) return !LAYS_DOWN.test(clause.slice(0, hedge.index).split(EMBEDS_QUESTION)[0] ?? '');
  if (isQuestion && ASKS.test(clause)) return !statesRule(clause.split(/\bthat\b/)[1] ?? '');
  const [main = ''] = clause.split(EMBEDS_QUESTION);
  return CONVERSES.test(clause) && !LAYS_DOWN.test(main) && !SAYS.test(main);
}

/** "Nothing on pets, cars or bicycles" and "does not say whether pets fly or must be declared" are each one clause. */
function continuesClause(clause: string, joint: string, next: string): boolean {
  if (!MAY_JOIN_ITEMS.test(joint)) return false;
  if (EMBEDS_QUESTION.test(next.trim().split(' ')[0] ?? '')) return true;
  if (EMBEDS_QUESTION.test(clause) && !/^,(?! or)|^ and/i.test(joint)) return true;
  if (HAS_VERB.test(next.split(EMBEDS_QUESTION)[0] ?? '')) return ASKS.test(next);
  return !/\band\b|^,$/i.test(joint) || next.trim().split(/\s+/).length <= LONGEST_ITEM_WORDS;
}
