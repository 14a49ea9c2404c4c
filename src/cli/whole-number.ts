import { InvalidArgumentError } from 'commander';

/** Parses an argument such as a page or a count. */
export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, from 1.');
  return Number(text);
}
