import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { inFile, InputError } from '#shared/errors';
import { matchNames, matchOrder, type FrameKeys, type Match } from '#shared/formats/poses/match';
import { MAX_RECONSTRUCTION_BYTES, readReconstruction } from '#shared/formats/poses/reconstruction';
import type { Placement } from '#shared/placement/witness';
import { ifPresent } from '../../files/errors';
import { parseFile } from '../../files/read';

const FOLDERS = ['', '0', 'sparse', 'sparse/0', 'colmap/sparse/0'];
const FILES = ['images.bin', 'images.txt', 'transforms.json'];

async function findModel(path: string): Promise<string> {
  if (!(await stat(path)).isDirectory()) return path;
  for (const file of FOLDERS.flatMap((folder) => FILES.map((name) => join(path, folder, name)))) {
    if (await ifPresent(stat(file))) return file;
  }
  throw new InputError(`${path}: it holds no ${FILES.join(', ')}, nor does sparse/0 below it`);
}

/** In the reconstruction's own scale. */
export async function readPlacement(path: string, frames: readonly FrameKeys[], cam: string, match?: Match): Promise<Placement> {
  const file = await findModel(path);
  const images = await parseFile(file, MAX_RECONSTRUCTION_BYTES, readReconstruction);
  const byName = new Intl.Collator('en', { numeric: true });
  const matched = inFile(file, () =>
    match === 'order' ? matchOrder(images.sort((a, b) => byName.compare(a.name, b.name)), frames) : matchNames(images, frames, cam),
  );
  return new Map([...matched].map(([imId, { worldToCamera }]) => [imId, worldToCamera]));
}
