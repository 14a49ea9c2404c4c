import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { shortId } from '../../cases/case.js';
import { packagePath } from '../../domain/package-path.js';
import type { EventReader } from '../../ledger/reader.js';
import type { SelectedCase, Selection } from '../export/selection.js';
import type { FileWriter } from '../files.js';
import { type LocalTime, localTimeIn } from '../local-time.js';
import { OUTCOME_NAMES, outcomeOf } from '../outcome.js';
import { personInWords, storyOf } from '../story.js';
import { approvers, keyChanges } from './authority.js';
import { cover, gapWarnings, keyWarning, type Provenance, periodInWords, verifying } from './cover.js';
import { Exceptions } from './exceptions.js';
import { Html, html } from './html.js';
import { Inventory } from './inventory.js';
import { cost, officers, outcomes, spotChecks, timeToDecide, toneOf, volumes } from './sections.js';
import { Tally } from './tally.js';

/** A browser cannot open much more. Later cases are still listed and counted, and the page says what it lacks. */
const STORY_CHARACTERS = 150_000_000;

const STYLE_SHEETS = ['report.css', 'report-cases.css', 'report-print.css'];

/** Line ends are made uniform because a browser does the same before it checks the script's hash. */
const asset = (name: string): string =>
  readFileSync(packagePath(`src/audit/assets/${name}`), 'utf8').replaceAll('\r\n', '\n');

/** Streams report.html. Cases go out as data as they come, ahead of the figures, which need them all. */
export class Report {
  readonly #script = asset('report.js');
  readonly #time: LocalTime;
  readonly #tally: Tally;
  readonly #exceptions: Exceptions;
  readonly #inventory: Inventory;
  #storyCharacters = 0;

  constructor(
    private readonly file: FileWriter,
    private readonly selection: Selection,
  ) {
    const { filter, period } = selection;
    this.#time = localTimeIn(filter.timeZone);
    this.#tally = new Tally(period, this.#time);
    this.#exceptions = new Exceptions(period, this.#time);
    this.#inventory = new Inventory(period, this.#time);
    const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash('sha256', this.#script, 'base64')}'`;
    const head = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Countersign audit report: ${periodInWords(filter)}</title>
<style>${new Html(STYLE_SHEETS.map(asset).join(''))}</style>\n`;
    file.write(head.source);
  }

  add(selected: SelectedCase): void {
    const { c, events } = selected;
    this.#tally.add(selected);
    this.#inventory.add(events);
    for (const event of events) this.#exceptions.add(event);
    const outcome = outcomeOf(c);
    const data = JSON.stringify({
      id: c.id,
      reference: shortId(c),
      asked: this.#time(c.askedAt).slice(0, 16),
      asker: c.asker.name,
      where: `${personInWords(c.asker)}, in ${personInWords({ id: c.channel, name: c.channelName })}`,
      question: c.question,
      outcome: `${OUTCOME_NAMES[outcome]}${c.erased ? ', and erased' : ''}`,
      tone: toneOf(outcome),
      story: this.#storyCharacters < STORY_CHARACTERS ? storyOf(events, this.#time) : null,
    });
    this.#storyCharacters += data.length;
    this.file.write(`<script type="application/json">${data.replaceAll('<', '\\u003c')}</script>\n`);
  }

  finish(snapshot: EventReader, provenance: Provenance): void {
    const { filter, lastEvents, dormant, period } = this.selection;
    const tally = this.#tally;
    const ofSystem = (render: () => Html): Html => unlessBroken(provenance, render);
    const exceptions = ofSystem(() => {
      this.#exceptions.addSystemEvents(snapshot, filter);
      return this.#exceptions.render();
    });
    const warnings = ofSystem(() => {
      const changes = keyChanges(snapshot, { at: provenance.madeAt, publicKey: provenance.publicKey });
      return html`${gapWarnings(snapshot, period, this.#time)}${changes.map((change) => keyWarning(change, this.#time))}`;
    });
    const sections: [id: string, heading: string, content: Html][] = [
      ['volumes', 'Volumes', volumes(tally, dormant)],
      ['outcomes', 'Outcomes', outcomes(tally)],
      ['exceptions', 'Exceptions', exceptions],
      ['time', 'Time to decide', timeToDecide(tally)],
      ['officers', 'Officers', officers(tally)],
      ['approvers', 'Who could approve', ofSystem(() => approvers(snapshot, period, this.#time))],
      ['spot-checks', 'Spot checks', spotChecks(tally)],
      ['cost', 'Cost', cost(tally)],
      ['inventory', 'Inventory', ofSystem(() => this.#inventory.render(snapshot))],
      ['verifying', 'Verifying this export', verifying(provenance)],
      ['cases', 'Cases', CASE_LIST],
    ];
    const body = html`</head><body>
      ${cover(filter, lastEvents.size, provenance, warnings, this.#time)}
      <nav aria-label="Sections">${sections.map(([id, heading]) => html`<a href="#${id}">${heading}</a>`)}</nav>
      <main>${sections.map(([id, heading, content]) => html`<section id="${id}"><h2>${heading}</h2>${content}</section>`)}</main>
      <script>${new Html(this.#script)}</script></body></html>\n`;
    this.file.write(body.source);
  }
}

/** A damaged event may be unreadable, and the export of a damaged ledger is the one most needed. */
function unlessBroken({ problems }: Provenance, render: () => Html): Html {
  try {
    return render();
  } catch (error) {
    if (problems.length === 0) throw error;
    return html`<p class="none">This part cannot be read from the damaged ledger.</p>`;
  }
}

const CASE_LIST = html`<div class="controls">
    <input id="search" type="search" aria-label="Search the cases" placeholder="Search questions, answers, people, documents…">
    <select id="outcome" aria-label="Outcome"><option value="">Every outcome</option></select>
  </div>
  <p id="showing" class="note" aria-live="polite">The list of cases needs JavaScript. decisions.xlsx has the same cases.</p>
  <div id="list"></div>
  <button id="more" type="button" hidden>Show more</button>`;
