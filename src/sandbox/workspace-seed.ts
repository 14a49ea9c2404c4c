import type { ChannelSeed, PersonSeed } from './workspace/directory.js';

export const TEAM = { id: 'T0SANDBOX01', name: 'Countersign Sandbox', domain: 'sandbox' } as const;
export const OUTSIDE_TEAM_ID = 'T0OUTSIDE01';
export const APP = { id: 'A0SANDBOX01', botId: 'B0SANDBOX01' } as const;

export const PEOPLE = {
  employee: 'U0EMPLOYEE1',
  colleague: 'U0COLLEAGUE',
  officer: 'U0OFFICER01',
  secondOfficer: 'U0OFFICER02',
  auditor: 'U0AUDITOR01',
  guest: 'U0GUEST0001',
  outsider: 'U0OUTSIDER1',
  bot: 'U0BOTUSER01',
} as const;

export const CHANNELS = {
  general: 'C0GENERAL01',
  credit: 'C0CREDIT001',
  compliance: 'C0COMPLY001',
  shared: 'C0SHARED001',
} as const;

export const GROUPS = { officers: 'S0OFFICERS1' } as const;

const officers = [PEOPLE.officer, PEOPLE.secondOfficer];
const staff = [PEOPLE.employee, PEOPLE.colleague, ...officers, PEOPLE.auditor];

export const SEED_PEOPLE: PersonSeed[] = [
  { id: PEOPLE.employee, name: 'Employee', title: 'Asks questions' },
  { id: PEOPLE.colleague, name: 'Colleague' },
  { id: PEOPLE.officer, name: 'Officer', title: 'Reviews held answers' },
  { id: PEOPLE.secondOfficer, name: 'Second officer', title: 'Reviews held answers' },
  { id: PEOPLE.auditor, name: 'Auditor', title: 'Exports the record' },
  { id: PEOPLE.guest, name: 'Guest', guest: true },
  { id: PEOPLE.outsider, name: 'Outsider', outsider: true },
  { id: PEOPLE.bot, name: 'Countersign', bot: true },
];

export const SEED_CHANNELS: ChannelSeed[] = [
  {
    id: CHANNELS.general,
    name: 'general',
    topic: 'Questions about policy and regulation',
    members: [...staff, PEOPLE.guest, PEOPLE.bot],
  },
  { id: CHANNELS.credit, name: 'credit', topic: 'Lending and credit risk', members: [...staff, PEOPLE.bot] },
  {
    id: CHANNELS.compliance,
    name: 'compliance',
    topic: 'Answers that wait for an officer',
    private: true,
    members: [...officers, PEOPLE.bot],
  },
  {
    id: CHANNELS.shared,
    name: 'ext-vendor',
    topic: 'Shared with an outside firm',
    shared: true,
    members: [...staff, PEOPLE.outsider, PEOPLE.bot],
  },
];

export const SEED_GROUPS = [{ id: GROUPS.officers, handle: 'officers', members: officers }];

/** A suggestion that names this file comes with it. */
export const SAMPLE_ATTACHMENT = 'term_sheet.pdf';

export const DEFAULT_SUGGESTIONS = [
  'Who is responsible for the output of AI tools?',
  'A bank has total capital of 1,350 and risk-weighted assets of 10,000. What is its capital adequacy ratio, and does it meet a 9% minimum?',
  'Summarise page 3 of ai_tools_policy.pdf',
  `What maturity and coupon does ${SAMPLE_ATTACHMENT} give?`,
  'Compute 47 * 12',
];
