import { hex } from 'dingbat-to-unicode';

export const SYMBOL_FONT = /^(?:wingdings(?: [23])?|webdings|symbol)$/i;

/** Symbol fonts keep their ticks and boxes in the places of letters, or in the private area above them. `code` is hex. */
export function symbolAt(font: string, code: string): string {
  const place = /^(?:f0|00)?([\da-f]{2})$/i.exec(code)?.[1];
  return (place && hex(font, place)?.string.replace('🗹', '☑').replace('🗷', '☒').replace('🞎', '☐')) ?? '';
}

export function inSymbolFont(font: string, text: string): string {
  return text.replace(/\S/gu, (each) => symbolAt(font, each.charCodeAt(0).toString(16)) || each);
}
