/** NDDS and Every9D through the command line, at a usual size and at ten times it. The input repeats the demo's scene. */
import { cpSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { paddedId } from '#shared/formats/bop/names';
import { readJson } from '../support/bop';
import { CLI, start } from '../support/cli';
import { copyOf, DEMO, PROJECT, scratch } from '../support/data';
import { put } from '../support/datasets';

const SCENE = 'val/000001';
const PEAK = pathToFileURL(join(PROJECT, 'tests/support/peak-memory.mjs'));
const LABELS_IN_FRAME = 5;
const MOST_MB = 500;

function repeatedScene(frames) {
  const root = copyOf(DEMO);
  const [from, to] = [join(root, SCENE), join(root, 'train/000001')];
  const tables = {
    scene_gt: readJson(PROJECT, 'tests/fixtures/demo-truth.json')[SCENE],
    scene_camera: readJson(from, 'scene_camera.json'),
  };
  const imIds = Array.from({ length: frames }, (_, imId) => imId);
  for (const [name, table] of Object.entries(tables))
    put(to, { [`${name}.json`]: Object.fromEntries(imIds.map((imId) => [imId, table[imId % 8]])) });
  for (const folder of ['rgb', 'depth']) {
    const names = readdirSync(join(from, folder));
    mkdirSync(join(to, folder));
    for (const imId of imIds)
      linkSync(join(from, folder, names[imId % 8]), join(to, folder, paddedId(imId) + extname(names[0])));
  }
  rmSync(join(root, 'val'), { recursive: true });
  return root;
}

/** Converts into a new folder. */
async function convert(way, format, source, ...options) {
  const out = join(scratch(), 'out');
  const { status, stderr, ms } = await start(process.execPath, [
    '--import',
    PEAK,
    CLI,
    way,
    format,
    source,
    out,
    ...options,
  ]).ended;
  if (status !== 0) throw new Error(stderr);
  return { out, seconds: ms / 1000, mb: Number(/peak (\d+) kB/.exec(stderr)[1]) / 1024 };
}

function secondsOf(work) {
  const from = performance.now();
  work();
  return (performance.now() - from) / 1000;
}

/** `measure(count)` converts that many; the rate counts the whole command. */
async function atBothSizes(report, title, noun, count, least, measure) {
  const [usual, large] = [await measure(count), await measure(10 * count)];
  const [few, many] = [count, 10 * count].map((n) => `${n.toLocaleString('en-US')} ${noun}`);
  const unit = `${noun}/s`;
  report({
    measure: `${title}, ${many}`,
    ours: (10 * count) / large.seconds,
    unit,
    baseline: count / usual.seconds,
    against: few,
    atLeast: least,
  });
  report({
    measure: `${title}, ${many}: peak memory`,
    ours: large.mb,
    unit: 'MB',
    baseline: usual.mb,
    against: few,
    atMost: MOST_MB,
  });
}

export default async (report) => {
  const outputs = new Map();
  const exporting =
    (format, perFrame, ...options) =>
    async (count) => {
      const run = await convert('export', format, repeatedScene(count / perFrame), ...options);
      outputs.set(count, run.out);
      return run;
    };
  const importing = (format) => (count) => convert('import', format, outputs.get(count));

  await atBothSizes(report, 'export ndds without images', 'frames', 1000, 1000, exporting('ndds', 1, '--no-images'));
  await atBothSizes(report, 'import ndds without images', 'frames', 1000, 1000, importing('ndds'));
  const capture = join(outputs.get(10_000), 'train/000001');
  const parsing = secondsOf(() =>
    readdirSync(capture).forEach(
      (name) => name.endsWith('.json') && JSON.parse(readFileSync(join(capture, name), 'utf8')),
    ),
  );
  report({ measure: 'Only reading and parsing those NDDS files', ours: 10_000 / parsing, unit: 'frames/s' });

  const full = await convert('export', 'ndds', repeatedScene(100));
  const copying = 100 / secondsOf(() => cpSync(full.out, join(scratch(), 'copy'), { recursive: true }));
  const back = await convert('import', 'ndds', full.out);
  for (const [title, { seconds }] of [
    ['export ndds, drawing the segmentation', full],
    ['import ndds, making masks of it', back],
  ]) {
    report({
      measure: `${title}, 100 frames`,
      ours: 100 / seconds,
      unit: 'frames/s',
      baseline: copying,
      against: 'copying the files',
    });
  }

  await atBothSizes(report, 'export every9d', 'crops', 120, 100, exporting('every9d', LABELS_IN_FRAME));
  await atBothSizes(report, 'import every9d', 'crops', 120, 100, importing('every9d'));
};
