import type { PauseMode } from '../domain/events.js';
import {
  type Checks,
  type Clearances,
  type Concern,
  type Evidence,
  firmConcern,
  type Reason,
} from '../domain/findings.js';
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

/** The highest tier that a concern asks for. One that the policy no longer has counts as its highest. */
export function strictestTier({ tiers }: Policy, concerns: readonly Pick<Concern, 'tier'>[]): Tier {
  const ranks = concerns.map(({ tier }) => (tier === null ? 0 : tiers.findIndex(({ name }) => name === tier)));
  return tiers.at(ranks.includes(-1) ? -1 : Math.max(0, ...ranks)) ?? tiers[0];
}

/** A recorded draft's concerns. Format 1 kept one tier for all its reasons, and none could be lifted. */
export function concernsOf({ concerns, screening, evidence }: Checks): Concern[] {
  const recorded = screening.reasons.map(({ layer, text }) => firmConcern(layer, text, screening.tier));
  return concerns ?? [...recorded, ...evidenceConcerns(evidence)];
}

export function evidenceConcerns({ findings }: Evidence): Concern[] {
  return findings.map(({ text, span }) => ({ ...firmConcern('evidence', text), ...(span && { span }) }));
}

export function reasonOf({ source, text }: Concern): Reason {
  return { layer: source, text };
}
