import { realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError } from '#shared/errors';
import { codeOf, fileError } from './errors';

export function isInside(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below !== '..' && !below.startsWith(`..${sep}`) && !isAbsolute(below);
}

/** With all links followed, as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const parent = dirname(resolve(path));
    if (codeOf(error) !== 'ENOENT' || parent === resolve(path)) throw fileError(path, error);
    return join(realPath(parent), basename(path));
  }
}

/** The absolute form of a path that a dataset or mesh gave. Throws if it leaves `root`, by `..` or by a link. */
export function confine(root: string, path: string): string {
  const absolute = resolve(root, path);
  const allowed = [root, ...(process.env.POSEPIN_FOLLOW?.split(delimiter).filter(Boolean) ?? [])];
  // A path that is plainly outside is not even looked at: on Windows that could reach a network share.
  if (!isInside(resolve(root), absolute)) throw new InputError(`${path}: it lies outside ${root}, so it is not opened`);
  const real = realPath(absolute);
  if (allowed.some((folder) => isInside(realPath(folder), real))) return absolute;
  throw new InputError(
    `${absolute}: it is a link that leads out of ${root}. If you trust it, set POSEPIN_FOLLOW to the folder it leads to.`,
  );
}
