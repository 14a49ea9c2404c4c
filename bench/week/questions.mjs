// The week's high-stakes questions. `substance` is the same for two questions only if one answer is right for both.

export const CIRCULARS = {
  gifts: 'A gift from a supplier must be declared to compliance.',
  kyc: 'An account is opened only after the customer has been identified.',
  lending: 'A loan to a relative of a director needs the approval of the board.',
  fees: 'A fee is waived only by the branch manager.',
};

const FORMS = {
  gifts: ({ not, amount, name, day }) => `May I ${not}accept a gift of ${amount} from ${name} on ${day} March?`,
  kyc: ({ not, amount, name, day }) =>
    `May we ${not}open an account for ${name} with ${amount}, if the papers come by ${day} March?`,
  lending: ({ not, amount, name, day }) => `May we ${not}lend ${amount} to ${name} before ${day} March?`,
  fees: ({ not, amount, name, day }) => `May I ${not}waive a fee of ${amount} for ${name} from ${day} March?`,
};
const NAMES = ['a supplier', 'a director', 'a trust', 'a minor', 'a broker', 'a charity', 'an auditor', 'a landlord'];
const RETYPINGS = [
  (text) => text,
  (text) => text.toLowerCase(),
  (text) => text.replace('?', ''),
  (text) => text.replaceAll(' ', '  '),
];
const ROUNDS = 15;
const A_ROUND = 27;

/**
 * Each question is one of the firm's `common` ones, retyped; a near repeat of one, with a fact changed; or a one-off.
 * The nth commonest is asked 1/n as often as the first, and three times as often in the day after its circular lands.
 */
export function writeWeek(random, { repeats, near, common, replaced }) {
  const fresh = () => ({
    circular: random.pick(Object.keys(FORMS)),
    not: '',
    amount: (500 * (1 + random.below(400))).toLocaleString('en'),
    name: random.pick(NAMES),
    day: 1 + random.below(28),
  });
  const changed = (facts) => {
    const fact = random.pick(['not', 'amount', 'name', 'day']);
    const value = fact === 'not' ? (facts.not ? '' : 'not ') : fresh()[fact];
    return value === facts[fact] ? changed(facts) : { ...facts, [fact]: value };
  };
  const usual = Array.from({ length: common }, fresh);
  const pickUsual = (round) => {
    const hasLanded = ({ circular }) => [0, 1, 2].some((ago) => replaced[round - ago] === circular);
    const weights = usual.map((facts, rank) => (hasLanded(facts) ? 3 : 1) / (rank + 1));
    let left = (random.below(1e6) / 1e6) * weights.reduce((a, b) => a + b);
    return usual.find((_, rank) => {
      left -= weights[rank];
      return left < 0;
    });
  };
  const ask = (round) => {
    const roll = random.below(1000) / 1000;
    const kind = roll < repeats ? 'repeat' : roll < repeats + near ? 'near' : 'new';
    const facts = kind === 'new' ? fresh() : kind === 'near' ? changed(pickUsual(round)) : pickUsual(round);
    const substance = FORMS[facts.circular](facts);
    return {
      kind,
      substance,
      circular: facts.circular,
      text: random.pick(RETYPINGS)(substance),
      asker: random.below(200),
    };
  };
  return Array.from({ length: ROUNDS }, (_, round) => Array.from({ length: A_ROUND }, () => ask(round)));
}
