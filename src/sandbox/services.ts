import { downloadMethods } from './api/downloads.js';
import type { Installation } from './api/method.js';
import { RateLimits } from './api/rate-limits.js';
import { ResponseUrls } from './api/response-urls.js';
import { Uploads } from './api/uploads.js';
import { WebApi } from './api/web-api.js';
import { ShownLog } from './driver/shown.js';
import { Delivery } from './socket/delivery.js';
import { Events } from './socket/events.js';
import { Interactions } from './socket/interactions.js';
import { SocketMode } from './socket/socket-mode.js';

export interface Timing {
  /** How long the app has to acknowledge an envelope. */
  ackMs: number;
  /** The wait before each retry of an event that was not acknowledged. */
  retryMs: number[];
}

/** The working parts of one sandbox. */
export interface Services {
  installation: Installation;
  api: WebApi;
  rateLimits: RateLimits;
  uploads: Uploads;
  responseUrls: ResponseUrls;
  socket: SocketMode;
  delivery: Delivery;
  events: Events;
  interactions: Interactions;
  shown: ShownLog;
}

export function createServices(installation: Installation, timing: Timing, limitRates: boolean): Services {
  const socket = new SocketMode(installation.url, timing.ackMs);
  const rateLimits = new RateLimits(limitRates);
  const uploads = new Uploads();
  const responseUrls = new ResponseUrls(installation);
  const api = new WebApi(installation, rateLimits, { ...uploads.methods, ...downloadMethods }, () => socket.issueUrl());
  const delivery = new Delivery(socket, timing.retryMs);
  const events = new Events(installation, delivery);
  const interactions = new Interactions(installation, socket, responseUrls, api);
  const shown = new ShownLog(installation);
  return { installation, api, rateLimits, uploads, responseUrls, socket, delivery, events, interactions, shown };
}
