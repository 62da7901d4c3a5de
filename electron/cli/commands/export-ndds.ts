import { resolve } from 'node:path';
import { exportNddsJob } from '#shared/service/jobs/convert';
import { INCOMPLETE_CHOICES } from '#shared/service/jobs/export-bop';
import { counted } from '#shared/text';
import { choice, defineCommand, print, runJob, scopeOf, withScope, type ScopeOptions } from '../command';
import { withUpright, type UprightOptions } from '../upright';

export default defineCommand((command) =>
  withScope(
    withUpright(command)
      .description('Write NDDS captures, with depth, segmentation and the meshes')
      .argument('<dataset>', 'a dataset, split or scene')
      .argument('<out>', 'a new or empty folder')
      .option('--no-images', 'write only the JSON files and the meshes')
      .addOption(
        choice('--incomplete <choice>', 'what to do with frames that are not marked complete', INCOMPLETE_CHOICES),
      ),
  ).action(async (path: string, out: string, options: ScopeOptions & UprightOptions) => {
    const result = await runJob(
      exportNddsJob,
      { ...options, scope: scopeOf(path, options), out: resolve(out) },
      options,
    );
    print(
      `Wrote ${counted(result.runs, 'capture')} to ${result.out}: ${counted(result.frames, 'frame')}, ${counted(result.labels, 'label')}`,
    );
  }),
);
