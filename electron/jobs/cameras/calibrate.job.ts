import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { boardSpec, parseBoard } from '#shared/charuco/board';
import { MIN_CORNERS, whyUnseen } from '#shared/charuco/detect';
import { InputError, UsageError } from '#shared/errors';
import { writeOpenCvYaml } from '#shared/formats/calibration/opencv';
import type { ImageSize } from '#shared/image/image';
import { spreadOver } from '#shared/placement/witness';
import { calibrateJob } from '#shared/service/jobs/calibrate';
import { calibrateCamera } from '#shared/solve/intrinsics/calibrate';
import { loadOpenCv } from '#shared/solve/opencv';
import { writeAtomic } from '../../files/write';
import { readImageHeader } from '../../images/read';
import { implement } from '../job';
import { mapTasks } from '../pool';
import boardCorners from './board-corners.task';

const MOST_PHOTOS = 200;

async function photosIn(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => /^[^.].*\.(png|jpe?g|tiff?)$/i.test(name));
  if (names.length === 0) throw new InputError(`${path}: it holds no PNG, JPEG or TIFF images`);
  return names.sort().map((name) => join(path, name));
}

function commonSize(photos: readonly string[]): ImageSize {
  const sizes = photos.map(readImageHeader).map(({ width, height }) => ({ width, height, text: `${width}×${height}` }));
  const [{ text, ...size }] = sizes;
  const odd = sizes.findIndex((other) => other.text !== text);
  if (odd >= 0) throw new InputError(`${photos[odd]} has ${sizes[odd].text} pixels, but ${photos[0]} has ${text}`);
  return size;
}

export default implement(calibrateJob, async ({ images, charuco, fisheye, out }, context) => {
  const board = parseBoard(charuco);
  const all = (await Promise.all(images.map(photosIn))).flat();
  if (out && all.includes(out)) throw new UsageError(`${out} is one of the photos; write the calibration elsewhere`);
  const photos = spreadOver(all, MOST_PHOTOS);
  if (photos.length < all.length) context.note(`Using ${photos.length} of the ${all.length} photos, evenly spread.`);
  const size = commonSize(photos);
  const sightings = await mapTasks(
    boardCorners,
    photos.map((photo) => ({ board, photo })),
    context,
    (done) => context.progress({ done, total: photos.length, text: 'Finding the board' }),
  );
  if (sightings.every(({ corners }) => corners.length < MIN_CORNERS)) {
    throw new InputError(`No photo shows the board: ${whyUnseen(board, sightings)}.`);
  }
  const found = sightings.map(({ corners }) => corners);
  const result = calibrateCamera(await loadOpenCv(), found, size, fisheye ? 'fisheye' : 'opencv');
  const yaml = writeOpenCvYaml(result.camera, size, {
    board: boardSpec(board),
    nr_of_frames: result.views,
    avg_reprojection_error: result.rmsPx,
    ...Object.fromEntries(Object.entries(result.uncertainty).map(([name, bound]) => [`${name}_uncertainty_95`, bound])),
  });
  if (out) await writeAtomic(out, yaml);
  return { ...result, photos: photos.length, yaml };
});
