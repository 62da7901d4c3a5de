import { resolve } from 'node:path';
import { exportResultsJob } from '#shared/service/jobs/results';
import { counted } from '#shared/text';
import { defineCommand, print, runJob, scopeOf, withScope, type ScopeOptions } from '../command';

export default defineCommand((command) =>
  withScope(
    command
      .description('Write the labels as a BOP results file')
      .argument('<dataset>', 'a dataset with one split, a split or a scene')
      .argument('<out>', 'a .csv file, or a folder in which it gets the name that the BOP toolkit expects'),
  ).action(async (path: string, out: string, options: ScopeOptions) => {
    const result = await runJob(exportResultsJob, { scope: scopeOf(path, options), out: resolve(out) }, options);
    print(`Wrote ${counted(result.rows, 'row')} to ${result.path}`);
  }),
);
