import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { copyOf, DEMO } from '../support/data';
import { put } from '../support/datasets';
import { expect, test } from './support/fixtures';
import { readJson } from './support/parts';

test('while the folder is gone the edit stays on screen with an error, and is written once it is back', async ({
  openWindow,
}) => {
  const dataset = copyOf(DEMO);
  const window = await (await openWindow(dataset)).ready();
  await window.select(0);
  renameSync(dataset, `${dataset}-away`);
  await window.press('Delete');
  await expect(window.page.getByText('Your edits are not saved yet')).toBeVisible();
  await expect(window.instances).toHaveCount(1);
  renameSync(`${dataset}-away`, dataset);
  await window.saved();
  await expect.poll(() => readJson(dataset, 'val/000001/scene_gt.json')[0].map((entry) => entry.obj_id)).toEqual([6]);
});

test('an outside edit shows up, and undoing over it asks whose version stays', async ({ openWindow }) => {
  const dataset = copyOf(DEMO);
  const folder = join(dataset, 'val/000001');
  const objects = () => readJson(folder, 'scene_gt.json')[0].map((entry) => entry.obj_id);
  const window = await (await openWindow(dataset)).ready();
  await window.select(0);
  await window.press('Delete');
  await expect.poll(objects).toEqual([6]);
  await window.written();

  const [lever] = readJson(folder, 'scene_gt.json')[0];
  put(folder, { 'scene_gt.json': { 0: [lever, { ...lever, obj_id: 1 }, { ...lever, obj_id: 4 }] } });
  await expect(window.instances).toHaveCount(3);
  await window.press('ControlOrMeta+z');
  await expect(window.page.getByText('Your edit is not saved')).toBeVisible();
  expect(objects()).toEqual([6, 1, 4]);
  await window.page.getByRole('button', { name: 'Keep my version' }).click();
  await expect.poll(objects).toEqual([3, 6]);
});

test('closing the window straight after an edit keeps it', async ({ openWindow }) => {
  const dataset = copyOf(DEMO);
  const window = await (await openWindow(dataset)).ready();
  await window.press('f');
  await window.atFrame(1);
  const closed = window.app.waitForEvent('close');
  await window.press('m');
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await closed;
  expect(readJson(dataset, 'val/000001/scene_gt.json')[1]).toEqual([]);
});

test('no other dataset opens while a job is still at work on this one', async ({ openWindow }) => {
  const dataset = copyOf(DEMO);
  const window = await (await openWindow(dataset)).ready();
  const release = await window.holdJobs();
  await window.press('ControlOrMeta+b');
  await expect(window.page.getByRole('progressbar')).toBeVisible();
  await window.command('Open the demo');
  await expect(window.notices).toContainText('is still running');
  await release();
  await expect.poll(() => Object.keys(readJson(dataset, 'val/000001/scene_gt.json'))).toHaveLength(8);
});
