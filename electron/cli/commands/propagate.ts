import { propagateJob, propagateSummary } from '#shared/service/jobs/propagate';
import { defineCommand, print, runJob, scopeOf, wholeNumber, withThreads, type ScopeOptions } from '../command';

interface Options extends ScopeOptions {
  readonly from: number;
  readonly snap: boolean;
  readonly everyFrame?: boolean;
  readonly track?: boolean;
  readonly json?: boolean;
}

export default defineCommand((command) =>
  withThreads(
    command.description("Carry one frame's labels through its scene: by camera poses where known, else by tracking"),
  )
    .argument('<scene>', "a scene's folder")
    .requiredOption('--from <im_id>', 'the frame that has the labels', wholeNumber())
    .option('--cam <id>', 'the camera of a rig that has them; all cameras get them')
    .option('--no-snap', 'go by labels and camera poses alone, without a look at the photos')
    .option('--every-frame', 'check and correct each frame of a long scene, even if its key frames show no need')
    .option('--track', 'track, even where there are camera poses')
    .option('--json', 'report as JSON')
    .action(async (path: string, options: Options) => {
      const { from, snap, everyFrame, track } = options;
      const result = await runJob(
        propagateJob,
        { scope: scopeOf(path, options), from, snap, everyFrame, track },
        options,
      );
      if (options.json) print(JSON.stringify(result));
      else propagateSummary(result).forEach((line) => print(line));
    }),
);
