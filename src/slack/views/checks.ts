import type { KnownBlock } from '@slack/web-api';
import { type Case, type Draft, draftOf, holdOf } from '../../cases/case.js';
import type { SpotCheckCount, SpotCheckTally } from '../../cases/spot-checks.js';
import { concernsOf, wasCleared } from '../../checks/release.js';
import type { Preview } from '../../desk/actions.js';
import { citationOf, statusNote } from '../../domain/documents.js';
import type { Finding, Reason, Span } from '../../domain/findings.js';
import type { ReadClaim } from '../../domain/reading.js';
import { context, DIVIDER, md, smallPrint } from './blocks.js';
import type { SlackLinks } from './links.js';
import { fromMarkdown } from './markdown.js';
import { bold, bullet, italic, line, type Paragraph, quote, rich, titled } from './rich.js';
import { excerpt } from './text.js';

const CLAIMS_SHOWN = 12;

/** These checks find particular faults. Each is named once as a reason, and its findings are listed to be checked. */
const FAULT_FINDERS: Partial<Record<Reason['layer'], string>> = {
  evidence: 'The model’s draft failed the evidence check.',
  reader: 'The second reader found fault with the model’s draft.',
  document: 'The model’s draft rests on a document that is not in force.',
};

/** Why the case was held, then what the officer should check in the text as it now stands. */
export function concernBlocks(c: Case): KnownBlock[] {
  const hold = holdOf(c);
  const draft = draftOf(c);
  const [first = '', ...others] = new Set(hold.reasons.map(({ layer, text }) => FAULT_FINDERS[layer] ?? text));
  const faults = concernsOf(draft).filter(
    ({ source, span }) => (source === 'document' || source === 'reader') && survivesEdit(draft, span),
  );
  const warnings = [...faults.map(({ text }) => text), ...draft.evidence.findings.map(findingForOfficer)];
  return [
    ...rich(line(bold('Why it was held: '), first)),
    ...others.flatMap(smallPrint),
    ...titled(
      '⚠️ Check before you decide',
      [...warnings, ...hold.warnings, ...draft.notices, ...(draft.cautions ?? [])].map((text) => bullet(text)),
    ),
  ];
}

/** For a released answer that only the two models kept from being held. */
export function clearanceBlocks(c: Case): KnownBlock[] {
  const draft = draftOf(c);
  if (c.hold || !wasCleared(draft)) return [];
  const doubts = concernsOf(draft).map(({ text }) => text);
  return rich(line(bold('The classifier was in doubt, and both models called it routine. '), doubts.join(' ')));
}

export function spotCheckBlocks({ cleared, standing, others }: SpotCheckTally): KnownBlock[] {
  const missRate = (title: string, { done, missed }: SpotCheckCount): Paragraph[] =>
    done > 0 ? [line(bold(title), `${missed} missed of ${done} (${Math.round((100 * missed) / done)}%)`)] : [];
  return rich(
    ...missRate('Spot checks of routine answers: ', others),
    ...missRate('Spot checks of answers that the models cleared: ', cleared),
    ...missRate('Spot checks of standing answers: ', standing),
  );
}

/** Each claim beside its page's words. The doubtful ones come first, and only supported ones are ever left off. */
export function claimBlocks(draft: Draft): KnownBlock[] {
  if (!draft.reading) return [];
  const claims = draft.reading.claims.filter(({ span }) => survivesEdit(draft, span));
  const doubtful = claims.filter(({ verdict }) => verdict === 'contradicted' || verdict === 'not_on_page');
  const supported = claims.filter(({ verdict }) => verdict === 'supported');
  const rest = supported.length - CLAIMS_SHOWN;
  return titled(`Claims, as read by ${draft.reading.model}`, [
    ...(draft.edited ? [line(italic('It read the model’s draft. What the edit changed has not been read.'))] : []),
    ...[...doubtful, ...supported.slice(0, CLAIMS_SHOWN)].flatMap(claimLines),
    ...(rest > 0 ? [line(`…and ${rest} more, each supported by its source.`)] : []),
  ]);
}

function claimLines({ claim, verdict, source, words }: ReadClaim): Paragraph[] {
  const text = excerpt(claim.replace(/^[-*+] |\*\*/g, ''), 300);
  const pageWords = words ? [quote(`“${excerpt(words, 400)}”  `, italic(source))] : [];
  if (verdict === 'supported') return [line('✅ ', text), ...pageWords];
  const heading = verdict === 'contradicted' ? '❌ Contradicted: ' : '⚠️ Not on the pages cited: ';
  return [line(bold(heading), text), ...pageWords];
}

/** What was said of the whole draft is taken to survive any edit. */
function survivesEdit({ edited, original, text }: Draft, span: Span | undefined): boolean {
  return !edited || !span || text.includes(original.slice(span.start, span.end).trim());
}

/** A finding is worded for the model, which is told of its tools and what to do next. An officer needs the fault alone. */
export function findingForOfficer({ text }: Finding): string {
  return text
    .replace(
      / (?:Those returned include|None was returned|Cite it, work|Cite the page that|Give it as the page|Work it out again|Quote the exact|Leave it out).*$/s,
      '',
    )
    .replace(/: (?:cite the page that it comes from|say so, and do not give it as the document's)\.$/, '.')
    .replace(
      'is not a page that a tool returned',
      'is not a page that was read, or that can be read where this was asked',
    )
    .replace('in the text shown from', 'on')
    .replace("in a tool's result", 'in a calculation')
    .replace('was not in the question', 'is not to one of the firm’s own hosts, so it will not be clickable');
}

/** How an officer's text will look, with what the evidence check found in it. */
export function previewBlocks({ text, evidence }: Preview, { ownHosts }: SlackLinks): KnownBlock[] {
  const notInForce = evidence.cited.filter(({ status }) => status !== 'in_force');
  const faults = [
    ...evidence.findings.map(findingForOfficer),
    ...notInForce.map((page) => `${citationOf(page)} is ${statusNote(page)}.`),
  ];
  return [
    ...(faults.length > 0
      ? titled(
          '⚠️ Check before you approve',
          faults.map((fault) => bullet(fault)),
        )
      : smallPrint('✅ The evidence check found no fault in its citations, quotations or figures.')),
    context(md`*PREVIEW.* Nothing is approved yet. Submit again to approve this text, or change it below.`),
    ...fromMarkdown(text, ownHosts).slice(0, 60),
    DIVIDER,
  ];
}
