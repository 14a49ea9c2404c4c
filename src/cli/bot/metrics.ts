import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { backupAge } from '../../audit/backup/schedule.js';
import { isOpen, OPEN_STATES } from '../../cases/case.js';
import type { Pause } from '../../cases/pause.js';
import type { CaseStore } from '../../cases/store.js';

const PREFIX = 'countersign_';

interface Watched {
  cases: CaseStore;
  pause: Pause;
  connected: () => boolean;
}

/** Prometheus metrics. No label holds a person, a channel or any text. */
export class Metrics {
  readonly registry = new Registry();
  readonly errors = this.counter('errors_total', 'Faults that were logged.');

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  watch({ cases, pause, connected }: Watched): void {
    const events = this.counter('case_events_total', 'Events recorded on cases.', 'type');
    const modelCalls = this.counter('model_calls_total', 'Calls to a model.', 'result');
    const tokens = this.counter('tokens_total', 'Tokens used.', 'direction');
    const cost = this.counter('cost_usd_total', 'Estimated cost of model calls.');
    const seconds = new Histogram({
      name: `${PREFIX}question_seconds`,
      help: 'From a question to its answer or its hold.',
      buckets: [0.1, 0.5, 1, 2, 5, 10, 20, 60, 180],
      registers: [this.registry],
    });
    cases.onRecorded((c, event) => {
      events.inc({ type: event.type });
      if (event.type === 'draft.checked' && isOpen(c))
        seconds.observe((Date.parse(event.at) - Date.parse(c.askedAt)) / 1000);
      if (event.type !== 'model.called') return;
      const { usage, error } = event.data;
      modelCalls.inc({ result: error ? 'error' : 'ok' });
      tokens.inc({ direction: 'input' }, usage.inputTokens);
      tokens.inc({ direction: 'output' }, usage.outputTokens);
      cost.inc(usage.costUsd ?? 0);
    });

    for (const state of OPEN_STATES) {
      this.gauge(`cases_${state}`, `Cases that are ${state}.`, () => cases.countInState(state));
    }
    this.gauge(
      'outbox_waiting',
      'Messages that Slack does not yet show as they should be.',
      () => cases.outbox.waiting().length,
    );
    this.gauge(
      'backup_age_seconds',
      'Since the last backup; +Inf if there has been none.',
      () => backupAge(cases.ledger, cases.ledger.clock()) ?? Number.POSITIVE_INFINITY,
    );
    this.gauge('slack_connected', '1 while events can arrive.', () => Number(connected()));
    this.gauge('paused', '1 while answers are held or stopped.', () => Number(pause.mode() !== 'off'));
    this.gauge('ledger_broken', '1 once the ledger has failed verification.', () => Number(pause.ledgerBroken));
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `${PREFIX}${name}`, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({
      name: `${PREFIX}${name}`,
      help,
      registers: [this.registry],
      collect: () => gauge.set(read()),
    });
  }
}
