/**
 * `npm run bench -- [NAME...]` runs the files *.bench.ts whose names hold one of the words, and prints one table.
 * A file's default export is `async (report) => {}`, and `report` takes a row:
 * `{ measure, ours, unit, baseline?, against?, atMost?, atLeast? }`, where `against` names the peer or baseline.
 */
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { removeScratch } from '../support/data';

const words = process.argv.slice(2);
const files = readdirSync(import.meta.dirname).filter(
  (name) => name.endsWith('.bench.ts') && (words.length === 0 || words.some((word) => name.includes(word))),
);

const figure = (value, unit = '') =>
  typeof value === 'number'
    ? `${value.toLocaleString('en-US', { maximumSignificantDigits: 3 })} ${unit}`.trim()
    : (value ?? '');

function cells({ measure, ours, unit, baseline, against, atMost, atLeast }) {
  const target =
    atMost !== undefined ? `≤ ${figure(atMost, unit)}` : atLeast !== undefined ? `≥ ${figure(atLeast, unit)}` : '';
  const met = ours <= (atMost ?? Infinity) && ours >= (atLeast ?? -Infinity);
  return [
    measure,
    figure(ours, unit),
    [figure(baseline, unit), against && `(${against})`].filter(Boolean).join(' '),
    target && `${target}${met ? '' : ', MISSED'}`,
  ];
}

const rows = [['Measure', 'PosePin', 'Baseline or peer', 'Target']];
for (const name of files) {
  console.error(`Running ${name}`);
  try {
    await (
      await import(`./${name}`)
    ).default((row) => {
      rows.push(cells(row));
      console.error(`  ${rows.at(-1).filter(Boolean).join('; ')}`);
    });
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  removeScratch();
}

const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
rows.splice(
  1,
  0,
  widths.map((width) => '-'.repeat(width)),
);
console.log(`\n${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
for (const row of rows) console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
