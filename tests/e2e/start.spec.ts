import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { DEMO, scratch } from '../support/data';
import { tinyDataset } from '../support/datasets';
import { expect, test } from './support/fixtures';

test('started on loose photos, it offers to make a dataset of them', async ({ openWindow }) => {
  const folder = scratch();
  cpSync(join(DEMO, 'val/000002/rgb'), join(folder, 'rgb'), { recursive: true });
  const window = await openWindow(folder);
  await expect(window.dialog).toContainText('New dataset');
  await expect(window.dialog).toContainText('2 photos');
});

test('started on a damaged dataset, it names the file and offers nothing in its place', async ({ openWindow }) => {
  const window = await openWindow(tinyDataset({}, { 'models/models_info.json': '{' }));
  await expect(window.page.getByRole('alert')).toContainText('models_info.json: not valid JSON');
  await expect(window.dialog).toHaveCount(0);
});
