import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  type WebClientOptions,
} from '@slack/web-api';
import { PlainError } from '../domain/errors.js';
import type { Log } from '../domain/log.js';

const CALL_TIMEOUT_MS = 15_000;
/** Enough for the largest export at 1 Mbit/s. */
const UPLOAD_TIMEOUT_MS = 30 * 60_000;

/** The SDK's own retries can post a message twice, so they are off and each caller decides. */
export function clientOptions(apiUrl: string | undefined, log: Log, callMs = CALL_TIMEOUT_MS): WebClientOptions {
  return {
    ...(apiUrl && { slackApiUrl: apiUrl }),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    allowAbsoluteUrls: false,
    // The SDK's own time-out would cover a file's bytes too, which it sends as a form.
    fetch: (url, init) => {
      const signal = AbortSignal.timeout(init?.body instanceof FormData ? UPLOAD_TIMEOUT_MS : callMs);
      return fetch(url, { ...init, signal });
    },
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
  ['unknown', /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited|update_failed)$/],
  // These last while a workspace or a channel moves into an organisation.
  ['unknown', /^(team_added_to_org|org_login_required|external_channel_migrating)$/],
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

const UPLOAD_REFUSALS: [RegExp, string][] = [
  [/^(file_type_not_allowed|blocked_file_type)$/, 'does not allow files of this type'],
  [/^file_uploads_(except_images_)?disabled$/, 'does not allow this upload'],
  [/^file_upload_size_restricted$/, 'does not allow a file this large'],
  [/^storage_limit_reached$/, 'has no room for more files'],
];

/** Throws the error again, in plain words if the workspace's settings caused it, since no second try would work. */
export function explainRefusedUpload(error: unknown): never {
  const cause = failureOf(error)?.cause ?? '';
  const reason = UPLOAD_REFUSALS.find(([causes]) => causes.test(cause))?.[1];
  if (!reason) throw error;
  throw new PlainError(
    `This Slack workspace ${reason} (${cause}). Ask a Slack administrator to change that, or an operator for the file.`,
  );
}
