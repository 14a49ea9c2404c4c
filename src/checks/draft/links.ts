import type { Span } from '../../domain/findings.js';
import { matchesOf } from '../../domain/matches.js';
import { spanOf } from './spans.js';

const REST = '[^\\s<>|\\ue000]';
const HOST = '(?<![\\p{L}\\d.-])(?:[\\p{L}\\d-]{1,63}\\.){1,8}';
const ENDINGS =
  'com|org|net|gov|edu|int|info|biz|io|co|ai|app|dev|xyz|top|site|online|link|click|shop|zip|bank|' +
  'example|test|invalid|me|ly|gg|cc|tv|tk|ru|cn|uk|us|eu|de|fr|ae|in|sg|au|ca|ch';

/** Whatever Slack or a mail client would make clickable, and addresses that a person would type in. */
const LINK = new RegExp(
  [
    `(?<![a-z])[a-z][a-z+.-]{1,15}://${REST}+`,
    `\\b(?:mailto|tel|javascript|data|sms):[^\\s<>|\\ue000*_]${REST}*`,
    `\\bwww\\.${REST}+`,
    `(?<![\\w.+-])[\\w.+-]{1,64}@(?:[\\w-]{1,63}\\.){1,8}[a-z]{2,24}`,
    `${HOST}(?:(?:${ENDINGS})(?!\\.?[\\p{L}\\d-])(?:[/?#:]${REST}+)?|[a-z]{2,24}/${REST}+)`,
    `\\b(?:\\d{1,3}\\.){3}\\d{1,3}[:/]${REST}+`,
    `(?<=[\\]\\ue000]\\()[/#]${REST}+`,
  ].join('|'),
  'giu',
);

/** A full stop that a PDF ran into the next sentence ("the bank.In"), and reference numbers ("DOR.CAP/21"). */
const LOOKALIKE = /^[^:@]*\.(?:In|Us|Me|Co|Bank|Top)$|^(?!WWW)[A-Z][\w.-]*\.(?!COM|ORG|NET)(?:[A-Z]+|No)\/\d/;

export function findLinks(text: string): Span[] {
  return matchesOf(text, LINK)
    .filter(([link]) => !LOOKALIKE.test(link))
    .map((match) => {
      const { start, end } = spanOf(match);
      const closing = /[.,;:!?)\]"'”’*_`]*$/.exec(match[0].slice(-8))?.[0] ?? '';
      return { start, end: end - closing.length };
    });
}

export function linksIn(text: string): string[] {
  return findLinks(text).map(({ start, end }) => text.slice(start, end));
}

/** Whether a web address goes to one of these hosts, or to a host under one. */
export function isOwnLink(link: string, hosts: readonly string[]): boolean {
  const host = /^https?:\/\/([a-z0-9.-]+)(?::\d+)?(?:[/?#]|$)/i.exec(link)?.[1]?.toLowerCase();
  return host !== undefined && hosts.some((own) => host === own || host.endsWith(`.${own}`));
}
