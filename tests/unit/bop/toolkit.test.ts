import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pinhole, withDistortion } from '#shared/camera/camera';
import { scratch } from '#tests/support/data';
import { labelAt, openScene, put, tinyDataset } from '#tests/support/datasets';
import { hasToolkit, NO_TOOLKIT, withToolkit } from '#tests/support/toolkit';

const LOAD = `
import json, sys
sys.path.insert(0, sys.argv[1])
from bop_toolkit_lib import inout
gt = inout.load_scene_gt(sys.argv[2] + "/scene_gt.json")
cameras = inout.load_scene_camera(sys.argv[2] + "/scene_camera.json")
print(json.dumps({i: [cameras[i]["cam_K"][0].tolist(), [(e["cam_R_m2c"] @ [1, 0, 0] + e["cam_t_m2c"][:, 0]).tolist() for e in gt[i]]] for i in gt}))
`;

it('the BOP toolkit loads what we write', async ({ skip }) => {
  skip(!hasToolkit, NO_TOOLKIT);
  const scalars = { fx: 600, fy: 600, cx: 320, cy: 240, time_us: 1 };
  const { dataset, scene, edit } = await openScene(
    tinyDataset({ 'scene_camera.json': { 0: scalars, 1: scalars, 2: scalars } }),
  );
  const pose = { R: [0, -1, 0, 1, 0, 0, 0, 0, 1], t: [5, 6, 700] };
  const pinned = { ...labelAt(1), pose, pins: [{ model: [0, 0, 0], image: [1, 2] }], instance: 3, review: 'accepted' };
  await edit(0, {
    labels: [{ ...labelAt(1), standing: 'draft' }, pinned],
    camera: withDistortion(pinhole(7, 8, 9, 1), 'opencv', [0.1]),
  });
  await edit(2, { complete: true });
  await dataset.close();
  const { stdout } = await withToolkit(join(put(scratch(), { 'load.py': LOAD }), 'load.py'), scene.folder);
  expect(JSON.parse(stdout)).toEqual({
    0: [[7, 0, 9], [[5, 7, 700]]],
    1: [[600, 0, 320], [[1, 0, 600]]],
    2: [[600, 0, 320], []],
  });
});
