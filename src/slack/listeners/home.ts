import { markAway } from '../../desk/assignment.js';
import { setPause } from '../../desk/pause.js';
import { pauseMode } from '../../domain/events.js';
import { filterOfButton } from '../views/home.js';
import { type ListenerDeps, onClick } from './routes.js';

export function listenAtHome(deps: ListenerDeps): void {
  const { app, desk, homes } = deps;
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await homes.open(event.user);
  });
  onClick(deps, 'queue', ({ user, ids }) => homes.open(user, filterOfButton(ids)));
  onClick(deps, 'pause', async ({ user, ids }) => {
    await setPause(desk, user, pauseMode.parse(ids[0]), '').finally(() => homes.open(user));
    homes.outdateDesk();
  });
  onClick(deps, 'away', async ({ user, ids }) => {
    await markAway(desk, user, user, ids[0] === '1').finally(() => homes.open(user));
  });
}
