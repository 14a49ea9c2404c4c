const DAY_MS = 86_400_000;
const AGO_UNITS = [
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

const FORMATS = {
  date: { month: 'long', day: 'numeric', year: 'numeric' },
  date_short: { month: 'short', day: 'numeric', year: 'numeric' },
  date_long: { weekday: 'long', month: 'long', day: 'numeric', year: 'numeric' },
  time: { hour: 'numeric', minute: '2-digit' },
  time_secs: { hour: 'numeric', minute: '2-digit', second: '2-digit' },
};

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

/** Fills a format of Slack's, such as `{date_short_pretty} at {time}`, in the reader's time zone. */
export function formatTime(seconds, format) {
  const date = new Date(Number(seconds) * 1000);
  return format.replace(/\{(\w+)\}/g, (token, name, offset) => {
    const text = formatPart(date, name) ?? token;
    return offset === 0 && name.endsWith('_pretty') ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  });
}

function formatPart(date, name) {
  if (name === 'ago') return ago(date);
  if (name === 'date_num') return date.toLocaleDateString('sv');
  const days = Math.round((new Date(date).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / DAY_MS);
  if (name.endsWith('_pretty') && Math.abs(days) <= 1) return relative.format(days, 'day');
  const format = FORMATS[name.replace('_pretty', '')];
  return format && date.toLocaleString(undefined, format);
}

function ago(date) {
  const ms = date - Date.now();
  const [unit, size] = AGO_UNITS.find(([, each]) => Math.abs(ms) >= each) ?? [];
  return unit ? relative.format(Math.trunc(ms / size), unit) : 'just now';
}
