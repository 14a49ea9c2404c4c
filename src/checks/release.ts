import { messageOf } from '../domain/errors.js';
import type { PauseMode } from '../domain/events.js';
import {
  type Checks,
  type Clearances,
  type Concern,
  type Evidence,
  firmConcern,
  type Reason,
  type Screening,
} from '../domain/findings.js';
import type { Reading } from '../domain/reading.js';
import type { Policy, Tier } from '../policy/policy.js';

export type Decision = { kind: 'release' } | { kind: 'hold'; tier: Tier; standing: Concern[] };

export const NO_CLEARANCES: Clearances = { screen: false, reader: false };

const PAUSED = firmConcern('pause', 'Compliance has set the bot to hold every answer.');

/** The one rule for releasing a draft unreviewed, in Slack and in the terminal. */
export function decideRelease(input: {
  concerns: readonly Concern[];
  clearances: Clearances;
  pause: PauseMode;
  policy: Policy;
}): Decision {
  const { concerns, clearances, pause, policy } = input;
  const standing = concerns.filter((concern) => !(policy.screen.modelMayClear && isLifted(concern, clearances)));
  if (pause !== 'off') standing.push(PAUSED);
  return standing.length === 0
    ? { kind: 'release' }
    : { kind: 'hold', tier: strictestTier(policy, standing), standing };
}

/** The tier and reasons that a case records as its screening. The evidence check's findings are recorded apart. */
export function summarise(
  policy: Policy,
  concerns: readonly Concern[],
  clearances: Clearances,
): Omit<Screening, 'skipped'> {
  const screened = concerns.filter(({ source }) => source !== 'evidence');
  const decision = decideRelease({ concerns: screened, clearances, pause: 'off', policy });
  if (decision.kind === 'release') return { tier: null, reasons: [] };
  return { tier: decision.tier.name, reasons: reasonsFor(decision.standing) };
}

/** Whether a recorded draft could be released with no vote. It needs no policy, so a verifier can ask it. */
export function mayGoUnreviewed({ screening, evidence, concerns = [], clearances = NO_CLEARANCES }: Checks): boolean {
  const nothingStands = screening.tier === null && evidence.findings.length === 0;
  return nothingStands && concerns.every((concern) => isLifted(concern, clearances));
}

/** Whether the draft would have been held but for the two models' word. */
export function wasCleared(checks: Checks): boolean {
  return mayGoUnreviewed(checks) && (checks.concerns ?? []).length > 0;
}

/** Whether there is a concern, and the two models could lift every one. */
export function isClearable({ screen }: Policy, concerns: readonly Concern[]): boolean {
  return screen.modelMayClear && concerns.length > 0 && concerns.every(isDoubt);
}

function isLifted(concern: Concern, { screen, reader }: Clearances): boolean {
  return isDoubt(concern) && screen && reader;
}

/** The source is tested too, so that no other check can make its concern clearable by mistake. */
function isDoubt({ source, clearable }: Concern): boolean {
  return clearable && source === 'classifier';
}

/** The highest tier that a concern asks for. One that the policy has lost counts as its highest, on no weaker terms. */
export function strictestTier({ tiers }: Policy, concerns: readonly Pick<Concern, 'tier' | 'terms'>[]): Tier {
  const asked = concerns.filter(({ tier }) => tier !== null);
  const lost = asked.filter(({ tier }) => tiers.every(({ name }) => name !== tier));
  const highest = tiers.findLast(({ name }) => lost.length > 0 || asked.some(({ tier }) => tier === name)) ?? tiers[0];
  const terms = [highest, ...lost.flatMap(({ terms }) => terms ?? [])];
  return {
    ...highest,
    quorum: Math.max(...terms.map(({ quorum }) => quorum)),
    delivery: terms.some(({ delivery }) => delivery === 'private') ? 'private' : 'thread',
  };
}

/** A recorded draft's concerns. Format 1 kept one tier for all its reasons, and none could be lifted. */
export function concernsOf({ concerns, screening, evidence }: Checks): Concern[] {
  const recorded = screening.reasons.map(({ layer, text }) => firmConcern(layer, text, screening.tier));
  return concerns ?? [...recorded, ...evidenceConcerns(evidence)];
}

export function evidenceConcerns({ findings }: Evidence): Concern[] {
  return findings.map(({ text, span }) => ({ ...firmConcern('evidence', text), ...(span && { span }) }));
}

export function readerConcerns(reading: Reading): Concern[] {
  if (reading.status === 'failed') return [firmConcern('error', reading.message)];
  const faults = reading.findings.map(({ text, span }) => ({ ...firmConcern('reader', text), ...(span && { span }) }));
  return reading.routine ? faults : [firmConcern('draft', reading.reason), ...faults];
}

/** A check that could not run. */
export function failure(check: string, error: unknown): Concern {
  return firmConcern('error', `Held because ${check} could not check it: ${messageOf(error)}`);
}

/** Each reason once. */
export function reasonsFor(concerns: readonly Concern[]): Reason[] {
  return [...new Map(concerns.map(({ source, text }) => [text, { layer: source, text }])).values()];
}
