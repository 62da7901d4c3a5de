import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { inFile, InputError } from '#shared/errors';
import { MAX_CALIBRATION_BYTES, readCalibration } from '#shared/formats/calibration/read';
import { matchNames, matchOrder, type Match } from '#shared/formats/poses/match';
import { MAX_RECONSTRUCTION_BYTES, readReconstruction } from '#shared/formats/poses/reconstruction';
import { median } from '#shared/geometry/scalar';
import { inNaturalOrder } from '#shared/intake/names';
import type { Frame } from '#shared/labels/frame';
import { recoverScale, scaled } from '#shared/placement/scale';
import { seenTwice, type Placement, type Witness } from '#shared/placement/witness';
import { ifPresent } from '../../files/errors';
import { parseFile } from '../../files/read';
import { readImageSize } from '../../images/read';
import { findAgain } from './find-again';
import { frameKeys } from './rig';
import type { Subject } from './subject';

const FOLDERS = ['', '0', 'sparse', 'sparse/0', 'colmap/sparse/0'];
const FILES = ['images.bin', 'images.txt', 'transforms.json'];
const MOST_SOUGHT = 3;
const FOCAL_TOLERANCE = 0.02;

async function findModel(path: string): Promise<string> {
  if (!(await stat(path)).isDirectory()) return path;
  for (const file of FOLDERS.flatMap((folder) => FILES.map((name) => join(path, folder, name)))) {
    if (await ifPresent(stat(file))) return file;
  }
  throw new InputError(`${path}: it holds no ${FILES.join(', ')}, nor does sparse/0 below it`);
}

async function readPlacement(file: string, { scene, frames }: Subject, match?: Match): Promise<Placement> {
  const images = await parseFile(file, MAX_RECONSTRUCTION_BYTES, readReconstruction);
  const keys = await frameKeys(scene, frames);
  const byName = new Map(images.map((image) => [image.name, image]));
  const inOrder = () => inNaturalOrder([...byName.keys()]).map((name) => byName.get(name)!);
  const matched = inFile(file, () =>
    match === 'order' ? matchOrder(inOrder(), keys) : matchNames(images, keys, scene.ref.cam),
  );
  return new Map([...matched].map(([imId, { worldToCamera }]) => [imId, worldToCamera]));
}

/** Its poses fit the photos only under the intrinsics that it found with them. */
async function compareFocal(file: string, frame: Frame, { scene, context }: Subject): Promise<void> {
  const beside = file.replace(/images(?=\.\w+$)/, 'cameras');
  const { photo } = scene.files(frame.imId);
  // The poses do not need this file, so one that cannot be read only leaves the comparison out.
  const calibration = await parseFile(beside, MAX_CALIBRATION_BYTES, readCalibration).catch(() => undefined);
  if (!calibration || !photo) return;
  const { width, height } = await readImageSize(photo);
  const shares = calibration.cameras.flatMap(({ raw, size }) =>
    size ? raw.fx / Math.max(size.width, size.height) : [],
  );
  const focal = median(shares) * Math.max(width, height);
  if (Math.abs(focal / frame.camera.fx - 1) > FOCAL_TOLERANCE) {
    context.note(
      `The reconstruction has a focal length of ${focal.toFixed(0)} px, but the scene ${frame.camera.fx.toFixed(0)}. Use ${beside} as the scene's intrinsics, or reconstruct with the scene's.`,
    );
  }
}

async function scaleWitnesses(
  unscaled: Placement,
  { witnesses, dataset, scene, context }: Subject,
): Promise<Witness[]> {
  const found = witnesses.filter((witness) => seenTwice(witness, unscaled));
  const sought = found.length > 0 ? [] : witnesses.slice(0, MOST_SOUGHT);
  for (const [done, witness] of sought.entries()) {
    context.signal.throwIfAborted();
    context.progress({ done, total: sought.length, text: 'Finding the labelled parts in other frames' });
    const again = await findAgain(witness, unscaled, dataset, scene);
    if (again) found.push(again);
  }
  if (found.length > 0) return found;
  const advice =
    sought.length > 0
      ? 'The labelled part was not found in other frames, so label it in a second frame, from another side'
      : 'First label a part';
  throw new InputError(`A reconstruction has no scale of its own. ${advice}, or give --scale.`);
}

export async function placeByReconstruction(path: string, given: { scale?: number; match?: Match }, subject: Subject) {
  const file = await findModel(path);
  const unscaled = await readPlacement(file, subject, given.match);
  await compareFocal(file, subject.frames[0], subject);
  const witnesses = given.scale ? subject.witnesses : await scaleWitnesses(unscaled, subject);
  const scale = given.scale ? { mmPerUnit: given.scale, doubt: 0 } : recoverScale(witnesses, unscaled);
  return { world: 'reconstruction', scale, witnesses, placement: scaled(unscaled, scale.mmPerUnit) };
}
