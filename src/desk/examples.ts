import type { Case } from '../cases/case.js';
import { CaseStore } from '../cases/store.js';
import { PlainError } from '../domain/errors.js';
import type { Ledger } from '../ledger/ledger.js';
import { type Desk, inRole, remitOf } from './desk.js';

interface Marks {
  high: string[];
  routine: string[];
}

/** The questions that officers said the screen got wrong, to teach it with. */
export function markedExamples(ledger: Ledger, wanted: (c: Case) => boolean = () => true): Marks {
  const cases = new CaseStore(ledger);
  const marks = { high: new Set<string>(), routine: new Set<string>() };
  for (const event of ledger.eventsAfter(0, ['hold.marked', 'review.closed'])) {
    const c = event.case ? cases.find(event.case) : null;
    if (!c || !wanted(c)) continue;
    if (event.type === 'hold.marked') marks.routine.add(c.question);
    else if (event.data.verdict === 'should_have_been_held') marks.high.add(c.question);
  }
  // Where officers disagree, the cautious mark wins.
  return { high: [...marks.high], routine: [...marks.routine].filter((question) => !marks.high.has(question)) };
}

/** The marks in an officer's own tiers. They are people's questions, so taking a copy is recorded. */
export function takeExamples(desk: Desk, user: string): Promise<Marks> {
  const { ledger } = desk.cases;
  return inRole(desk, { user, role: 'approver' }, 'examples', async (actor) => {
    const marks = markedExamples(ledger, (await remitOf(desk, user)) ?? (() => false));
    const questions = marks.high.length + marks.routine.length;
    if (questions === 0) throw new PlainError('No officer has marked a case yet.');
    ledger.append({ type: 'examples.taken', case: null, actor, data: { questions } });
    return marks;
  });
}
