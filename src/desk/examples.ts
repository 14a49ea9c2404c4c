import { CaseStore } from '../cases/store.js';
import type { Ledger } from '../ledger/ledger.js';

/** The questions that officers said the screen got wrong, to teach it with. */
export function markedExamples(ledger: Ledger): { high: string[]; routine: string[] } {
  const cases = new CaseStore(ledger);
  const marks = { high: new Set<string>(), routine: new Set<string>() };
  for (const event of ledger.eventsAfter(0, ['hold.marked', 'review.closed'])) {
    const c = event.case ? cases.find(event.case) : null;
    if (!c) continue;
    if (event.type === 'hold.marked') marks.routine.add(c.question);
    else if (event.data.verdict === 'should_have_been_held') marks.high.add(c.question);
  }
  // Where officers disagree, the cautious mark wins.
  return { high: [...marks.high], routine: [...marks.routine].filter((question) => !marks.high.has(question)) };
}
