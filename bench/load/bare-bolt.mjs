// The yardstick: a Bolt listener that makes the bot's model and Slack calls, and has no library, checks or ledger.
import { App } from '@slack/bolt';
import OpenAI from 'openai';
import { TOOL_DEFINITIONS } from '../../dist/tools/toolbox.js';

const { env } = process;
const model = new OpenAI({ baseURL: env.MODEL_BASE_URL, apiKey: 'none' });
const app = new App({
  token: env.SLACK_BOT_TOKEN,
  appToken: env.SLACK_APP_TOKEN,
  socketMode: true,
  clientOptions: { slackApiUrl: env.SLACK_API_URL },
  logLevel: 'error',
});
const tools = TOOL_DEFINITIONS.map((definition) => ({ type: 'function', function: definition }));
const RESULT = `<document cite="[any.pdf p.1]">\n${'Words that stand for what a tool gives. '.repeat(100)}\n</document>`;

app.event('app_mention', async ({ event: { channel, ts, text }, client }) => {
  const messages = [{ role: 'user', content: text }];
  const screened = model.chat.completions.create({ model: env.MODEL_NAME, messages: [...messages] });
  // As in the bot, progress never keeps the model waiting.
  const progress = client.chat.postMessage({ channel, thread_ts: ts, text: 'Working on it…' });
  for (;;) {
    const [{ message }] = (await model.chat.completions.create({ model: env.MODEL_NAME, messages, tools })).choices;
    messages.push(message);
    if (!message.tool_calls) break;
    messages.push({ role: 'tool', tool_call_id: message.tool_calls[0].id, content: RESULT });
  }
  await Promise.all([
    screened,
    model.chat.completions.create({ model: env.MODEL_NAME, messages: [{ role: 'user', content: RESULT }] }),
  ]);
  await client.chat.postMessage({
    channel,
    thread_ts: ts,
    text: `${messages.at(-1).content} Not reviewed by a person.`,
  });
  await client.chat.update({ channel, ts: (await progress).ts, text: 'Searched, read a page and calculated.' });
});

await app.start();
console.error(JSON.stringify({ msg: 'ready' }));
