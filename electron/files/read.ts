import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { inFile, InputError } from '#shared/errors';
import { fileError } from './errors';

export const MEGABYTE = 2 ** 20;

/** A whole file, in a buffer of its own. Refuses one over `limit` bytes before allocating, and pipes and devices. */
export async function readCapped(path: string, limit: number): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw new InputError(`${path}: it is ${stats.isDirectory() ? 'a folder, ' : ''}not a file`);
      if (stats.size > limit) {
        const [size, most] = [stats.size, limit].map((bytes) => Math.ceil(bytes / MEGABYTE).toLocaleString('en-US'));
        throw new InputError(`${path}: it has ${size} MB, and the limit for such a file is ${most} MB`);
      }
      const bytes = new Uint8Array(stats.size);
      let filled = 0;
      while (filled < bytes.length) {
        const { bytesRead } = await file.read(bytes, filled, Math.min(bytes.length - filled, 2 ** 30));
        if (bytesRead === 0) return bytes.slice(0, filled);
        filled += bytesRead;
      }
      return bytes;
    } finally {
      await file.close();
    }
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Reads and parses a file; any failure names it. */
export async function parseFile<T>(path: string, limit: number, parse: (bytes: Uint8Array) => T): Promise<T> {
  const bytes = await readCapped(path, limit);
  return inFile(path, () => parse(bytes));
}
