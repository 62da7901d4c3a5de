import { resolve } from 'node:path';
import { exportEvery9dJob } from '#shared/service/jobs/convert';
import { counted } from '#shared/text';
import { defineCommand, print, runJob, scopeOf, withScope, type ScopeOptions } from '../command';
import { withUpright, type UprightOptions } from '../upright';

export default defineCommand((command) =>
  withScope(
    withUpright(command)
      .description("Write Every9D's tforms, frames and frames_meshes")
      .argument('<dataset>', 'a dataset, split or scene')
      .argument('<out>', 'a new or empty folder'),
  ).action(async (path: string, out: string, options: ScopeOptions & UprightOptions) => {
    const result = await runJob(
      exportEvery9dJob,
      { ...options, scope: scopeOf(path, options), out: resolve(out) },
      options,
    );
    const [top, front] = [options.top ?? '+z', options.front ?? '-y'].map((axis) => axis.toUpperCase());
    print(`Wrote ${counted(result.runs, 'sequence')} to ${result.out}: ${counted(result.labels, 'crop')}`);
    print(`The top is the models' ${top} and the front is ${front}; boxes keep their own axes`);
  }),
);
