const ABBREVIATION = /\b(?:mr|mrs|ms|dr|rs|no|p|pp|para|sec|reg|ltd|pvt|co|inc|vs|etc|e\.g|i\.e|[a-z]\.[a-z])\.$/i;

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (const line of text.split('\n')) {
    let open = '';
    for (const piece of line.split(/(?<=[.?!।])\s+/)) {
      open = `${open} ${piece}`;
      if (ABBREVIATION.test(piece.slice(-8))) continue;
      sentences.push(open);
      open = '';
    }
    sentences.push(open);
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}

const QUOTE_LENGTH = 160;

/** Words to show an officer, on one line. */
export function quoted(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return `“${line.length > QUOTE_LENGTH ? `${line.slice(0, QUOTE_LENGTH).toWellFormed()}…` : line}”`;
}
