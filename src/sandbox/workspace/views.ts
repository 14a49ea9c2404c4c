import { SlackError } from '../slack-error.js';
import type { View, ViewContent } from './content.js';
import { newId, newSecret } from './ids.js';

const MAX_STACK = 3;

interface Trigger {
  person: string;
  issuedAt: number;
  used: boolean;
}

/** Each person's App Home and stack of modals, and the trigger ids that may open one. */
export class Views {
  private readonly homes = new Map<string, View>();
  private readonly stacks = new Map<string, View[]>();
  private readonly owners = new Map<string, string>();
  private readonly triggers = new Map<string, Trigger>();

  constructor(
    private readonly triggerMs: number,
    private readonly onChange: (person: string, shown?: View) => void,
  ) {}

  issueTrigger(person: string): string {
    const id = `${Date.now()}.${newSecret()}`;
    this.triggers.set(id, { person, issuedAt: performance.now(), used: false });
    return id;
  }

  /** Spends a trigger id, and gives the person whose action it came from. */
  spendTrigger(id: string): string {
    const trigger = this.triggers.get(id);
    if (!trigger) throw new SlackError('invalid_trigger_id');
    if (trigger.used) throw new SlackError('exchanged_trigger_id');
    if (performance.now() - trigger.issuedAt > this.triggerMs) throw new SlackError('expired_trigger_id');
    trigger.used = true;
    return trigger.person;
  }

  home(person: string): View | undefined {
    return this.homes.get(person);
  }

  stack(person: string): readonly View[] {
    return this.stacks.get(person) ?? [];
  }

  publish(person: string, content: ViewContent, hash?: string): View {
    const home = this.homes.get(person);
    if (home) checkHash(home, hash);
    const view = home ? revise(home, content) : create(content, []);
    this.homes.set(person, view);
    return this.show(person, view);
  }

  open(person: string, content: ViewContent): View {
    this.stacks.delete(person);
    return this.show(person, this.addToStack(person, content));
  }

  push(person: string, content: ViewContent): View {
    if (this.stack(person).length === 0) throw new SlackError('not_found');
    if (this.stack(person).length >= MAX_STACK) throw new SlackError('push_limit_reached');
    return this.show(person, this.addToStack(person, content));
  }

  /** Replaces an open view, named by its id or its external id. */
  update(id: string, content: ViewContent, hash?: string): View {
    const person = this.owners.get(id) ?? '';
    const isNamed = (view: View): boolean => view.id === id || view.external_id === id;
    const home = this.home(person);
    if (home && isNamed(home)) return this.publish(person, content, hash);
    const stack = this.stack(person);
    const current = stack.find(isNamed);
    if (!current) throw new SlackError('not_found');
    checkHash(current, hash);
    const view = revise(current, content);
    this.stacks.set(person, stack.with(stack.indexOf(current), view));
    return this.show(person, view);
  }

  /** Closes a modal and any above it. */
  close(person: string, viewId: string): void {
    const index = this.stack(person).findIndex((view) => view.id === viewId);
    if (index >= 0) this.stacks.set(person, this.stack(person).slice(0, index));
    this.onChange(person);
  }

  private addToStack(person: string, content: ViewContent): View {
    const view = create(content, this.stack(person));
    this.stacks.set(person, [...this.stack(person), view]);
    return view;
  }

  private show(person: string, view: View): View {
    this.owners.set(view.id, person);
    if (view.external_id) this.owners.set(view.external_id, person);
    this.onChange(person, view);
    return view;
  }
}

function create(content: ViewContent, below: readonly View[]): View {
  const id = newId('V');
  const place = { id, root_view_id: below[0]?.id ?? id, previous_view_id: below.at(-1)?.id ?? null };
  return { ...content, ...place, hash: newSecret() };
}

function revise({ id, root_view_id, previous_view_id }: View, content: ViewContent): View {
  return { ...content, id, root_view_id, previous_view_id, hash: newSecret() };
}

function checkHash(view: View, hash: string | undefined): void {
  if (hash !== undefined && hash !== view.hash) throw new SlackError('hash_conflict');
}
