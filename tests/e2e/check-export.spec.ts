import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { editJson } from '../support/bop';
import { copyOf, DEMO, scratch } from '../support/data';
import { expect, test } from './support/fixtures';
import { readJson } from './support/parts';

const SCENE = 'val/000001';

test('a check names a fault, goes to its label, and repairs it in one undoable step', async ({ openWindow }) => {
  const dataset = copyOf(DEMO);
  const labelsPath = join(dataset, SCENE, 'scene_gt.json');
  const depthOf = () => readJson(labelsPath)[0][1].cam_t_m2c[2];
  const truth = depthOf();
  editJson(labelsPath, (gt) => (gt[0][1].cam_t_m2c = gt[0][1].cam_t_m2c.map((mm) => mm / 1000)));
  const window = await (await openWindow(dataset)).ready();
  const panel = window.page.getByRole('tabpanel', { name: 'Findings' });

  await window.press('ControlOrMeta+e');
  await window.answerFileDialogs(join(scratch(), 'out'));
  await window.dialog.getByRole('radio', { name: /^Export/ }).check();
  await window.dialog.getByRole('button', { name: 'Export…' }).click();
  await expect(window.dialog.getByRole('alert')).toContainText('1 error, so nothing was written');
  await window.dialog.getByRole('button', { name: 'Show findings' }).click();
  await expect(panel).toContainText('in metres');

  await window.press('f', 'Shift+C');
  await window.atFrame(1);
  await expect(panel).toContainText('Frames that are not labelled');
  await panel.getByRole('button', { name: /frame 0, label 1/ }).click();
  await window.atFrame(0);
  await expect(window.page.getByTestId('mesh')).toHaveAttribute('data-part', String(readJson(labelsPath)[0][1].obj_id));

  await panel.getByRole('button', { name: 'Repair', exact: true }).click();
  await expect(panel.getByRole('status')).toContainText('0 errors');
  await expect.poll(depthOf).toBeCloseTo(truth, 6);
  await window.press('ControlOrMeta+z');
  await expect.poll(depthOf).toBeCloseTo(truth / 1000, 6);
  await expect(panel).toContainText('edits since');
});

test('regions to ignore are drawn, and go out with an export that asks about incomplete frames', async ({
  openWindow,
}) => {
  const [dataset, out] = [copyOf(DEMO), join(scratch(), 'out')];
  const window = await (await openWindow(dataset)).ready();
  const regions = window.page.getByTestId('ignored');

  await window.press('Shift+I');
  await window.dragOnPhoto([40, 40], [240, 140]);
  for (const corner of [
    [600, 450],
    [860, 420],
    [820, 600],
  ])
    await window.clickPhoto(corner);
  await window.press('Enter');
  await expect(regions).toHaveCount(2);
  await window.dragOnPhoto([860, 420], [900, 380]);
  await window.page.getByRole('button', { name: 'Delete region 2' }).click();
  await expect(regions).toHaveCount(1);
  await window.press('Escape');
  await window.command('Ignore these regions in all');
  await expect(window.notices).toContainText('7 frames');

  await window.command('Write masks');
  await expect(window.notices).toContainText('Drew the masks of 9 instances');
  expect(readdirSync(join(dataset, SCENE, 'mask_visib'))).toHaveLength(2);

  await window.press('ControlOrMeta+e');
  const start = window.dialog.getByRole('button', { name: 'Export…' });
  await expect(window.dialog).toContainText(`${SCENE}: frame 0`);
  await expect(start).toBeDisabled();
  await window.dialog.getByRole('radio', { name: /^Export/ }).check();
  await window.answerFileDialogs(out);
  await start.click();
  await expect(window.dialog).toContainText('Exported 9 labels in 2 images');
  await window.press('Enter');
  await expect(window.dialog).toBeHidden();
  expect(existsSync(join(out, SCENE, 'rgb/000001.jpg'))).toBe(false);
  const crowd = readJson(out, SCENE, 'scene_gt_coco.json').annotations.find(({ iscrowd }) => iscrowd);
  crowd.bbox.forEach((value, i) => expect(Math.abs(value - [40, 40, 200, 100][i])).toBeLessThan(3));
});
