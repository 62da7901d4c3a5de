import { join } from 'node:path';
import { projectModel } from '#shared/camera/camera';
import { pixelDistance } from '#shared/geometry/vector';
import { copyOf, DEMO } from '../support/data';
import { put } from '../support/datasets';
import { expect, test } from './support/fixtures';
import { cameraOf, demoTruth, errorMm, partOf, poseOf, readJson } from './support/parts';

test('the pins single out the right intrinsics; choosing them solves again, and can be undone', async ({
  openWindow,
}) => {
  const dataset = copyOf(DEMO);
  const [folder, part, truth] = [join(dataset, 'val/000001'), partOf(dataset, 2), demoTruth(2)];
  const right = cameraOf(folder, 0);
  const cameras = readJson(folder, 'scene_camera.json');
  for (const entry of Object.values(cameras)) entry.cam_K[0] = entry.cam_K[4] = 800;
  put(folder, { 'scene_camera.json': cameras });
  const labels = () => readJson(folder, 'scene_gt.json')[0];

  const window = await (await openWindow(dataset)).ready();
  await window.labelPart(part, truth, right, 8);
  expect(labels()[2].keypoints).toHaveLength(8);
  await window.press('i');
  const row = (name) => window.page.getByRole('radiogroup').locator('label').filter({ hasText: name });
  await expect(row('camera.json')).toContainText(/0\.[0-3]\d px/);
  await expect(row('This frame')).toContainText(/[1-9]\.\d\d px/);
  const [before, wrong] = [labels(), cameraOf(folder, 0)];
  expect(errorMm(part, poseOf(before[2]), truth)).toBeGreaterThan(100);

  await row('camera.json').click();
  await window.page.getByRole('button', { name: 'Use for scene' }).click();
  await expect.poll(() => cameraOf(folder, 7)).toEqual(right);
  await expect.poll(() => errorMm(part, poseOf(labels()[2]), truth)).toBeLessThan(3);
  const place = (camera, entry) => projectModel(camera, poseOf(entry), [0, 0, 0]);
  expect(pixelDistance(place(right, labels()[0]), place(wrong, before[0]))).toBeLessThan(1.5);
  await expect(row('Earlier')).toContainText('f 800');

  await window.page.getByRole('button', { name: 'Type values' }).click();
  await window.dialog.getByLabel('cx').fill('1324');
  await window.dialog.getByLabel('Lens').selectOption('fisheye');
  await window.dialog.getByRole('button', { name: 'Add to the list' }).click();
  await expect(row('Typed, without distortion')).toBeVisible();
  await expect(window.page.getByText('do not fit the image')).toBeVisible();

  await window.press('ControlOrMeta+z');
  await expect.poll(labels).toEqual(before);
  expect(readJson(folder, 'scene_camera.json')).toEqual(cameras);
});
