import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { withLock } from '#electron/files/lock';
import { readCapped } from '#electron/files/read';
import { stageFolder, writeAtomic, writeFiles } from '#electron/files/write';
import { scratch } from '#tests/support/data';
import { put, snapshot } from '#tests/support/datasets';

it('a write that fails midway leaves the old file and nothing else', async () => {
  const folder = put(scratch(), { file: 'old' });
  function* failing() {
    yield new Uint8Array(3e6);
    throw new Error('broken');
  }
  await expect(writeAtomic(join(folder, 'file'), failing())).rejects.toThrow(/file: broken/);
  expect(snapshot(folder)).toEqual({ file: 'old' });
});

it('pieces of any size are written in order', async () => {
  const path = join(scratch(), 'file');
  const pieces = ['é', ...Array.from({ length: 40 }, (_, i) => Buffer.alloc(i * i * 999, i)), 'end'];
  await writeAtomic(path, pieces);
  expect(Buffer.concat(pieces.map((piece) => Buffer.from(piece))).equals(await readCapped(path, 1e8))).toBe(true);
});

it('a staged folder appears only when it is done, and never replaces a folder', async () => {
  const parent = scratch();
  const fill = (staging) => writeFiles(staging, [['a/b', 'x']]);
  await expect(
    stageFolder(join(parent, 'out'), (staging) => fill(staging).then(() => Promise.reject(new Error('no')))),
  ).rejects.toThrow('no');
  expect(readdirSync(parent)).toEqual([]);
  const { ino } = statSync(parent);
  await stageFolder(parent, fill);
  expect([snapshot(parent), statSync(parent).ino]).toEqual([{ 'a/b': 'x' }, ino]);
  await expect(stageFolder(parent, fill)).rejects.toThrow(/not empty/);
});

it('a pipe is refused, not waited for', { skip: process.platform === 'win32' }, async () => {
  const path = join(scratch(), 'scene_gt.json');
  execFileSync('mkfifo', [path]);
  await expect(readCapped(path, 100)).rejects.toThrow(/not a file/);
});

it('another machine’s lock holds while it is kept fresh, and no longer', async () => {
  const theirs = '.scene.lock-00000000-1-00000000';
  const folder = put(scratch(), { [theirs]: '' });
  const events = [];
  setTimeout(() => {
    events.push('fell silent');
    utimesSync(join(folder, theirs), 1, 1);
  }, 150);
  await withLock(folder, 'scene', async () => events.push('locked'));
  expect([events, readdirSync(folder)]).toEqual([['fell silent', 'locked'], []]);
});
