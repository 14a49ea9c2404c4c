import type { Case } from '../cases/case.js';
import { tierOf } from '../cases/case.js';
import { CaseStore } from '../cases/store.js';
import { PlainError } from '../domain/errors.js';
import type { Ledger } from '../ledger/ledger.js';
import { wordsOf } from '../policy/phrase.js';
import { type Desk, findRemit, inRole } from './desk.js';

interface Marks {
  high: string[];
  routine: string[];
  /** The cases whose questions these are. */
  caseIds: string[];
}

/** The questions that officers said the screen got wrong, to teach it with. */
export function markedExamples(ledger: Ledger, wanted: (c: Case) => boolean = () => true): Marks {
  const cases = new CaseStore(ledger);
  const asked = new Map<string, string>();
  const [high, routine, stopped] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const event of ledger.eventsAfter(0, ['hold.marked', 'review.closed', 'case.rejected', 'case.retracted'])) {
    const c = event.case ? cases.find(event.case) : null;
    if (!c || c.erased) continue;
    asked.set(c.id, c.question);
    if (event.type === 'case.rejected' || event.type === 'case.retracted') stopped.add(normalise(c.question));
    else if (!wanted(c)) continue;
    else if (event.type === 'review.closed' && event.data.verdict === 'should_have_been_held') high.add(c.question);
    else if (c.hold?.needless && c.release !== 'edited') routine.add(c.question);
  }
  // A routine example overrides the classifier, so any sign that the question needed its review outweighs the mark.
  for (const question of high) stopped.add(normalise(question));
  const caseIds = [...asked].flatMap(([id, question]) => (high.has(question) || routine.has(question) ? id : []));
  return { high: [...high], routine: [...routine].filter((question) => !stopped.has(normalise(question))), caseIds };
}

function normalise(question: string): string {
  return wordsOf(question).join(' ');
}

/** The marks in an officer's own tiers. They are people's questions, so taking a copy is recorded. */
export function takeExamples(desk: Desk, user: string): Promise<Marks> {
  const { ledger } = desk.cases;
  return inRole(desk, { user, role: 'approver' }, 'examples', async (actor) => {
    const remit = await findRemit(desk, user);
    const marks = markedExamples(ledger, (c) => remit?.(tierOf(c)) ?? false);
    const questions = marks.high.length + marks.routine.length;
    if (questions === 0) throw new PlainError('No officer has marked a case yet.');
    ledger.append({ type: 'examples.taken', case: null, actor, data: { questions } });
    return marks;
  });
}
