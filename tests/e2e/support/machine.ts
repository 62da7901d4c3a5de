import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

export const chromiumPath = () =>
  process.env.POSEPIN_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');

export function electronPath() {
  try {
    const path = createRequire(import.meta.url)('electron');
    return existsSync(path) ? path : undefined;
  } catch {
    return undefined;
  }
}

const needsDisplay = () => process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

/** Why no window can be opened here, if none can. */
export function windowObstacle() {
  if (!electronPath()) return "Electron's runtime is not installed, and could not be downloaded";
  return needsDisplay() && !onPath('Xvfb') ? 'there is no display, and no Xvfb to make one' : undefined;
}

/** Starts a virtual display where there is no real one. Returns the way to end it. */
export async function ensureDisplay() {
  if (!needsDisplay()) return () => {};
  const server = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  process.env.DISPLAY = `:${String(await once(server.stdio[3], 'data')).trim()}`;
  return () => {
    delete process.env.DISPLAY;
    server.kill();
  };
}
