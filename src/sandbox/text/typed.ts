import { type Directory, handleOf } from '../workspace/directory.js';

const URL_TEXT = /(https?:\/\/[^\s<>|]*[^\s<>|.,;:!?)'"])/;
const ADDRESS = /(?<![\w.+-])([\w.+-]+@[\w-]+(?:\.[\w-]+)+)/;
const NAME = /(?<![\w&])([@#][\w-]+(?:\.[\w-]+)*)/;
/** Slack links a bare domain under any ending that it knows. These are the common ones. */
export const BARE_DOMAIN = /(?<![\w.@/-])((?:[a-z\d-]+\.)+(?:com|org|net|gov|edu|io|in|uk))(?![\w-])/;
const LINKABLE = new RegExp(
  [URL_TEXT, ADDRESS, NAME, BARE_DOMAIN, /[&<>]/].map(({ source }) => source).join('|'),
  'gi',
);
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function escapeEntities(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

export function decodeEntities(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** What a person typed, as Slack hands it to an app: entities escaped; names, addresses and URLs in angle brackets. */
export function encodeTyped(typed: string, directory: Directory): string {
  return typed.replace(LINKABLE, (match: string, url?: string, address?: string, name?: string, domain?: string) => {
    if (url) return `<${escapeEntities(url)}>`;
    if (address) return `<mailto:${address}|${address}>`;
    if (domain) return `<http://${domain}|${domain}>`;
    return name ? encodeName(name, directory) : escapeEntities(match);
  });
}

function encodeName(typed: string, directory: Directory): string {
  const name = typed.slice(1).toLowerCase();
  if (typed.startsWith('#')) {
    const channel = [...directory.channels.values()].find((each) => !each.directWith && each.name === name);
    return channel ? `<#${channel.id}|${channel.name}>` : typed;
  }
  if (['here', 'channel', 'everyone'].includes(name)) return `<!${name}>`;
  for (const person of directory.people.values()) if (handleOf(person) === name) return `<@${person.id}>`;
  for (const [id, group] of directory.groups) if (group.handle === name) return `<!subteam^${id}|@${name}>`;
  return typed;
}
