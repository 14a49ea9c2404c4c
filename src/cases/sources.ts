import type { DocumentInfo, DocumentRef } from '../domain/documents.js';

/** In words, the first way in which a cited document is no longer as it was when it was cited. Null if there is none. */
export function changeSince(cited: readonly DocumentRef[], documents: readonly DocumentInfo[]): string | null {
  for (const then of cited) {
    // A file that was only moved or renamed is the same document.
    const copies = documents.filter(({ sha256 }) => sha256 === then.sha256);
    const now = copies.find(({ status }) => status === then.status);
    if (copies.length === 0) {
      const replaced = documents.some(({ doc }) => doc === then.doc);
      return `${then.doc} has been ${replaced ? 'replaced by a new version' : 'removed from the library'}.`;
    }
    if (!now) return `${then.doc} is now ${copies[0]?.status.replace('_', ' ')}.`;
    const amendment = amendersOf(now).find((newer) => !amendersOf(then).includes(newer));
    if (amendment) return `${then.doc} has been amended by ${amendment}.`;
  }
  return null;
}

function amendersOf({ doc, links = [] }: DocumentRef): string[] {
  return links.flatMap(({ newer, older, confirmed }) => (confirmed && older === doc ? newer : []));
}
