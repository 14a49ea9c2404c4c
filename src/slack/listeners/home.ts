import { z } from 'zod';
import { overviewFor } from '../../desk/overview.js';
import { setPause } from '../../desk/pause.js';
import { homeView, ROWS } from '../views/home.js';
import { type ListenerDeps, onClick } from './routes.js';

const pauseMode = z.enum(['off', 'hold_all', 'answer_nothing']);

export function listenAtHome(deps: ListenerDeps): void {
  const { app, client, desk, directory, links } = deps;

  const publish = async (user: string): Promise<void> => {
    // If Slack will not say who the officers are, the person still sees their own questions.
    const overview = await overviewFor({ ...desk, directory }, user).catch(() => null);
    const view = homeView(desk.cases.askedBy(user, ROWS), overview, links, desk.cases.ledger.clock());
    await client.views.publish({ user_id: user, view });
  };

  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await publish(event.user);
  });

  onClick(deps, 'pause', ({ user, ids }) =>
    setPause(desk, user, pauseMode.parse(ids[0]), '').finally(() => publish(user)),
  );
}
