import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  type WebClientOptions,
} from '@slack/web-api';
import type { Log } from '../domain/log.js';

const CALL_TIMEOUT_MS = 15_000;

/** The SDK's own retries can post a message twice, so they are off and each caller decides. */
export function clientOptions(apiUrl: string | undefined, log: Log): WebClientOptions {
  return {
    ...(apiUrl && { slackApiUrl: apiUrl }),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    allowAbsoluteUrls: false,
    timeout: CALL_TIMEOUT_MS,
    logger: sdkLogger(log),
  };
}

/** The SDK's messages can quote a payload, so only its errors pass, and only their opening words. */
export function sdkLogger(log: Log): Logger {
  const ignore = (): void => {};
  return {
    debug: ignore,
    info: ignore,
    warn: ignore,
    error: (first: unknown) =>
      log.warn(
        {
          detail: String(first)
            .split(/[:{["]/, 1)[0]
            ?.slice(0, 120),
        },
        'Slack SDK error',
      ),
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.ERROR,
  };
}

/** What a failed call tells us. After `unknown`, the call may or may not have taken effect. */
export type Failure =
  | { kind: 'rate_limited'; cause: string; waitMs: number }
  | { kind: 'unknown' | 'unauthorised' | 'bad_blocks' | 'refused'; cause: string };

const KINDS: [Exclude<Failure['kind'], 'rate_limited'>, RegExp][] = [
  ['unknown', /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/],
  ['unauthorised', /^(invalid_auth|not_authed|token_revoked|token_expired|account_inactive)$/],
  ['bad_blocks', /^(invalid_blocks|invalid_blocks_format|msg_blocks_too_long|msg_too_long)$/],
];

/** Null if the error is not Slack's. */
export function failureOf(error: unknown): Failure | null {
  if (error instanceof WebAPIRateLimitedError) {
    return { kind: 'rate_limited', cause: 'ratelimited', waitMs: error.retryAfter * 1000 };
  }
  if (error instanceof WebAPIHTTPError) return { kind: 'unknown', cause: `HTTP ${error.statusCode}` };
  if (error instanceof WebAPIRequestError) return { kind: 'unknown', cause: 'no response' };
  if (!(error instanceof WebAPIPlatformError)) return null;
  const cause = error.data.error;
  return { kind: KINDS.find(([, causes]) => causes.test(cause))?.[0] ?? 'refused', cause };
}
