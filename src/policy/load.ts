import { UsageError } from '../domain/errors.js';
import { sha256 } from '../domain/hash.js';
import type { Firm, Policy } from './policy.js';
import { fillSettings, type PolicyFile, policyFile } from './schema.js';
import { type Shipped, shippedPolicy } from './shipped.js';
import { readYaml, type Source } from './source.js';
import { buildTiers, given } from './tiers.js';
import { daysIn } from './values.js';

export interface PolicyOptions {
  /** Its name in error messages. */
  file?: string;
  /** COMPLIANCE_CHANNEL, APPROVERS and AUDITORS. */
  fill: { channel?: string; approvers?: string[]; auditors?: string[] };
}

export const LONGEST_POLICY = 2_000_000;

/** The parts of a policy's recorded text, in order. */
const HEADINGS = [
  "# The firm's file\n",
  '\n---\n# Filled by settings\n',
  '\n---\n# The built-in policy, for what those leave out\n',
  '\n---\n# Shipped rules and examples\n',
];

/** Lays a firm's YAML over the built-in policy; null is the built-in policy alone. A mistake is a UsageError. */
export function parsePolicy(text: string | null, { file: name = 'The policy', fill }: PolicyOptions): Policy {
  if (text !== null && text.length > LONGEST_POLICY) {
    throw new UsageError(`${name} is too long: a policy may have ${LONGEST_POLICY.toLocaleString('en')} characters.`);
  }
  return buildPolicy(tidy(text ?? ''), name, (own) => gapsFilled(own, fill), shippedPolicy());
}

/** A policy as it was when it was recorded, with that release's built-in parts. */
export function readRecordedPolicy(record: string): Policy {
  const starts = HEADINGS.map((heading, index) => (index === 0 ? 0 : record.lastIndexOf(heading)));
  const [written = '', filled = '', text = '', kept = ''] = HEADINGS.map(({ length }, index) =>
    record.slice((starts[index] ?? 0) + length, starts[index + 1]),
  );
  const name = 'The recorded policy';
  // A release that had no such setting let no model clear a hold.
  const since = overlay(shippedPolicy().file, { screen: { model_may_clear: false } });
  const file = overlay(since, readYaml(text, name, policyFile).value);
  return buildPolicy(written, name, () => JSON.parse(filled), { ...JSON.parse(kept), text, file });
}

function buildPolicy(written: string, name: string, fill: (own: PolicyFile) => PolicyFile, builtIn: Shipped): Policy {
  const source = readYaml(written, name, policyFile);
  const filled = fill(source.value);
  const file = overlay(builtIn.file, { ...filled, ...source.value });
  const { kinds, routineExamples } = keptOf(builtIn, file);
  const firm = buildFirm(file, source);
  const record = [written, JSON.stringify(filled), builtIn.text, JSON.stringify({ kinds, routineExamples }, null, 1)]
    .map((part, index) => HEADINGS[index] + part)
    .join('');

  const policy: Policy = {
    version: sha256(record),
    text: record,
    isFirmsOwn: Object.values(source.value).some((value) => value !== undefined),
    firm,
    askInstead: given(file.ask_instead),
    tiers: buildTiers({ source, file, kinds, hours: firm.workingHours }),
    routineExamples: file.examples?.routine ?? [],
    shippedRoutineExamples: routineExamples,
    screen: {
      modelMayClear: given(file.screen?.model_may_clear),
      clearedSpotCheckRate: given(file.screen?.cleared_spot_check_rate),
    },
    auditors: file.auditors ?? [],
    retention: buildRetention(file, source),
    ownHosts: file.own_hosts ?? [],
    spotCheckRate: given(file.spot_check_rate),
    limits: {
      questionsPerHour: given(file.limits?.questions_per_hour),
      questionLength: given(file.limits?.question_length),
      dailySpendUsd: given(file.limits?.daily_spend_usd),
    },
    access: {
      guests: given(file.access?.guests),
      outsideUsers: given(file.access?.outside_users),
      sharedChannels: given(file.access?.shared_channels),
    },
    collections: buildCollections(file, source),
  };
  checkExamples(policy, source);
  return deepFreeze(policy);
}

/** Undoes what editors and pasting add, so that the same policy is the same version. */
function tidy(text: string): string {
  const lines = text
    .normalize('NFC')
    .replace(/^\uFEFF/, '')
    .replaceAll('\u00A0', ' ')
    .split(/\r\n?|\n/);
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** A setting that the file overrides is neither checked nor recorded. */
function gapsFilled(file: PolicyFile, fill: PolicyOptions['fill']): PolicyFile {
  const parsed = fillSettings.safeParse({
    COMPLIANCE_CHANNEL: file.channel ? undefined : fill.channel,
    APPROVERS: file.approvers ? undefined : fill.approvers,
    AUDITORS: file.auditors ? undefined : fill.auditors,
  });
  if (!parsed.success) {
    throw new UsageError(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('\n'));
  }
  return { channel: parsed.data.COMPLIANCE_CHANNEL, approvers: parsed.data.APPROVERS, auditors: parsed.data.AUDITORS };
}

function overlay(under: PolicyFile, over: PolicyFile): PolicyFile {
  const hours = { ...under.firm?.working_hours, ...over.firm?.working_hours };
  return {
    ...under,
    ...over,
    firm: { ...under.firm, ...over.firm, working_hours: hours },
    timers: { ...under.timers, ...over.timers },
    shipped: { ...under.shipped, ...over.shipped },
    screen: { ...under.screen, ...over.screen },
    limits: { ...under.limits, ...over.limits },
    access: { ...under.access, ...over.access },
  };
}

function keptOf(builtIn: Shipped, { shipped }: PolicyFile): Pick<Shipped, 'kinds' | 'routineExamples'> {
  return {
    kinds: builtIn.kinds.map((kind) => ({
      ...kind,
      rules: shipped?.rules ? kind.rules : [],
      examples: shipped?.examples ? kind.examples : [],
    })),
    routineExamples: shipped?.examples ? builtIn.routineExamples : [],
  };
}

function buildFirm({ firm }: PolicyFile, source: Source<PolicyFile>): Firm {
  const { days, start, end, holidays } = given(firm?.working_hours);
  const workingHours = { days: given(days), start: given(start), end: given(end), holidays: given(holidays) };
  if (workingHours.end <= workingHours.start) {
    throw source.errorAt(['firm', 'working_hours', 'end'], 'the day must end after it starts, on the 24-hour clock');
  }
  return { profile: given(firm?.profile), owner: firm?.owner ?? null, timeZone: given(firm?.time_zone), workingHours };
}

function buildRetention({ retention }: PolicyFile, source: Source<PolicyFile>): Policy['retention'] {
  const { keep_at_least: keepAtLeast = null, erase_after: eraseAfter = null } = retention ?? {};
  if (keepAtLeast && eraseAfter && daysIn(eraseAfter) < daysIn(keepAtLeast)) {
    throw source.errorAt(['retention', 'erase_after'], 'this is shorter than keep_at_least');
  }
  return { keepAtLeast, eraseAfter };
}

/** A name that could match no collection would leave the folder open, so it is refused. */
function buildCollections({ collections = {} }: PolicyFile, source: Source<PolicyFile>): Policy['collections'] {
  const path = Object.keys(collections).find((name) => /[/\\*]/.test(name));
  if (path)
    throw source.errorAt(['collections', path], "give the name of one of the library's sub-folders, not a path");
  const unchangeable = (): never => {
    throw new TypeError('A policy cannot be changed.');
  };
  const map = new Map(Object.entries(collections).map(([name, channels]) => [name, Object.freeze(channels)]));
  // Freezing a Map does not stop its methods.
  for (const method of ['set', 'delete', 'clear']) Object.defineProperty(map, method, { value: unchangeable });
  return map;
}

function checkExamples({ tiers, routineExamples }: Policy, source: Source<PolicyFile>): void {
  const high = new Set(tiers.flatMap(({ examples }) => examples.map((example) => example.toLowerCase())));
  const both = routineExamples.findIndex((example) => high.has(example.toLowerCase()));
  if (both >= 0) throw source.errorAt(['examples', 'routine', both], 'this is also an example of high stakes');
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) {
    for (const part of Object.values(value)) deepFreeze(part);
    Object.freeze(value);
  }
  return value;
}
