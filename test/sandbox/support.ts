import { App, LogLevel, SocketModeReceiver } from '@slack/bolt';
import { onTestFinished } from 'vitest';
import { type Sandbox, type SandboxOptions, startSandbox } from '../../src/sandbox/sandbox.js';

/** A sandbox that closes with the test, and is patient with a busy machine. */
export async function openSandbox(options: SandboxOptions = {}) {
  const sandbox = await startSandbox({ triggerMs: 60_000, ackMs: 60_000, ...options });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

/** A plain Bolt app on the sandbox, over Socket Mode. */
export async function connectApp(sandbox: Sandbox, listen: (app: App) => void = () => {}) {
  const slackApiUrl = sandbox.apiUrl;
  const logLevel = LogLevel.ERROR;
  const installerOptions = { clientOptions: { slackApiUrl } };
  const app = new App({
    token: sandbox.botToken,
    logLevel,
    ignoreSelf: false,
    clientOptions: { slackApiUrl, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true },
    receiver: new SocketModeReceiver({ appToken: sandbox.appToken, logLevel, installerOptions }),
  });
  listen(app);
  await app.start();
  onTestFinished(async () => void (await app.stop()));
  return app;
}

export function post(sandbox: Sandbox, method: string, args: object = {}, token = sandbox.botToken) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return fetch(sandbox.apiUrl + method, { method: 'POST', headers, body: JSON.stringify(args) });
}

/** Calls the Web API with no SDK in between, and gives the answer whether or not it is `ok`. */
export async function call(...parameters: Parameters<typeof post>): Promise<any> {
  return (await post(...parameters)).json();
}

export const plain = (text: string) => ({ type: 'plain_text' as const, text });
export const section = (text: string, verbatim = true) => ({
  type: 'section' as const,
  text: { type: 'mrkdwn' as const, text, verbatim },
});
export const button = (label: string, extra: object = {}) => ({
  type: 'button' as const,
  text: plain(label),
  action_id: label,
  ...extra,
});
export const actions = (...elements: any[]) => ({ type: 'actions' as const, elements });
export const option = (label: string) => ({ text: plain(label), value: label.toLowerCase() });
export const input = (label: string, element: any = { type: 'plain_text_input' }, optional = false) => ({
  type: 'input' as const,
  block_id: label.toLowerCase(),
  label: plain(label),
  element: { action_id: 'value', ...element },
  optional,
});
export const modal = (title: string, ...blocks: any[]) => ({
  type: 'modal' as const,
  callback_id: title,
  title: plain(title),
  submit: plain('Send'),
  blocks,
});
export const richText = (...elements: any[]) => ({
  type: 'rich_text' as const,
  elements: [{ type: 'rich_text_section' as const, elements }],
});
