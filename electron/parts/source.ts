import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { InputError, messageOf } from '#shared/errors';
import { MAX_MESH_BYTES } from '#shared/mesh/limits';
import { confine, isInside } from '../files/confine';
import { readCapped } from '../files/read';
import type { MeshSource } from './reader';

/**
 * Exporters write backslashes, their own machine's absolute paths, and letter case that only Windows forgives.
 * So a file that is not where the mesh says is looked for by its bare name beside the mesh, and nowhere else.
 */
async function locate(folder: string, name: string): Promise<string> {
  const given = resolve(folder, name.replace(/^"(.*)"$/, '$1').replaceAll('\\', '/'));
  const wanted = basename(given);
  for (const place of given !== folder && isInside(folder, given) ? [dirname(given), folder] : [folder]) {
    const entries = await readdir(confine(folder, place)).catch((): string[] => []);
    const found = entries.includes(wanted)
      ? wanted
      : entries.find((entry) => entry.toLowerCase() === wanted.toLowerCase());
    if (found) return confine(folder, join(place, found));
  }
  throw new InputError(`"${name}", which it names, is not in the mesh's folder`);
}

/** The files beside the mesh at `path`. Each is read once. */
export function sourceAt(path: string, warnings: string[]): MeshSource {
  const folder = dirname(resolve(path));
  const files = new Map<string, Promise<Uint8Array>>();
  const companion = async (name: string) => {
    const found = await locate(folder, name);
    if (!files.has(found)) files.set(found, readCapped(found, MAX_MESH_BYTES));
    return files.get(found)!;
  };
  const warn = (message: string) => void (warnings.includes(message) || warnings.push(message));
  return {
    companion,
    warn,
    optional: (name) =>
      companion(name).catch((error) => {
        warn(
          `${messageOf(error).replace(/\.$/, '')}. The shape is read without its ${extname(name) === '.mtl' ? 'colours' : 'texture'}.`,
        );
        return undefined;
      }),
  };
}
