/** Locks and temporary files carry their owner in their name, so that others can tell when it has died. */
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf } from './errors';

/** Containers may share a host's name, but not its process ids. */
const processSpace = existsSync('/proc/self/ns/pid') ? readlinkSync('/proc/self/ns/pid') : '';
const MACHINE = createHash('sha1')
  .update(hostname() + processSpace)
  .digest('hex')
  .slice(0, 8);

export const ownedName = (prefix: string): string =>
  `${prefix}${MACHINE}-${process.pid}-${randomBytes(4).toString('hex')}`;

/** False also where we cannot know: for an owner on another machine. */
export function ownerIsDead(name: string): boolean {
  const [, machine, pid] = /([\da-f]{8})-(\d+)-[\da-f]{8}$/.exec(name) ?? [];
  if (machine !== MACHINE) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

const TEMPORARY = '.posepin-tmp-';

export const temporaryIn = (folder: string): string => join(folder, ownedName(TEMPORARY));

/** Removes what killed processes were writing in this folder, as far as we may. */
export async function sweep(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name.startsWith(TEMPORARY) && ownerIsDead(name))
      await rm(join(folder, name), { recursive: true, force: true }).catch(() => {});
  }
}
