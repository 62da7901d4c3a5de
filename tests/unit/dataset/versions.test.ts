import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOf, PROJECT } from '#tests/support/data';
import { openScene, readJson, SCENE } from '#tests/support/datasets';

// The fixture is what a released version wrote, so it is never made anew.
test('a dataset stored in version 1 opens whole, with the edit that was still in its journal', async () => {
  const root = copyOf(join(PROJECT, 'tests/fixtures/version-1'));
  expect(readJson(root, SCENE, 'scene_gt.json')[2]).toBeUndefined();
  const { dataset, scene } = await openScene(root);
  expect(scene.frame(0)).toMatchObject({
    complete: false,
    camera: { fx: 610, lens: 'fisheye', distortion: [0.1, 0, 0, 0] },
    ignore: [
      [
        [0, 0],
        [9, 0],
        [9, 9],
      ],
    ],
    labels: [
      {
        standing: 'label',
        source: 'snap',
        pose: { t: [0, 0, 510] },
        pins: [{ model: [1, 2, 3], image: [321, 242] }, { track: { kind: 'rim', radius: 50 } }],
        instance: 1,
        moving: true,
        locked: true,
        review: 'accepted',
        fit: 0.8,
        uncertainty: { mm: 0.5, degrees: 0.25 },
      },
      { standing: 'draft', pose: { t: [0, 0, 520] } },
      { standing: 'proposal', score: 0.75 },
    ],
  });
  expect(scene.frame(1)).toMatchObject({ complete: true, labels: [{ source: 'imported' }] });
  expect((await scene.summary()).earlierCameras).toMatchObject([{ fx: 600 }]);
  expect((await scene.history()).map(({ title }) => title)).toEqual(['Edit frame 2', 'Edit frame 0']);
  await dataset.close();
  expect(readJson(root, SCENE, 'scene_gt.json')[2]).toMatchObject([{ cam_t_m2c: [0, 0, 700] }]);
});
