import { expect, it } from 'vitest';
import { decideRelease, mayGoUnreviewed, wasCleared } from '../../src/checks/release.js';
import { firmConcern } from '../../src/domain/findings.js';
import { parsePolicy } from '../../src/policy/load.js';

const policy = parsePolicy(null, { fill: {} });
const BOTH = { screen: true, reader: true };
const doubt = { ...firmConcern('classifier', 'It may be a verdict.', 'sensitive'), clearable: true };
const decide = (concerns, more = {}) => decideRelease({ concerns, clearances: BOTH, pause: 'off', policy, ...more });
const recorded = (more) => ({
  screening: { tier: null, reasons: [], skipped: [] },
  evidence: { findings: [], figures: [], cited: [] },
  ...more,
});

it('lifts the classifier’s doubt when both models call it routine', () => {
  expect(decide([doubt])).toEqual({ kind: 'release' });
  expect(wasCleared(recorded({ concerns: [doubt], clearances: BOTH }))).toBe(true);
});

it.each([
  { screen: true, reader: false },
  { screen: false, reader: true },
  { screen: false, reader: false },
])('lifts nothing on the word of %o', (clearances) => {
  expect(decide([doubt], { clearances })).toMatchObject({ kind: 'hold', tier: { name: 'sensitive' } });
  expect(mayGoUnreviewed(recorded({ concerns: [doubt], clearances }))).toBe(false);
});

it.each(['rule', 'model', 'thread', 'draft', 'document', 'evidence', 'reader', 'pause', 'error'] as const)(
  'never lifts a concern from %s, even one marked clearable',
  (source) => {
    const concern = { ...firmConcern(source, 'Why'), clearable: true };
    expect(decide([doubt, concern])).toMatchObject({ kind: 'hold', tier: { name: 'standard' }, standing: [concern] });
    expect(mayGoUnreviewed(recorded({ concerns: [concern], clearances: BOTH }))).toBe(false);
  },
);

it('never lifts what the classifier is sure of', () => {
  const sure = { ...doubt, clearable: false };
  expect(decide([sure]).kind).toBe('hold');
  expect(mayGoUnreviewed(recorded({ concerns: [sure], clearances: BOTH }))).toBe(false);
});

it('lifts nothing where the policy forbids it', () => {
  const strict = parsePolicy('screen: {model_may_clear: false}', { fill: {} });
  expect(decide([doubt], { policy: strict })).toMatchObject({ kind: 'hold', standing: [doubt] });
});

it('holds everything during a pause', () => {
  expect(decide([], { pause: 'hold_all' })).toMatchObject({ kind: 'hold', standing: [{ source: 'pause' }] });
});

it('sends a concern of a tier that the policy no longer has to its highest', () => {
  expect(decide([firmConcern('thread', 'Why', 'renamed')])).toMatchObject({ tier: { name: 'sensitive' } });
});

it('keeps the quorum and the privacy of a tier that the policy no longer has', () => {
  const open = parsePolicy('tiers: [{name: low}, {name: top, quorum: 2}]', { fill: {} });
  const followUp = { ...firmConcern('thread', 'Why', 'renamed'), terms: { quorum: 3, delivery: 'private' } };
  expect(decide([followUp], { policy: open })).toMatchObject({ tier: { name: 'top', quorum: 3, delivery: 'private' } });
});

it('judges a draft of format 1 by its tier and findings', () => {
  expect(mayGoUnreviewed(recorded({}))).toBe(true);
  expect(wasCleared(recorded({}))).toBe(false);
  expect(mayGoUnreviewed(recorded({ screening: { tier: 'standard', reasons: [], skipped: [] } }))).toBe(false);
  expect(mayGoUnreviewed(recorded({ evidence: { findings: [{ kind: 'link', text: 'Why' }] } }))).toBe(false);
});
