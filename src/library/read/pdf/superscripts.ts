import { superscript } from '../page-text.js';
import type { Fragment } from './fragment.js';

const LONGEST_MARK = 10;

/** Puts raised and lowered text on the baseline of the text that it touches, marked so that it joins no number. */
export function settleSuperscripts(fragments: Fragment[]): Fragment[] {
  const downwards = fragments.toSorted((a, b) => a.y - b.y);
  return downwards.map((fragment, index) => {
    if (fragment.text.length > LONGEST_MARK) return fragment;
    const below = findHost(downwards, index, 1);
    if (below) return { ...fragment, text: superscript(fragment.text), y: below.y, size: below.size };
    const above = findHost(downwards, index, -1);
    if (!above) return fragment;
    const fuses = /\d$/.test(above.text) && /^\d/.test(fragment.text) && above.left < fragment.left;
    return { ...fragment, text: fuses ? `_${fragment.text}` : fragment.text, y: above.y, size: above.size };
  });
}

/** Looks down the page (1) for the text that a superscript belongs to, or up it (-1) for a subscript's. */
function findHost(downwards: Fragment[], index: number, step: 1 | -1): Fragment | undefined {
  const mark = downwards[index];
  for (let at = index + step; mark; at += step) {
    const host = downwards[at];
    if (!host || Math.abs(host.y - mark.y) > 1.2 * mark.size) break;
    if (isShiftedBeside(mark, host)) return host;
  }
  return undefined;
}

function isShiftedBeside(mark: Fragment, host: Fragment): boolean {
  const rise = (host.y - mark.y) / host.size;
  const gap = Math.max(mark.left - host.right, host.left - mark.right) / host.size;
  if (gap < -0.25 || rise > 0.7 || rise < -0.4) return false;
  if (mark.size < 0.9 * host.size) return Math.abs(rise) > 0.12 && gap < 0.7;
  // Some producers raise a mark without shrinking it.
  return rise > 0.25 && gap < 0.1 && mark.size < 1.01 * host.size && mark.left > host.left && /^\d+$/.test(mark.text);
}
