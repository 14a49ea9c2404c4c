import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { CHANNELS, type Firm, openFirm, PEOPLE, plainTextOf } from '../support/firm.js';
import { openLibrary, writeFiles } from '../support/library.js';
import { callsTo, DRAFT, SUM, saying, smallFirm, UNREVIEWED, VERDICT } from '../support/small-firm.js';

const RULES_ONLY = 'shipped: { examples: false }\n';
const HOUR = 3_600_000;
const readiness = (firm: Firm) => fetch(`http://127.0.0.1:${firm.bot().port}/readyz`);
const notices = (firm: Firm) => firm.events('controls.changed').map(({ data }) => data);

describe('the policy', () => {
  it('stops the start once it is gone, until an operator accepts that, and compliance hears what got weaker', async () => {
    const firm = await smallFirm({ policy: `${RULES_ONLY}quorum: 2\ncollections: { board: [] }` });
    await expect(firm.start({ policy: '# quorum: 2' })).rejects.toThrow('countersign accept policy');
    await expect(firm.start({ policy: undefined })).rejects.toThrow('countersign accept policy');

    expect((await countersign(['accept', 'policy'], firm.settings())).status).toBe(0);
    await firm.start();
    expect(plainTextOf(await firm.inCompliance('Controls that got weaker'))).toMatch(
      /accepted the loss of the firm’s own policy.*was 2, now 1.*“board” is no longer limited.*Other changes.*Shipped examples/s,
    );
    expect((await countersign(['accept', 'policy'], firm.settings())).stderr).toContain('no loss of the policy');
    await firm.start();
    expect(notices(firm)).toHaveLength(1);
  });

  it('binds a waiting card to the stricter of its terms and today’s', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question } = await firm.hold(VERDICT);
    await firm.start({
      policy: `${RULES_ONLY}tiers: [{ name: renamed }, { name: top, quorum: 2, delivery: private }]`,
    });
    await firm.start({ policy: RULES_ONLY });
    await firm.officer.click(await firm.card(question, '0 of 2 approvals'), 'Approve');
    await firm.secondOfficer.click(await firm.card(question, '1 of 2 approvals'), 'Approve');
    await firm.find(() => firm.employee.dms(), DRAFT);
    expect(firm.colleague.seenText()).not.toContain(DRAFT);
  });

  it('tells compliance when masking is switched off', async () => {
    const firm = await smallFirm({ started: false });
    const settings = firm.settings();
    await firm.start({ settings: { ...settings, MASK_IDENTIFIERS: 'on' } });
    await firm.start({ settings: { ...settings, MASK_IDENTIFIER: 'on' } });
    await firm.inCompliance(/got weaker.*Masking of identifiers: was on, now off/s);
    expect(JSON.stringify(firm.logs)).toContain('Did you mean MASK_IDENTIFIERS?');
  });
});

it('keeps a renamed folder closed, and tells compliance of that and of the lifting', async () => {
  const docs = writeFiles(scratch(), { 'board/minutes.txt': 'The dividend is 12 rupees.', 'rules.txt': 'Rules.' });
  const settings = { COUNTERSIGN_DOCS: docs, RESCAN_SECONDS: '0.2' };
  const firm = await openFirm({ policy: `${RULES_ONLY}collections: { board: [] }`, settings });
  renameSync(join(docs, 'board'), join(docs, 'directors'));
  await firm.inCompliance('keeping its limit: minutes.txt');
  await firm.employee.command('docs');
  expect(plainTextOf(await firm.told(firm.employee, 'rules.txt'))).not.toContain('minutes');

  expect((await countersign(['docs', 'lift', 'minutes.txt'], firm.settings())).status).toBe(0);
  await firm.inCompliance(/got weaker.*lifted the limit of “board” from minutes\.txt/s);
});

describe('the home folder', () => {
  it('refuses to begin a new ledger in silence where one has been', async () => {
    const { home, close } = await openLibrary();
    await close();
    writeFileSync(join(home, 'ledger.db'), '');
    const run = (...args: string[]) => countersign(args, { COUNTERSIGN_HOME: home });
    expect(await run('docs')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('countersign accept ledger'),
    });
    expect((await run('accept', 'ledger')).status).toBe(0);
    expect((await run('docs')).status).toBe(0);
  });

  it('refuses to sign with a new key in silence, and reports lost originals', async () => {
    const docs = writeFiles(scratch(), { 'leave.txt': 'Leave is 25 days.' });
    const firm = await openFirm({ policy: RULES_ONLY, settings: { COUNTERSIGN_DOCS: docs } });
    await firm.stop();
    writeFiles(docs, { 'leave.txt': 'Leave is 30 whole days.' });
    rmSync(join(firm.home, 'signing-key.pem'));
    rmSync(join(firm.home, 'originals'), { recursive: true });
    await expect(firm.start()).rejects.toThrow('countersign accept key');
    expect(readdirSync(firm.home)).not.toContain('signing-key.pem');

    expect((await countersign(['accept', 'key'], firm.settings())).status).toBe(0);
    await firm.start();
    await firm.inCompliance(/got weaker.*The key that signs checkpoints and exports: was [0-9a-f]{64}/s);
    await firm.inCompliance('The stored original of a version of leave.txt is gone');
    expect((await countersign(['accept', 'originals'], firm.settings())).status).toBe(0);
    expect(firm.events('loss.accepted').at(-1).data.versions).toHaveLength(1);
    expect((await countersign(['audit', 'backup', '--out', join(scratch(), 'copy')], firm.settings())).status).toBe(0);
  });

  it('tells compliance when it starts on an empty one where it has posted before', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    await firm.hold(VERDICT);
    await firm.start({ settings: { ...firm.settings(), COUNTERSIGN_HOME: scratch() } });
    await firm.inCompliance('started on an empty record');
  });
});

it('tells compliance, and is not ready, while a tier’s group is empty', async () => {
  const firm = await smallFirm({ started: false });
  const group = firm.slack.admin.addGroup('approvers', [PEOPLE.officer]);
  await firm.start({ policy: `${RULES_ONLY}approvers: [${group}]` });
  firm.slack.admin.setGroup(group, []);
  await firm.inCompliance(`“standard” needs 1 of its approvers, and Slack lists 0 in ${group}`);
  expect((await readiness(firm)).status).toBe(503);
  firm.slack.admin.setGroup(group, [PEOPLE.officer]);
  await firm.inCompliance('“sensitive” has enough approvers again');
  expect((await readiness(firm)).status).toBe(200);
});

describe('the clock', () => {
  it('set back, keeps no stale approver', async () => {
    const firm = await smallFirm({ started: false, models: saying(DRAFT) });
    const group = firm.slack.admin.addGroup('approvers', [PEOPLE.officer, PEOPLE.secondOfficer]);
    await firm.start({ policy: `${RULES_ONLY}approvers: [${group}]`, freshMs: 100 });
    const { card } = await firm.hold(VERDICT);
    setClockBack(HOUR);
    firm.slack.admin.setGroup(group, [PEOPLE.secondOfficer]);
    const lookups = callsTo(firm, 'usergroups.users.list').length;
    await firm.slack.waitFor(() => callsTo(firm, 'usergroups.users.list').length > lookups);
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'not an approver');
  });

  it('put right after a jump, is reported, and stops no timer, checkpoint or catching up', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    firm.advance(365 * 24 * HOUR);
    const { question } = await firm.hold(VERDICT);
    await firm.quiet();
    await firm.stop();
    firm.cases.setBookmark('heard_until', String(firm.ledger.clock().getTime()));
    firm.advance(-365 * 24 * HOUR);
    firm.slack.faults.loseEvents();
    const missed = firm.colleague.mention(SUM);
    firm.slack.faults.loseEvents(false);

    await firm.start();
    await firm.inCompliance('clock went back');
    await firm.reply(missed, UNREVIEWED);
    const checkpoints = firm.events('checkpoint.signed').length;
    firm.advance(10 * 24 * HOUR);
    await firm.reply(question, 'This question expired');
    await firm.slack.waitFor(() => firm.events('checkpoint.signed').length > checkpoints);
    expect(firm.officer.channel(CHANNELS.compliance).filter((m) => plainTextOf(m).includes('went back'))).toHaveLength(
      1,
    );
  });
});

function setClockBack(ms: number) {
  const now = Date.now.bind(Date);
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => now() - ms);
  onTestFinished(() => spy.mockRestore());
}
