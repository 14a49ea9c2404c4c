import { checkEvidence } from '../../src/checks/evidence/check.js';
import type { Passage } from '../../src/domain/documents.js';
import type { Step } from '../../src/domain/research.js';
import { calculate } from '../../src/tools/calculator/calculate.js';

export function passage(doc: string, page: number | null, text: string, rest: Partial<Passage> = {}): Passage {
  const about = {
    sha256: 'a'.repeat(64),
    title: 'Policy',
    date: null,
    status: 'in_force',
    supersededBy: null,
  } as const;
  return { doc, page, text, printedPage: null, section: null, ocr: false, ...about, ...rest };
}

export function step(tool: string, rest: Partial<Step> = {}): Step {
  return {
    tool,
    arguments: {},
    result: '',
    isError: false,
    passages: [],
    calculation: null,
    modelWritten: false,
    ...rest,
  };
}

export const searched = (...passages: Passage[]) => step('search_documents', { passages });

export function calculated(expression: string, tool = 'calculate'): Step {
  const value = calculate(expression);
  return step(tool, { arguments: { expression }, result: value, calculation: { expression, value } });
}

export function check(draft: string, steps: Step[], question = 'What does it say?') {
  const evidence = checkEvidence({ draft, questions: [question], steps });
  return { ...evidence, kinds: evidence.findings.map(({ kind }) => kind) };
}
