const JOINER = '\u2060';
/** Control characters, and the marks that reorder text on screen. */
const HIDDEN = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const ADDRESS = /\b(?:[a-z][a-z0-9+]{1,9}:\/\/|www\.|[a-z0-9-]{1,63}\.[a-z]{2,12}\/)[^\s/<>|]*/gi;
const FILE_ENDING = /\.(?:pdf|docx|md|html?|txt|csv|tsv|xlsx)\b/i;

/** Text that cannot ping, link or read backwards, wherever Slack shows it or someone pastes it. */
export function inert(text: string): string {
  return text
    .replace(HIDDEN, '')
    .replace(ADDRESS, defang)
    .replace(/<(?=[!@#]|mailto:|tel:)|@(?=(?:here|channel|everyone|group)\b)/gi, `$&${JOINER}`);
}

function defang(address: string): string {
  return address.replace('://', '[:]//').replaceAll('.', '[.]');
}

/** For mrkdwn, where Slack gives these three characters a meaning. */
export function escaped(text: string): string {
  return inert(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function unescaped(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** chat.update refuses a fallback text of over 4,000 bytes, though Slack's page says characters. */
export const NOTIFICATION_BYTES = 3900;

/** For a message's fallback text, in which Slack would link even a bare domain. */
export function notification(text: string): string {
  const unlinked = escaped(text).replace(/(?<=[a-z0-9])\.[a-z]{2,}/gi, (ending) =>
    FILE_ENDING.test(ending) ? ending : `${JOINER}${ending}`,
  );
  return clipBytes(unlinked, NOTIFICATION_BYTES);
}

/** Clips mrkdwn to a size in UTF-8, never within a letter, an entity or a mention. */
export function clipBytes(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes - Buffer.byteLength('…')));
  return `${text.slice(0, read).replace(/&[a-z]*$|<[^>]*$/, '')}…`;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, safeEnd(text, length - 1))}…`;
}

/** One line, to stand for a longer text. */
export function excerpt(text: string, length: number): string {
  return clip(text.replace(/\s+/g, ' ').trim(), length);
}

/** Pieces that join to the whole text, cut at a paragraph, line or word where there is one. */
export function cut(text: string, length: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > length) {
    const window = rest.slice(0, length);
    const ends = ['\n\n', '\n', ' '].map((gap) => window.lastIndexOf(gap) + gap.length);
    const end = ends.find((position) => position > length / 2) ?? safeEnd(rest, length);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return rest ? [...pieces, rest] : pieces;
}

/** Never between the halves of a surrogate pair. */
function safeEnd(text: string, end: number): number {
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end;
}

export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return `${Math.max(0, Math.round(ms / 1000))} s`;
  if (minutes < 90) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / (24 * 60))} days`;
}
