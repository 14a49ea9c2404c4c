import { PlainError } from '../../domain/errors.js';
import type { ByBlock, Entry } from '../socket/form.js';
import type { Use } from '../socket/interactions.js';
import { controlsOf, labelOf, type Message, optionsOf, type View } from '../workspace/content.js';

function labelledUses(surface: Message | View): { label: string; use: Use }[] {
  const blocks = (surface.blocks ?? []).filter((block) => block.type !== 'input');
  return blocks.flatMap((block) =>
    controlsOf(block).flatMap((control) => {
      if (control.type === 'button') return [{ label: labelOf(control), use: { block, control } }];
      return optionsOf(control).map((option) => ({
        label: labelOf(option),
        use: { block, control, entry: option.value },
      }));
    }),
  );
}

/** The labels of the buttons and menu options on a message or view. */
export function buttonsOf(surface: Message | View): string[] {
  return labelledUses(surface).map(({ label }) => label);
}

export function useLabelled(surface: Message | View, label: string | RegExp, nth: number): Use {
  const matches = (text: string): boolean => (typeof label === 'string' ? text === label : label.test(text));
  const found = labelledUses(surface).filter((each) => matches(each.label))[nth];
  if (found) return found.use;
  throw new PlainError(`Nothing here is labelled "${label}". There is: ${buttonsOf(surface).join(', ') || 'nothing'}.`);
}

/** A modal's input labels by block id. */
export function inputLabels(view: View): Map<string, string> {
  const inputs = view.blocks.filter((block) => block.type === 'input');
  return new Map(inputs.map((block) => [block.block_id ?? '', labelOf(block.label)]));
}

export function entriesByBlock(view: View, byLabel: Record<string, Entry>): ByBlock<Entry> {
  const labels = inputLabels(view);
  const entries = Object.entries(byLabel).map(([label, entry]) => {
    const id = [...labels].find(([blockId, text]) => text === label || blockId === label)?.[0];
    if (!id) throw new PlainError(`No input is labelled "${label}". There is: ${[...labels.values()].join(', ')}.`);
    return [id, entry];
  });
  return Object.fromEntries(entries);
}
