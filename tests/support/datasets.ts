import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openDataset } from '#electron/dataset/open';
import { IDENTITY_MATRIX } from '#shared/geometry/matrix';
import { newLabel } from '#shared/labels/label';
import { PROJECT, scratch } from './data';

export const K = [600, 0, 320, 0, 600, 240, 0, 0, 1];
export const SIZES = { diameter: 173.2, min_x: -50, min_y: -50, min_z: -50, size_x: 100, size_y: 100, size_z: 100 };
export const SCENE = 'train/000001';

export const entryAt = (z, more = {}) => ({ obj_id: 1, cam_R_m2c: IDENTITY_MATRIX, cam_t_m2c: [0, 0, z], ...more });
export const labelAt = (z, objId = 1) => newLabel(objId, { R: IDENTITY_MATRIX, t: [0, 0, z] }, 'hand');

/** Writes text and bytes as they are, and anything else as JSON. Undefined leaves a file out. */
export function put(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
  return folder;
}

/** A dataset with one object and one scene of frames 0 to 2, the first two labelled. Returns its root. */
export function tinyDataset(sceneFiles = {}, rootFiles = {}) {
  const root = put(scratch(), { 'models/models_info.json': { 1: SIZES }, ...rootFiles });
  put(join(root, SCENE), {
    'scene_camera.json': { 0: { cam_K: K }, 1: { cam_K: K }, 2: { cam_K: K } },
    'scene_gt.json': { 0: [entryAt(500)], 1: [entryAt(600)] },
    ...sceneFiles,
  });
  return root;
}

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export const poseOf = (entry) => ({ R: entry.cam_R_m2c, t: entry.cam_t_m2c });

/** The true pose of a part in a frame of the demo. */
export const demoTruth = (objId, imId = 0, scene = 'val/000001') =>
  poseOf(readJson(PROJECT, 'tests/fixtures/demo-truth.json')[scene][imId].find((entry) => entry.obj_id === objId));

/** Every file below a folder, with its content. */
export const snapshot = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );

/** The first scene under a path. `edit` commits new values for some of a frame's fields. */
export async function openScene(path) {
  const dataset = await openDataset({ path });
  const scene = await dataset.scene(dataset.selected[0]);
  const edit = (imId, fields) => {
    const before = scene.frame(imId);
    return scene.commit(`Edit frame ${imId}`, [{ before, after: { ...before, ...fields } }]);
  };
  return { dataset, scene, edit };
}
