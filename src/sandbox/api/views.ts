import type { Arguments } from '../rules/arguments.js';
import { readView } from '../rules/view.js';
import type { View } from '../workspace/content.js';
import { wireView } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Method, type Methods, optionalText, TIER } from './method.js';

function viewMethod(show: (args: Arguments, workspace: Workspace) => View): Method {
  return { perMinute: TIER[4], run: (args, { workspace }) => ({ view: wireView(show(args, workspace)) }) };
}

function modalMethod(action: 'open' | 'push'): Method {
  return viewMethod((args, { views }) => {
    const modal = readView(args.view, 'modal');
    return views[action](views.spendTrigger(String(args.trigger_id)), modal);
  });
}

export const viewMethods: Methods = {
  'views.open': modalMethod('open'),
  'views.push': modalMethod('push'),
  'views.update': viewMethod((args, { views }) =>
    views.update(String(args.view_id ?? args.external_id), readView(args.view, 'either'), optionalText(args.hash)),
  ),
  'views.publish': viewMethod((args, { views, directory }) =>
    views.publish(directory.person(String(args.user_id)).id, readView(args.view, 'home'), optionalText(args.hash)),
  ),
};
