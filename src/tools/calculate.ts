import { z } from 'zod';
import { calculate } from './calculator/calculate.js';
import { defineTool } from './tool.js';

export const calculateTool = defineTool({
  name: 'calculate',
  description:
    'Do exact arithmetic; never work out a figure yourself. Use only numbers from the question, a page or an earlier ' +
    'result. Takes + - * / ^, %, lakh, crore, mn, bn, a comparison, min, max, sum, avg, round(x, places) and ' +
    'days(2025-01-01, 2025-03-31).',
  schema: z.object({ expression: z.string().describe('For example (4,500 + 1,200) * 3') }),
  run({ expression }) {
    const value = calculate(expression);
    return { text: value, calculation: { expression, value } };
  },
});
