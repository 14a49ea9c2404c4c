import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { packagePath } from '../../dist/domain/package-path.js';
import { CHANNELS, PEOPLE } from '../../dist/sandbox/workspace-seed.js';

export const MAIN = packagePath('dist/cli/main.js');

/** All that a bot is given, so that no real token can reach it: this home folder, this sandbox and this model. */
export function settingsFor(home, sandbox, model) {
  return {
    COUNTERSIGN_HOME: home,
    SLACK_API_URL: sandbox.apiUrl,
    SLACK_BOT_TOKEN: sandbox.botToken,
    SLACK_APP_TOKEN: sandbox.appToken,
    COMPLIANCE_CHANNEL: CHANNELS.compliance,
    APPROVERS: `${PEOPLE.officer},${PEOPLE.secondOfficer}`,
    MODEL_PROVIDER: 'compatible',
    MODEL_BASE_URL: model.url,
    MODEL_NAME: 'scripted',
    EMBEDDINGS: 'none',
    PORT: '0',
  };
}

/** Starts a bot. `ready` gives its "ready" log line, or null if it ends first. `faults` are the errors that it logs. */
export function spawnBot(env, args = [MAIN, 'start']) {
  const child = spawn(process.execPath, args, { env, cwd: env.COUNTERSIGN_HOME, stdio: ['ignore', 'ignore', 'pipe'] });
  const kill = () => child.kill('SIGKILL');
  process.on('exit', kill);
  const exited = once(child, 'close').then(([status, signal]) => {
    process.off('exit', kill);
    return signal ?? status;
  });
  const faults = [];
  const announced = new Promise((resolve) => {
    createInterface({ input: child.stderr }).on('line', (line) => {
      if (line.includes('"msg":"ready"')) resolve(JSON.parse(line));
      else if (!/^\{"level":"(info|warn)"/.test(line)) faults.push(line);
    });
  });
  const end = (signal) => {
    child.kill(signal);
    return exited;
  };
  return { pid: child.pid, ready: Promise.race([announced, exited.then(() => null)]), exited, faults, end };
}

/** Runs another command on the bot's home folder. */
export function command(env, args) {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, ...args], { env, cwd: env.COUNTERSIGN_HOME }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
