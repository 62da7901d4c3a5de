import { describeMasks } from '#shared/masks/summary';
import { masksJob } from '#shared/service/jobs/masks';
import { defineCommand, positiveNumber, print, runJob, scopeOf, withScope, type ScopeOptions } from '../command';

export default defineCommand((command) =>
  withScope(command)
    .description('Write mask/, mask_visib/ and scene_gt_info.json')
    .argument('<path>', 'a dataset, split or scene')
    .option(
      '--delta <mm>',
      'how far behind the measured depth a pixel still counts as visible (default: 15)',
      positiveNumber,
    )
    .action(async (path: string, options: ScopeOptions & { delta?: number }) => {
      print(describeMasks(await runJob(masksJob, { scope: scopeOf(path, options), delta: options.delta }, options)));
    }),
);
