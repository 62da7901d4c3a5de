/**
 * A lock that also works on shared drives. Each contender leaves a file with its own name and holds the lock if it
 * then sees no other. A dead owner's file is removed at once on its machine, and elsewhere when it stops being touched.
 */
import { existsSync } from 'node:fs';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '#shared/errors';
import { fileError, ifPresent } from './errors';
import { ownedName, ownerIsDead } from './owner';
import { discard } from './write';

const HEARTBEAT_MS = 2000;
const SILENCE_MS = 15_000;
const PATIENCE_MS = 60_000;

async function hasRival(folder: string, prefix: string, mine: string): Promise<boolean> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if (!name.startsWith(prefix) || path === mine) continue;
    // Both times come from the drive's clock, which need not agree with ours.
    const [theirs, ours] = await Promise.all([ifPresent(stat(path)), stat(mine)]);
    if (theirs && !ownerIsDead(name) && Math.abs(ours.mtimeMs - theirs.mtimeMs) < SILENCE_MS) return true;
    await rm(path, { force: true });
  }
  return false;
}

async function acquire(folder: string, prefix: string): Promise<string> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(5 + 30 * Math.random())) {
    const mine = join(folder, ownedName(prefix));
    try {
      await writeFile(mine, '', { flag: 'wx' });
      if (!(await hasRival(folder, prefix, mine))) return mine;
    } catch (error) {
      await discard(mine);
      throw fileError(folder, error);
    }
    await discard(mine);
  }
  throw new InputError(`${folder}: another PosePin has been writing here for over a minute`);
}

/** `work` calls `assertHeld` just before it changes a file: a process that was suspended may have lost the lock. */
export async function withLock<T>(
  folder: string,
  name: string,
  work: (assertHeld: () => void) => Promise<T>,
): Promise<T> {
  const mine = await acquire(folder, `.${name}.lock-`);
  const heartbeat = setInterval(() => void writeFile(mine, '.', { flag: 'r+' }).catch(() => {}), HEARTBEAT_MS);
  try {
    return await work(() => {
      if (!existsSync(mine)) throw new InputError(`${folder}: another PosePin took over while this one was held up`);
    });
  } finally {
    clearInterval(heartbeat);
    await discard(mine);
  }
}
