import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/domain/errors.js';
import { sha256 } from '../../src/domain/hash.js';
import { examplesAsYaml } from '../../src/policy/examples.js';
import { gapsIn } from '../../src/policy/gaps.js';
import { LONGEST_POLICY, parsePolicy } from '../../src/policy/load.js';
import { shippedPolicy } from '../../src/policy/shipped.js';

const fill = { channel: 'C1', approvers: ['U1', 'S1'] };
const load = (text: string | null) => parsePolicy(text, { file: 'firm.yaml', fill });
const terms = (text: string | null) => ({ ...load(text), text: '', version: '', isFirmsOwn: false });

describe('the built-in policy', () => {
  it('runs on a channel and approvers alone', () => {
    const policy = load(null);
    for (const tier of policy.tiers) {
      expect(tier).toMatchObject({ channel: 'C1', approvers: ['U1', 'S1'], quorum: 1 });
    }
    expect(policy.tiers.map(({ delivery }) => delivery)).toEqual(['thread', 'private']);
    expect(policy.access).toEqual({ guests: false, outsideUsers: false, sharedChannels: false });
    expect(gapsIn(policy)).toEqual([]);
  });

  it('loads with neither, and says what is missing', () => {
    const gaps = gapsIn(parsePolicy(null, { fill: {} })).join('\n');
    expect(gaps).toMatch(/COMPLIANCE_CHANNEL/);
    expect(gaps).toMatch(/APPROVERS/);
  });

  it.each(['', '# nothing yet\n', '---\n', shippedPolicy().text])(
    'is what an empty or copied file gives (%#)',
    (text) => {
      expect(terms(text)).toEqual(terms(null));
    },
  );

  it('is still valid with every commented-out setting switched on', () => {
    const text = shippedPolicy().text.replace(/^( *)# ( *(?:- |[a-z_]+:(?: |$)))/gm, '$1$2');
    const policy = load(text);
    expect(policy.tiers[1]).toMatchObject({ quorum: 2, delivery: 'private', channel: 'C0123456789' });
    expect(policy.collections.get('board')).toEqual(['C0123456789']);
  });

  it('cannot be changed', () => {
    const policy: any = load('collections: {board: [C2]}');
    expect(() => policy.tiers[0].approvers.push('U9')).toThrow(TypeError);
    expect(() => policy.collections.delete('board')).toThrow(TypeError);
    expect(() => policy.collections.get('board').push('C3')).toThrow(TypeError);
  });
});

describe("a firm's file", () => {
  it('wins over the settings, and a tier wins over the top of the file', () => {
    const { tiers } = load('channel: C2\nquorum: 2\ntiers:\n- name: a\n- {name: b, channel: G3, approvers: "W1, U2"}');
    expect(tiers).toMatchObject([
      { channel: 'C2', quorum: 2, approvers: ['U1', 'S1'] },
      { channel: 'G3', quorum: 2, approvers: ['W1', 'U2'] },
    ]);
  });

  it('gives its first tier every kind that no other names', () => {
    const { tiers } = load('tiers:\n- name: a\n- {name: b, kinds: inside_information}');
    expect(tiers.map(({ kinds }) => kinds.length)).toEqual([9, 1]);
  });

  it('adds to the shipped rules and examples unless it says otherwise', () => {
    const own = 'tiers: [{name: a, examples: [Mine], rules: [{reason: Secret, phrases: falcon}]}]';
    expect(load(own).tiers[0].rules.length).toBeGreaterThan(1);
    const alone = load(`${own}\nshipped: {rules: false, examples: no}`);
    expect(alone.tiers[0]).toMatchObject({ rules: [{ reason: 'Secret' }], examples: ['Mine'] });
    expect([...alone.tiers[0].kinds.flatMap(({ examples }) => examples), ...alone.shippedRoutineExamples]).toEqual([]);
  });

  it('reads values as people type them', () => {
    const policy = load(`
firm: {time_zone: Asia/Dubai, working_hours: {days: Sun-Thu, start: 8:30, holidays: 2027-12-02}}
spot_check_rate: 12.5%
limits:
  question_length: 10,000
  daily_spend_usd: $2.50
access: #ours
  guests: Yes #for now`);
    expect(policy.firm.workingHours).toEqual({
      days: [1, 2, 3, 4, 7],
      start: 510,
      end: 1080,
      holidays: ['2027-12-02'],
    });
    expect(policy.spotCheckRate).toBe(0.125);
    expect(policy.limits).toEqual({ questionsPerHour: 120, questionLength: 10_000, dailySpendUsd: 2.5 });
    expect(policy.access).toEqual({ guests: true, outsideUsers: false, sharedChannels: false });
  });

  it.each([
    ['timers: {remind_after: 30s, escalate_after: 1h 30m, expire_after: 2 working days}', [0.5, 90, 1080]],
    ['timers: {expire_after: 1h}', [15, 30, 60]],
    ['timers: {expire_after: 1d}\nfirm: {working_hours: always}', [120, 720, 1440]],
    ['timers: {escalate_after: 4h}\ntiers: [{name: a, timers: {expire_after: 2h}}]', [30, 60, 120]],
  ])('counts timers in working minutes: %s', (text, [remindAfter, escalateAfter, expireAfter]) => {
    expect(load(text).tiers[0].timers).toEqual({ remindAfter, escalateAfter, expireAfter });
  });

  it('is reported when a quorum is out of reach', () => {
    expect(gapsIn(load('quorum: 2\napprovers: [U1, U1]'))[0]).toMatch(/fewer approvers than its quorum of 2/);
  });
});

describe('the version', () => {
  it('is the hash of a record that holds the file, the settings and the shipped examples', () => {
    const policy = load('ask_instead: the legal desk');
    expect(policy.version).toBe(sha256(policy.text));
    for (const part of ['the legal desk', '"S1"', 'Compute 47 * 12']) expect(policy.text).toContain(part);
  });

  it('changes with the approvers, and not with how the file was saved', () => {
    const { version } = load('quorum: 1\ndelivery: private\n');
    expect(load('\uFEFFquorum:\u00A01\r\ndelivery: private  \r\n\r\n').version).toBe(version);
    expect(parsePolicy('quorum: 1\ndelivery: private\n', { fill: { ...fill, approvers: ['U2'] } }).version).not.toBe(
      version,
    );
  });
});

describe('a mistake', () => {
  it.each([
    ['quorum: 1\naprovers: [U1]', 2, /Did you mean "approvers"/],
    ['limits:\n  questionLength: 5', 2, /Did you mean "question_length"/],
    ['tiers:\n  - name: a\n    colour: red', 3, /Choose from: name, kinds/],
    ['\nchannel: #compliance', 2, /About tab/],
    ['channel: #compliance  # ours', 1, /About tab/],
    ['ask_instead: the team in #compliance', 1, /in quotes/],
    ['channel: "#compliance"', 1, /About tab/],
    ['collections:\n  board: [C1, #board]', 2, /About tab/],
    ['collections:\n  board:\n    - #board', 3, /About tab/],
    ['collections:\n  board: #board', 2, /About tab/],
    ['collections:\n  board:', 2, /blank/],
    ['collections:\n  board/2026: [C1]', 2, /not a path/],
    ['approvers:\n  - U1\n  - @officer', 3, /Copy member ID/],
    ['approvers: [U1, officer]', 1, /Copy member ID/],
    ['quorum: 0', 1, /whole number/],
    ['quorum: 1\nquorum: 2', 2, /twice/],
    ['firm:\n\tprofile: x', 2, /tabs/],
    ['ask_instead: "legal\nquorum: 1\ndelivery: thread\n', 1, /quote/],
    ['delivery: privat', 1, /Did you mean "private"/],
    ['spot_check_rate: 5', 1, /5% or 0.05/],
    ['timers:\n  remind_after: 5', 2, /30s, 15m/],
    ['timers:\n  remind_after: 1 month', 2, /30s, 15m/],
    ['timers:\n  remind_after: 9d', 2, /not be longer/],
    ['timers:\n  expire_after: 999d', 2, /at most 365/],
    ['firm:\n  time_zone: IST', 2, /Asia\/Kolkata/],
    ['firm:\n  working_hours:\n    end: "5:00"', 3, /24-hour/],
    ['firm:\n  working_hours:\n    days: []', 3, /at least one/],
    ['firm:\n  working_hours:\n    holidays: [2027-02-30]', 3, /YYYY-MM-DD/],
    ['tiers:\n  - name: a\n  - name: A', 3, /two tiers/],
    ['tiers:\n  - quorum: 2', 2, /name: this is missing/],
    ['tiers:\n  - {name: a, kinds: verdict}\n  - {name: b, kinds: verdict}', 3, /already reviews/],
    ['tiers:\n  - name: a\n    rules:\n      - reason: r', 4, /"phrases" or a "pattern"/],
    ['tiers:\n  - name: a\n    rules:\n      - reason: r\n        pattern: (a', 5, /regular expression/],
    ['tiers:\n  - name: a\n    rules:\n      - reason: r\n        phrases: a.*b', 5, /under "pattern"/],
    ['examples:\n  routine:\n    - fine\n    - Note: this', 4, /in quotes/],
    ['examples:\n  high_stakes: [Same]\n  routine: [same]', 3, /also an example/],
    ['```yaml\nquorum: 1\n```', 1, /remove the ```/],
    ['just some words', 1, /key: value/],
  ])('is named by its line: %j', (text, line, cause) => {
    expect(() => load(text)).toThrow(UsageError);
    expect(() => load(text)).toThrow(`firm.yaml, line ${line}: `);
    expect(() => load(text)).toThrow(cause);
  });

  it('in a setting is named by the setting', () => {
    expect(() => parsePolicy(null, { fill: { channel: '#compliance' } })).toThrow(/^COMPLIANCE_CHANNEL: .*About tab/);
  });

  it('of size, nesting or aliases is refused', () => {
    const aliases = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
    for (const text of ['#'.repeat(LONGEST_POLICY + 1), '['.repeat(5000), ['k0: &a0 x', ...aliases].join('\n')]) {
      expect(() => load(text)).toThrow(UsageError);
    }
  });

  it('is never anything but a usage error', () => {
    const lines = shippedPolicy().text.split('\n');
    const damage = fc.tuple(fc.nat(lines.length - 1), fc.nat(30), fc.string({ maxLength: 4 }));
    const damaged = fc.property(damage, ([line, column, junk]) => {
      try {
        load(lines.with(line, lines[line].slice(0, column) + junk).join('\n'));
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    });
    fc.assert(damaged, { seed: 1, numRuns: 100 });
  });
});

describe("officers' marks", () => {
  it('load as a policy, whatever was typed', () => {
    const typed = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('a: b # c', '- #x', '"', 'x\nquorum: 9', '@me'),
    );
    const roundTrip = fc.property(typed, (text) => {
      const policy = load(examplesAsYaml({ high: [`Q ${text}`], routine: [] }));
      expect(policy.tiers[0].examples).toEqual([`Q ${text}`.replace(/[\s\p{Cc}]+/gu, ' ').trim()]);
      expect(policy.tiers[0].quorum).toBe(1);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 60 });
  });

  it('count as high-stakes where they disagree', () => {
    const policy = load(examplesAsYaml({ high: ['Both?'], routine: ['both?', 'Other'] }));
    expect([policy.tiers[0].examples, policy.routineExamples]).toEqual([['Both?'], ['Other']]);
  });
});
