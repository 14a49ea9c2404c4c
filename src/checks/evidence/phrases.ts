// English wordings that show what a sentence is doing. Figures, quotations and citations are checked in any language.

export function anyOf(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|'), 'i');
}

const NOT = "(?: ?not|n['’]t|['’]t)";
const FEW_WORDS = "(?:[\\w'’-]{1,30} ){0,4}";
const AUTHORITY =
  '(?:polic(?:y|ies)|documents?|circulars?|directions?|regulations?|rules?|rulebook|guidelines?|guidance|handbook|' +
  'manual|framework|filings?|reports?|standards?|law|act|regulator|RBI|SEBI|SEC|Basel)';

/** "The policy says", "according to the circular". */
export const ATTRIBUTES = anyOf(
  `\\b(?:according to|as per|under|per) ${FEW_WORDS}${AUTHORITY}\\b`,
  `\\b${AUTHORITY} (?:\\w+ ){0,2}(?:say|state|require|set|allow|permit|prohibit|forbid|ban|define|mandate)s?\\b`,
  `\\b${AUTHORITY} (?:\\w+ ){0,2}(?:specifies|provides|caps|limits|shows)\\b`,
  '\\bit (?:says|states|is (?:stated|mentioned|specified)) that\\b',
);

/** "Staff must", "alcohol is not reimbursed". */
export const LAYS_DOWN = anyOf(
  '\\b(?:must|shall|may not|cannot be)\\b',
  `\\b(?:is|are)${NOT}? (?:required|allowed|permitted|prohibited|forbidden|banned|entitled|eligible|mandatory)\\b`,
  `\\b(?:is|are)${NOT}? (?:exempt|capped|reimbursed|reimbursable)\\b`,
  `\\b(?:you|employees|staff|banks|firms) (?:can|may)${NOT}? (?:claim|accept|carry|take|book|lend|hold)\\b`,
  `\\b(?:employees|staff|banks|firms) (?:do${NOT} )?(?:have|need) to\\b`,
);

/** A word that makes a figure near it a rule's, not a measurement's. */
export const RULE_WORD = anyOf(
  '\\b(?:minimum|maximum|limit|cap|ceiling|floor|threshold|allowance|entitlement|deadline|require\\w*|must|shall)\\b',
);

const SEARCHER = `(?:I|we|it|they|${AUTHORITY}|library|passages?|pages?|sources?|results?|search|table|text)`;

/** "I could not find", "the documents do not say". */
export const FINDS_NOTHING = anyOf(
  `\\b(?:could|can|did|was|am)${NOT}(?: able to)? (?:find|see|locate|confirm|verify|answer|tell|say)\\b`,
  `\\b${SEARCHER} ${FEW_WORDS}(?:do|does|did)${NOT} (?:\\w+ ){0,3}` +
    '(?:say|cover|mention|address|contain|include|specify|state|answer|have|give|know|provide|define|set)\\b',
  "\\b(?:I am|I['’]m|I was) unable to\\b",
  '\\b(?:(?:found|find|returned|says?) no(?:thing)?|nothing (?:in|on|about|relevant)|(?:is|are) silent)\\b',
  `\\bnone of ${FEW_WORDS}${SEARCHER}\\b`,
  '\\bno (?:\\w+ ){0,2}(?:answer|information|mention|passages?|documents?|results?|guidance|match\\w*)\\b',
  '\\bnot (?:covered|mentioned|addressed|found|stated|specified) (?:in|by)\\b',
);

/** A question, or an offer of help, which may speak of rules without stating one. */
export const OFFERS = anyOf('\\?[\\s*_]{0,4}$', '^[\\W_]{0,8}(?:I can|ask me|you can ask)\\b');

/** The bot speaks of itself or asks for something, as in "to work that out I need the amount". */
export const SPEAKS_FOR_ITSELF = /\b(?:I|me|[Pp]lease)\b/;

/** A greeting, a lead-in, or advice on whom to ask. */
export const CONVERSES = anyOf(
  "^[\\W_]{0,8}(?:hi|hello|hey|thanks|thank you|sorry|try|ask|contact|let me|here (?:is|are)|I|you['’]re welcome)\\b",
  '\\b(?:please|could|may|might|can|should|to) (?:also )?(?:ask|try|contact|check with|rephrase|reach out)\\b',
  '\\blanguage model\\b',
);
