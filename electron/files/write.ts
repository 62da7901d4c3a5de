import { renameSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '#shared/errors';
import { fileError, ifPresent } from './errors';
import { sweep, temporaryIn } from './owner';
import { MEGABYTE } from './read';

type Piece = string | Uint8Array;
type Content = Piece | Iterable<Piece>;

/** Many small pieces as few large ones. Each is overwritten by the next. */
function* gathered(pieces: Iterable<Piece>): Generator<Piece> {
  const block = Buffer.allocUnsafe(MEGABYTE);
  let used = 0;
  for (const piece of pieces) {
    const size = Buffer.byteLength(piece);
    if (used + size > block.length) {
      yield block.subarray(0, used);
      used = 0;
    }
    if (size > block.length) yield piece;
    else {
      if (typeof piece === 'string') block.write(piece, used);
      else block.set(piece, used);
      used += size;
    }
  }
  yield block.subarray(0, used);
}

/** Writes the next content of `target`, with its permissions, to a temporary file that a rename will put in place. */
export async function writeTemporary(target: string, content: Content, folder = dirname(target)): Promise<string> {
  const temporary = temporaryIn(folder);
  try {
    const file = await open(temporary, 'wx');
    try {
      const old = await ifPresent(stat(target));
      // Some shared drives have no permissions to set.
      if (old) await file.chmod(old.mode & 0o777).catch(() => {});
      await writeFile(file, typeof content === 'string' || content instanceof Uint8Array ? content : gathered(content));
      await file.sync();
    } finally {
      await file.close();
    }
    return temporary;
  } catch (error) {
    await discard(temporary);
    throw fileError(target, error);
  }
}

/** For clean-up, where a second failure must not hide the first. */
export const discard = (path: string): Promise<void> => rm(path, { recursive: true, force: true }).catch(() => {});

/** Makes renames in the folder outlast a power cut, on systems that can. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r').catch(() => {});
  await handle?.sync().catch(() => {});
  await handle?.close();
}

/** Whatever happens, the file is then whole: old or new. Its folder must exist. */
export async function writeAtomic(path: string, content: Content, temporaryFolder?: string): Promise<void> {
  const temporary = await writeTemporary(path, content, temporaryFolder);
  try {
    await rename(temporary, path);
  } catch (error) {
    await discard(temporary);
    throw fileError(path, error);
  }
}

/** A file that the user named as a command's output, with the folders that lead to it. */
export async function writeOutput(path: string, content: Content): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeAtomic(path, content);
}

/** Writes files by their paths below `folder`, making folders as needed. Not atomic: use it inside `stageFolder`. */
export async function writeFiles(folder: string, files: Iterable<readonly [string, Piece]>): Promise<void> {
  for (const [name, content] of files) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

/** Has `fill` build a new folder out of sight, then puts it at `target` whole. `target` must be absent or empty. */
export async function stageFolder<T>(target: string, fill: (staging: string) => Promise<T>): Promise<T> {
  await ifPresent(sweep(target));
  const present = await ifPresent(readdir(target));
  if (present?.length) throw new UsageError(`${target}: the folder is not empty. Choose a new or an empty one.`);
  // An empty folder may be a mount point or a shell's working folder, so it is filled and not replaced.
  const staging = temporaryIn(present ? target : dirname(resolve(target)));
  try {
    await mkdir(staging, { recursive: true });
    await sweep(dirname(staging));
    const result = await fill(staging);
    if (present) for (const name of await readdir(staging)) renameSync(join(staging, name), join(target, name));
    else await rename(staging, target);
    return result;
  } catch (error) {
    throw error instanceof Error && 'syscall' in error ? fileError(target, error) : error;
  } finally {
    await discard(staging);
  }
}
