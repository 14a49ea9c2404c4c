const NEAR_BOTTOM_PX = 80;

/** For each list: where it is, and the message that was its newest. */
const lists = new WeakMap();

/** Redraws a list and keeps its newest message in view, unless the person has scrolled away from it. */
export function followNewest(list, place, newestTs, redraw) {
  const before = lists.get(list);
  const arrived = before?.place !== String(place);
  const follows = arrived || list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_BOTTOM_PX;
  lists.set(list, { place: String(place), newestTs });
  redraw();
  if (!follows) return;
  list.scrollTop = list.scrollHeight;
  // A card that is taller than the list is read from its top.
  const newest = list.querySelector('article:last-of-type');
  if (newest && (arrived || before.newestTs !== newestTs)) list.scrollTop = Math.min(list.scrollTop, newest.offsetTop);
}

/** Brings the list back to its newest message when it is next drawn. */
export function returnToNewest(list) {
  lists.delete(list);
}
