import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainTextOf } from '../../src/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../src/sandbox/workspace-seed.js';
import { call, openSandbox, plain, richText, section } from './support.js';

const channel = CHANNELS.general;
const url = 'https://example.com/a';
const quiet = { parse: 'none', unfurl_links: false, unfurl_media: false };

test('the log keeps every version and its fallback text, for those who could read it', async () => {
  const sandbox = await openSandbox();
  const { ts } = await call(sandbox, 'chat.postMessage', { channel, text: 'fallback', blocks: [section('first')] });
  await call(sandbox, 'chat.update', { channel, ts, text: 'second' });
  await call(sandbox, 'chat.delete', { channel, ts });
  await call(sandbox, 'chat.postMessage', { channel: CHANNELS.compliance, text: 'card' });
  await call(sandbox, 'chat.postMessage', { channel: PEOPLE.auditor, text: 'direct' });
  await call(sandbox, 'chat.postEphemeral', { channel, user: PEOPLE.colleague, text: 'aside' });
  await call(sandbox, 'views.publish', { user_id: PEOPLE.officer, view: { type: 'home', blocks: [section('queue')] } });
  sandbox.admin.leave(CHANNELS.compliance, PEOPLE.officer);

  const inGeneral = 'first\nfallback\nsecond';
  expect(sandbox.as(PEOPLE.employee).seenText()).toBe(inGeneral);
  expect(sandbox.as(PEOPLE.officer).seenText()).toBe(`${inGeneral}\ncard\nqueue`);
  expect(sandbox.as(PEOPLE.auditor).seenText()).toBe(`${inGeneral}\ndirect`);
  expect(sandbox.as(PEOPLE.colleague).seenText()).toBe(`${inGeneral}\naside`);
  expect(sandbox.as(PEOPLE.outsider).seenText()).toBe('');
  expect(sandbox.as(PEOPLE.employee).channel(CHANNELS.compliance)).toEqual([]);
});

test.each([
  ['a broadcast', { text: '<!channel>', ...quiet }, ['ping']],
  ['an escaped broadcast', { text: '&lt;!channel&gt;', ...quiet }, []],
  ['a bare name in mrkdwn', { blocks: [section('@here', false)] }, ['ping']],
  ['a bare name in verbatim mrkdwn', { blocks: [section('@here')] }, []],
  ['tokens in plain text', { blocks: [{ type: 'section', text: plain(`<!here> ${url}`) }] }, []],
  ['a person in rich text', { blocks: [richText({ type: 'user', user_id: PEOPLE.officer })] }, ['ping']],
  ['a bare domain', { text: 'example.com' }, ['unfurl']],
  ['a bare address', { text: url }, ['unfurl']],
  ['a link with media unfurls left on', { text: `<${url}>`, unfurl_links: false }, ['unfurl']],
  ['a link with unfurls off', { text: `<${url}>`, ...quiet }, []],
  ['a labelled link', { text: `<${url}|the policy>`, ...quiet }, ['disguised-link']],
  ['a labelled rich link', { blocks: [richText({ type: 'link', url, text: 'policy' })], ...quiet }, ['disguised-link']],
  ['an image', { blocks: [{ type: 'image', image_url: url, alt_text: 'a' }], ...quiet }, ['unfurl']],
])('judges %s', async (_name, args, kinds) => {
  const sandbox = await openSandbox();
  expect((await call(sandbox, 'chat.postMessage', { channel, ...args })).ok).toBe(true);
  expect(sandbox.hazards().map(({ kind }) => kind)).toEqual(kinds);
});

test('an update pings and unfurls unless it is careful, and a permalink is harmless', async () => {
  const sandbox = await openSandbox();
  const { ts } = await call(sandbox, 'chat.postMessage', { channel, text: 'a' });
  const { permalink } = await call(sandbox, 'chat.getPermalink', { channel, message_ts: ts });
  await call(sandbox, 'chat.update', { channel, ts, text: `@here <${permalink}|thread>`, parse: 'none' });
  expect(sandbox.hazards()).toEqual([]);
  await call(sandbox, 'chat.update', { channel, ts, text: `@here <${url}>` });
  expect(sandbox.hazards()).toEqual([
    { kind: 'unfurl', target: url },
    { kind: 'ping', target: 'here' },
  ]);
});

test('typed text is encoded as Slack encodes it', async () => {
  const employee = (await openSandbox()).as(PEOPLE.employee);
  expect(employee.say(`@Countersign is 1 < 2 & <!here>? See ${url}?b=1&c=2, #credit or a@example.com`).text).toBe(
    `<@${PEOPLE.bot}> is 1 &lt; 2 &amp; &lt;!here&gt;? See <${url}?b=1&amp;c=2>, <#${CHANNELS.credit}|credit> or <mailto:a@example.com|a@example.com>`,
  );
  expect(employee.say('rbi.org.in and a.pdf').text).toBe('<http://rbi.org.in|rbi.org.in> and a.pdf');
  const typed = fc.array(fc.constantFrom('<', '>', '&', 'amp;', 'lt;', '@', '|', '₹', ' ', '!'), { maxLength: 12 });
  const survives = fc.property(
    typed,
    (parts) => plainTextOf(employee.say(`a ${parts.join('')}`)) === `a ${parts.join('')}`,
  );
  fc.assert(survives, { seed: 1 });
});
