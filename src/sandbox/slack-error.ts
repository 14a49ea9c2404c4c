import { PlainError } from '../domain/errors.js';

/** A refusal under the name that Slack gives it, such as `channel_not_found`. */
export class SlackError extends PlainError {
  constructor(
    readonly code: string,
    readonly details: string[] = [],
    readonly fields: Record<string, string> = {},
  ) {
    super(details.length > 0 ? `${code}: ${details.join('; ')}` : code);
  }
}
