export const CELL_SEPARATOR = ' | ';

/** Raised text that cannot be taken for part of a figure. */
const HARMLESS = /^(?:st|nd|rd|th|tm|sm|[^\p{L}\p{N}]+)$/iu;

/**
 * Raised text as a page shows it: "Tier 1" with footnote 1 is `Tier 1[^1]`.
 * Unicode's raised digits will not do, since normalising them for search gives "Tier 11" again.
 */
export function superscript(text: string): string {
  return text === '' || HARMLESS.test(text) ? text : `[^${text.replace(/^[([](\w+)[)\]]$/, '$1')}]`;
}
