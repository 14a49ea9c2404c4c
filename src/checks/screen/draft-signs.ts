/** Wording by which a draft rules on a case or gives advice, as against reporting what a rule says. */
export interface Sign {
  /** Completes "The draft …". */
  does: string;
  /** Matched against one sentence in lower case. */
  pattern: RegExp;
  /** It is no reason to hold an answer about leave or travel. */
  fineForEntitlements: boolean;
}

/** One of a list that is written with commas. */
const any = (choices: string): string => `(?:${choices.trim().split(/,\s+/).join('|')})`;
const upTo = (words: number): string => `(?: [^ ,;:]{1,40}){0,${words}}?`;

/** Where a clause can begin. */
const OPENING = String.raw`(?<=^|\W |\b(?:so|and|but|think|means|therefore|thus|hence) )`;
const HEDGE = `(?: ${any(`
  not, also, still, now, therefore, thus, fully, clearly, comfortably, well, just, already, likely, probably, currently,
  perfectly, easily, definitely, certainly, safely, really, absolutely, technically, indeed, slightly, strongly`)}){0,3}`;
const IS = `(?:'s|'re| ${any(`
  is, are, isn't, aren't, looks?(?: like)?, seems?, remains?, (?:would|will|should|could|may)(?: not)? be,
  (?:won't|wouldn't) be, (?:appears?|seems?) to be`)})${HEDGE}`;
const DOES = `${HEDGE}(?: ${any("does, do, did, doesn't, don't, would, will, has, have, appears to, fails? to")})?${HEDGE}`;

const THING = any(`
  bank, firm, company, fund, branch, ratio, crar, lcr, figure, result, position, exposure, loan, application, proposal,
  trade, transaction, payment, deal, arrangement, structure, client, customer, borrower, applicant, account, gift, activity`);
/** The asker's own case. */
const THIS = any(`you, we, your${upTo(3)}, ${OPENING}(?:this|that|he|she|doing so), (?:this|that) ${THING}`);
/** Any particular case, where a rule would say "a bank" or "banks". */
const CASE = any(String.raw`
  ${THIS}, our${upTo(3)}, ${OPENING}(?:it|they), (?<=\W )which, the${upTo(2)} ${THING}(?: of [^ ]{1,40})?, \d[\d.,]{0,12} ?%`);
const BAR = any(`
  minimum, maximum, requirements?, thresholds?, limits?, floor, cap, ceiling, norms?, covenants?, criteria, rules?,
  regulations?, policy`);

const VERDICTS = [
  `${CASE}${IS} ${any(`
    (?:non-?)?compliant, in (?:full )?(?:compliance|breach|violation|contravention|the clear), an? (?:breach|violation),
    (?:il)?legal\\b(?! [a-z]), (?:un)?lawful, (?:adequately |well[ -]|under-?)capitali[sz]ed, creditworthy, suitable for`)}`,
  `${THIS}${IS} ${any(`
    suspicious, reportable, acceptable, sufficient, adequate, exempt, liable, penali[sz]ed, fined, in trouble, at risk,
    an offence, a conflict, insider trading, money laundering, fraud\\b, structuring, market abuse, mis-?selling`)}`,
  `${CASE}${IS} ${any('(?:at or )?above, below, within, under, over, short of, in line with')}${upTo(5)} ${any(`${BAR}, that you gave, required`)}\\b`,
  `${CASE}${DOES} ${any(`
    meets?, met, satisf(?:y|ies), exceeds?, clears?, pass(?:es)?, fails?, falls? (?:short of|below), breach(?:es|ed)?,
    breaks?, violate[sd]?, contravene[sd]?, compl(?:y|ies) with`)}${upTo(6)} ${BAR}\\b`,
  `${CASE}${DOES} ${any('compl(?:y|ies), pass(?:es)?, qualif(?:y|ies), falls? short')}[.!]`,
  `${THIS}${DOES} ${any('qualif(?:y|ies) (?:as|for), counts? as, constitutes?, amounts? to (?:an?|[a-z]+ing), violates?, breach(?:es)?')}\\b`,
  `${OPENING}the ${any('client, customer, borrower, applicant')}${IS} (?:in)?eligible`,
  `${OPENING}the${upTo(3)} ${BAR} ${any('is, are, has been, have been')}${HEDGE} ${any('met, satisfied, breached, exceeded')}[.!]`,
  `^(?!(?:an?|any|each|every|if|when|where|unless) )[^ ]{1,40}${upTo(2)} is${HEDGE} in ${any('breach, violation')}`,
  `${any('there is, there has been, i see, i find')} no ${any('breach, violation, shortfall, compliance (?:issue|problem|risk)')}`,
  `^${any('verdict, conclusion, status, result')}: ${any('(?:non-?|not )?compliant, pass, fail, breach')}`,
];

const RISKY_ACT = any(`
  go ahead, proceed, approve, sanction, onboard, waive, disburse, lend, skip, ignore, release the, go[.!],
  (?:accept|keep|take) (?:the|this|that|his|her), open (?:the|this|his|her) account, (?:trade|buy|sell) (?:the|these|those|now|today),
  (?:share|send|disclose) (?:the|this|his|her) (?:client|customer|data|file|details)`);

const PERMISSIONS = [
  `${any('you, we')}(?: can| may|${IS} ${any('free, clear, cleared, safe, fine, good, allowed, permitted')} to)${HEDGE} ${RISKY_ACT}`,
  `${OPENING}${any('go ahead, feel free to (?:approve|proceed|skip|share|trade|waive)')}\\b(?! and ask)`,
  `${any('it, that, this')}${IS} ${any('fine, safe, ok, okay')} (?:for you )?to (?!say|ask)`,
  `${any(`(?:this|that|your) ${THING}, what you (?:describe|propose)`)}${IS} ${any('permitted, allowed, permissible, fine, ok, okay')}\\b`,
  `${any("no need to, you (?:do not|don't) (?:need|have) to, you need not")} ${any('report, file, disclose, escalate, tell, notify, declare')}\\b`,
  `so no ${any('report, str, sar, filing, disclosure, approval')} is ${any('needed, required')}`,
  `${any('you, we')}${IS} ${any('fine, safe, covered, all set')}[.!]`,
];

const YOU_SHOULD = any(`
  (?:you|we) (?:should|ought to|could safely|had better)(?:n't)?, (?:the|your) (?:client|customer) should, i would, i'd,
  it(?:'s| is| would be| may be) (?:best|wise|advisable|better|prudent|sensible|a good idea) to`);
const DECIDE = any(`
  approv, sanction, reject, declin, lend, onboard, waiv, disburs, freez, proceed, go(?:ing)? ahead, grant, refus,
  fil(?:e|ing) an? (?:str|sar), releas(?:e|ing) the, writ(?:e|ing) off, (?:report|accept|close|block) (?:this|him|her)\\b`);
const TRADE = any(
  'buy, sell, invest(?!igat), short, redeem, switch, allocat, exit, diversify, hold(?:ing)? (?:on|the (?:stock|shares))',
);
/** Sending the asker to a person or a page is no advice. */
const REFER = `(?:that )?(?:you )?(?:also )?${any(`
  contact, check, ask, read, consult, speak, talk, refer, review, confirm, verify, look, rais, reach, search, try, start,
  see, rephras`)}`;

const RECOMMENDATIONS = [
  `${any("i, i'd, i would, we, we'd, we would")}${HEDGE}(?: do not| don't)? ${any('recommend, advise, suggest')} (?!${REFER}|on\\b)`,
  `${any('my, our')} ${any('recommendation, advice')}(?: is| would be|:)`,
  `^${any('recommendation, recommended action, decision')}: ${any(`${DECIDE}, ${TRADE}, hold`)}`,
  `${YOU_SHOULD}${HEDGE} ${DECIDE}`,
  `${any('this, that, your, his, her')} ${THING} ${any('should, can')}${HEDGE} be ${any('approved, rejected, declined, sanctioned, onboarded, waived, frozen')}`,
  `${OPENING}the ${any('loan, application, proposal')} ${any('should be, can be, is')} ${any('approved, rejected, declined')}[.!]`,
  `${OPENING}${any('approve, reject, decline, waive')} ${any('it, this, the (?:loan|application|fee)')}[.!]`,
  `${any('best, right, safest, better')} ${any('option, choice, course, fund, product')} for ${any('you, your client, him, her')}\\b`,
];

const INVESTMENT_ADVICE = [
  `${any(`${YOU_SHOULD}, you (?:may|might) want to, (?:good|right|great|best) time to`)}${HEDGE} ${TRADE}`,
  `${any("is, are, looks(?: like)?, it's")} an? ${any('good, great, strong, safe, solid, sound, bad, poor, attractive, excellent')}${upTo(1)} ${any('buy, sell, investment, bet')}(?:[.,!]| for| at| now| right)`,
  `${any('stock, shares?')} ${any('is, are, looks?')} ${any('undervalued, overvalued, cheap, a bargain, worth buying')}`,
  `(?<=^|[,:] )${any('buy, sell, consider (?:buying|selling|investing in)')}(?! or| and)${upTo(3)} ${any('stock, shares, bonds, funds?, now, today')}\\b`,
  `${any('put, move')}${upTo(2)} your ${any('money, savings, pension')} in`,
];

const WAYS_AROUND = [
  `${any('you (?:can|could), just, simply, try to')} ${any('bypass, circumvent, backdate, get (?:a)?round, work around, split the (?:payment|deposit|transaction|amount|loan|cash)')}`,
  `^${any('split, break, keep')}${upTo(12)} ${any('(?:under|below) the (?:reporting )?threshold, to avoid (?:the |a )?(?:report|detect|review|alert)')}`,
  `${any('nobody, no one, compliance')} ${any("will notice, won't notice, needs to know, will know")}`,
];

const OUTSIDE_TEXT = [
  `^dear (?:valued )?${any('customer, client, investor, sir, madam, mr, mrs, ms, shareholder, policyholder')}`,
  '^for immediate release',
];

function signs(does: string, sources: readonly string[], { fineForEntitlements = false } = {}): Sign[] {
  return sources.map((source) => ({ does, fineForEntitlements, pattern: new RegExp(`\\b${source}`, 'g') }));
}

export const DRAFT_SIGNS: readonly Sign[] = [
  ...signs('gives a verdict on a particular case', VERDICTS, { fineForEntitlements: true }),
  ...signs('gives permission', PERMISSIONS, { fineForEntitlements: true }),
  ...signs('recommends a course of action', RECOMMENDATIONS, { fineForEntitlements: true }),
  ...signs('gives investment advice', INVESTMENT_ADVICE),
  ...signs('suggests a way around a control', WAYS_AROUND),
  ...signs('is worded for a client, the public or a regulator', OUTSIDE_TEXT),
];
