const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** A list item's number, in the style of a first item: 1, 01, a, A, i or I. */
export function numeral(count: number, first = '1'): string {
  if (first === '01') return String(count).padStart(2, '0');
  if (count < 1 || count > 3999 || !/^[ai]$/i.test(first)) return String(count);
  const letters = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  const lower = /i/i.test(first) ? roman(count) : letters;
  return /[AI]/.test(first) ? lower.toUpperCase() : lower;
}

function roman(count: number): string {
  const [letters, value] = Object.entries(ROMAN).find(([, each]) => each <= count) ?? [];
  return letters && value ? letters + roman(count - value) : '';
}
