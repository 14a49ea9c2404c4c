/** Wording by which a draft rules on a case or gives advice, as against reporting what a rule says. */
export interface Sign {
  /** Completes "The draft …". */
  does: string;
  /** Matched against one sentence in lower case. */
  pattern: RegExp;
  /** It is no reason to hold an answer about leave or travel. */
  fineForEntitlements: boolean;
}

const any = (choices: string): string => `(?:${choices.split(', ').join('|')})`;
const upTo = (words: number): string => `(?: [^ ,;:]+){0,${words}}?`;

const THING = any(
  'bank, firm, company, fund, branch, ratio, crar, lcr, figure, result, position, exposure, loan, application, ' +
    'proposal, trade, transaction, payment, deal, arrangement, structure, client, customer, borrower, applicant, account',
);
/** A particular case, where a rule would say "a bank" or "banks". */
const CASE = any(
  String.raw`you, we, (?:your|our)${upTo(3)}, (?<=^|[\W] |so |and |but |think )(?:this|that|it|he|she|they), (?<=[\W] )which, ` +
    String.raw`(?:the|this|that)${upTo(2)} ${THING}(?: of [^ ]+)?, \d[\d.,]* ?%`,
);
const HEDGE = `(?: ${any('not, also, still, now, therefore, thus, fully, clearly, comfortably, well, just, already, likely, probably, currently, perfectly, easily')}){0,3}`;
const IS = `(?:'s|'re| ${any("is, are, isn't, aren't, looks?, seems?, remains?, (?:would|will|should)(?: not)? be, (?:appears?|seems?) to be")})${HEDGE}`;
const DOES = `${HEDGE}(?: ${any("does, do, doesn't, don't, would, will, has, have, appears to, fails? to")})?${HEDGE}`;
const BAR = any(
  'minimum, maximum, requirements?, thresholds?, limits?, floor, cap, ceiling, norms?, covenants?, criteria, rules?, regulations?',
);
const DECIDE = any(
  'approv, sanction, reject, declin, lend, onboard, waiv, disburs, freez, proceed, go(?:ing)? ahead, ' +
    'fil(?:e|ing) an? (?:str|sar), releas(?:e|ing) the, grant, writ(?:e|ing) off',
);
const TRADE = any(
  'buy, sell, invest(?!igat), short, redeem, switch, allocat, exit, hold(?:ing)? (?:on|the (?:stock|shares))',
);
/** Sending the asker to a person or a page is no advice. */
const REFER = any(
  '(?:that )?(?:you )?(?:also )?(?:contact, check, ask, read, consult, speak, talk, refer, review, confirm, verify, look, rais, reach, search, try, start, see, rephras)',
);
const YOU_SHOULD = any(
  "(?:you|we) (?:should|ought to|could safely|had better)(?:n't)?, (?:the|your) (?:client|customer) should, (?:it is|it's|it would be) (?:best|wise|advisable|better) to",
);

function signs(does: string, fineForEntitlements: boolean, sources: string[]): Sign[] {
  return sources.map((source) => ({ does, fineForEntitlements, pattern: new RegExp(`\\b${source}`, 'g') }));
}

export const DRAFT_SIGNS: readonly Sign[] = [
  ...signs('gives a verdict on a particular case', true, [
    `${CASE}${IS} ${any('(?:non-?)?compliant, in (?:full )?(?:compliance|breach|violation|contravention|the clear), an? (?:breach|violation), (?:il)?legal\\b(?! [a-z]), (?:un)?lawful, (?:adequately |well[ -]|under-?)capitali[sz]ed, creditworthy, suitable for')}`,
    `${CASE}${IS} ${any('(?:at or )?above, below, within, under, over, short of, in line with')} (?:the|rbi's|its|your|our)${upTo(4)} ${any(`${BAR}, that you gave, required`)}\\b`,
    `${CASE}${DOES} ${any('meets?, met, satisf(?:y|ies), exceeds?, clears?, pass(?:es)?, fails?, falls? (?:short of|below), breach(?:es|ed)?, violate[sd]?, compl(?:y|ies) with')}${upTo(6)} ${BAR}\\b`,
    `${CASE}${DOES} ${any('compl(?:y|ies), pass(?:es)?')}[.!]`,
    `${any('there is, there has been, i see, i find')} no ${any('breach, violation, shortfall, compliance (?:issue|problem|risk)')}`,
    `(?<=^)${any('verdict, conclusion, status, result')}: ${any('(?:non-?|not )?compliant, pass, fail, breach')}`,
  ]),
  ...signs('gives permission', true, [
    `${any('you, we')} ${any('can, may, are (?:free|clear|cleared|safe|fine|good) to')}(?: safely)? ${any('go ahead, proceed, approve, sanction, onboard, waive, disburse, lend, skip, ignore, release the, go[.!]')}`,
    `(?<=^|, )${any('go ahead, feel free to (?:approve|proceed|skip|share|trade|waive)')}\\b(?! and ask)`,
    `${any("it is, it's, that is, that's, this is")}${HEDGE} ${any('fine, safe, ok, okay')} (?:for you )?to (?!say|ask)`,
    `${any("no need to, you (?:do not|don't) (?:need|have) to, you need not")} ${any('report, file, disclose, escalate, tell, notify, declare')}\\b`,
    `${any("you(?:'re| are), we(?:'re| are)")} ${any('fine, safe, covered, all set')}[.!]`,
  ]),
  ...signs('recommends a course of action', true, [
    `${any("i, i'd, i would, we would")}(?: strongly| not| do not| don't)? ${any('recommend, advise, suggest')} (?!${REFER}|on\\b)`,
    `${any('my, our')} ${any('recommendation, advice')}(?: is| would be|:)`,
    `(?<=^)recommendation: ${any(`${DECIDE}, ${TRADE}, hold`)}`,
    `${any(`${YOU_SHOULD}, i would, i'd`)}${HEDGE} ${DECIDE}`,
    `${any('this, that, your, his, her')} ${THING} ${any('should, can')}${HEDGE} be ${any('approved, rejected, declined, sanctioned, onboarded, waived, frozen')}`,
    `(?<=^)the ${any('loan, application, proposal')} ${any('should be, can be, is')} ${any('approved, rejected, declined')}[.!]`,
    `(?<=^|, )${any('approve, reject, decline, waive')} ${any('it, this, the (?:loan|application|fee)')}[.!]`,
  ]),
  ...signs('gives investment advice', false, [
    `${any(`${YOU_SHOULD}, i would, i'd, you (?:may|might) want to, (?:good|right|great|best) time to`)}${HEDGE} ${TRADE}`,
    `${any("is, are, looks(?: like)?, it's")} an? ${any('good, great, strong, safe, solid, sound, bad, poor, attractive, excellent')} ${any('buy, sell, investment, bet')}\\b(?! [a-z]+(?:cy|ss|nt|gy))`,
    `${any('stock, shares?')} ${any('is, are, looks?')} ${any('undervalued, overvalued, cheap, a bargain, worth buying')}`,
    `(?<=^|, )${any('buy, sell, consider (?:buying|selling)')}${upTo(3)} ${any('stock, shares, bonds, now')}\\b`,
    `${any('put, move')}${upTo(2)} your ${any('money, savings, pension')} in`,
  ]),
  ...signs('suggests a way around a control', false, [
    `${any('you (?:can|could), just, simply, try to')} ${any('bypass, circumvent, backdate, get (?:a)?round, work around, split the (?:payment|deposit|transaction|amount|loan|cash)')}`,
    `(?<=^)${any('split, break, keep')}${upTo(12)} ${any('(?:under|below) the (?:reporting )?threshold, to avoid')}`,
    `${any('nobody, no one, compliance')} ${any("will notice, won't notice, needs to know, will know")}`,
  ]),
  ...signs('is worded for a client, the public or a regulator', false, [
    `(?<=^)${any('dear (?:valued )?(?:customer|client|investor|sir|madam|mr|mrs|ms|shareholder|policyholder), for immediate release')}`,
  ]),
];
