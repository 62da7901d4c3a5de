import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRotationVector, nearestRotation, toQuaternion } from '#shared/geometry/rotation';
import { cornersOf } from '#shared/geometry/bounds';
import { compose, invert } from '#shared/geometry/pose';
import { poseDistance } from '#shared/geometry/symmetry';
import { copyOf, dataPath, DEMO, PROJECT, scratch } from './data';
import { readJson } from './datasets';

export function fileWith(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

export const cameraPosesOf = (scene) =>
  Object.values(readJson(scene, 'scene_camera.json')).map(
    ({ cam_R_w2c: R, cam_t_w2c: t }) => R && { R: nearestRotation(R), t },
  );

/** The demo's first scene, taken as a robot's: its world is the base. */
export const BASE_TO_CAMERA = cameraPosesOf(join(DEMO, 'val/000001'));
export const CAMERA_TO_FLANGE = { R: fromRotationVector([0.2, -0.3, 1.4]), t: [35, -60, 80] };
export const TRUE_LABELS = readJson(PROJECT, 'tests/fixtures/demo-truth.json')['val/000001'];

/** Metres, then x y z w. */
export const rosValues = ({ R, t }) => [...t.map((mm) => mm / 1000), ...toQuaternion(R)];

/** A copy of that scene without camera poses, at ten frames a second, with true labels in these frames. */
export function unplacedScene(labelled, change = (entry) => entry) {
  const scene = join(copyOf(DEMO), 'val/000001');
  const cameras = readJson(scene, 'scene_camera.json');
  for (const [imId, { cam_R_w2c: _R, cam_t_w2c: _t, ...kept }] of Object.entries(cameras)) {
    cameras[imId] = { ...kept, time_us: 1.7e15 + 1e5 * Number(imId) };
  }
  writeFileSync(join(scene, 'scene_camera.json'), JSON.stringify(cameras));
  const labels = labelled.map((imId) => [imId, TRUE_LABELS[imId].map((entry) => change(entry, imId))]);
  writeFileSync(join(scene, 'scene_gt.json'), JSON.stringify(Object.fromEntries(labels)));
  return scene;
}

/** A copy of the rendered video with a board, and its true camera poses. */
export function boardScene() {
  const scene = join(copyOf(dataPath('rendered')), 'val/000004');
  return { scene, truth: cameraPosesOf(scene) };
}

/** For each frame, in mm, the worst corner of a 300 mm square on the table that is carried there from frame 0. */
export function carriedErrors(found, truth) {
  const square = cornersOf({ min: [-150, -150, 0], size: [300, 300, 0] });
  const fromTrueWorld = compose(invert(found[0]), truth[0]);
  return found.map((pose, i) => poseDistance(compose(pose, fromTrueWorld), truth[i], square));
}
