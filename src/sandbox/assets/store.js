const TOAST_MS = 6000;
const PERMALINK = /^\/archives\/(\w+)\/p(\d+)(\d{6})$/;

/** What the server last said that this person sees. */
export let screen;
export let online = true;

// Kept for each tab, so that two tabs can be two people.
const saved = JSON.parse(sessionStorage.getItem('places') ?? '{}');
const places = saved.places ?? {};
let place = saved.place ?? {};
let draw = () => {};
let lastAsked = 0;
/** The answer to any earlier request is out of date: a later one was drawn, or the person has moved. */
let oldestWanted = 0;
let toastTimer;

export function start(onScreen) {
  draw = onScreen;
  place = { ...place, ...placeOfPermalink(new URL(location.href)) };
  history.replaceState(null, '', '/');
  let changes;
  // A browser allows few connections to one host, so a hidden tab gives its own up.
  const listen = () => {
    changes?.close();
    if (document.hidden) return;
    changes = Object.assign(new EventSource('/changes'), { onmessage: refresh, onerror: refresh });
  };
  document.addEventListener('visibilitychange', listen);
  listen();
  void refresh();
}

export function go(change) {
  return moveTo({ ...place, ...change });
}

export function switchTo(person) {
  return moveTo(places[person] ?? { person });
}

function moveTo(next) {
  place = next;
  oldestWanted = lastAsked + 1;
  return refresh();
}

/** Where a link leads, if it is to a message here. The port may be that of an earlier run. */
export function placeOfPermalink(url) {
  const match = ['127.0.0.1', 'localhost'].includes(url.hostname) && PERMALINK.exec(url.pathname);
  if (!match) return undefined;
  return { channel: match[1], thread: url.searchParams.get('thread_ts') ?? `${match[2]}.${match[3]}`, home: false };
}

/** Does something as the current person. Gives the server's answer, or shows why there is none. */
export async function act(action) {
  try {
    return await request('/act', { person: screen.place.person, action });
  } catch (error) {
    toast(error instanceof TypeError ? 'The sandbox is not running.' : error.message);
    return undefined;
  }
}

export function toast(text) {
  const element = document.getElementById('toast');
  element.textContent = text;
  element.togglePopover(false);
  element.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.hidePopover(), TOAST_MS);
}

async function refresh() {
  lastAsked += 1;
  const asked = lastAsked;
  const answer = await request('/screen', place).catch(() => undefined);
  if (asked < oldestWanted) return;
  oldestWanted = asked;
  online = Boolean(answer);
  if (answer) {
    screen = answer;
    place = answer.place;
    places[place.person] = place;
    sessionStorage.setItem('places', JSON.stringify({ place, places }));
  }
  if (screen) draw();
}

async function request(path, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
