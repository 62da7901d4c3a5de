import { exportPosesJob, POSE_FRAMES } from '#shared/service/jobs/cameras';
import { counted } from '#shared/text';
import {
  absolute,
  choice,
  defineCommand,
  print,
  runJob,
  scopeOf,
  wholeNumber,
  withScope,
  type ScopeOptions,
} from '../command';
import { withRig, type RigOptions } from '../rig-options';

interface Options extends ScopeOptions, RigOptions {
  readonly frame: (typeof POSE_FRAMES)[number];
  readonly obj?: number;
}

export default defineCommand((command) =>
  withScope(
    withRig(
      command
        .description(
          "Write each instance's pose as CSV or JSON, in mm and xyzw unless --unit and --rotation say otherwise",
        )
        .argument('<path>', 'a dataset, split or scene')
        .argument('<out>', 'a .csv or .json file, or a folder for it')
        .addOption(choice('--frame <frame>', 'the frame of reference', POSE_FRAMES).default('camera'))
        .addOption(choice('--format <format>', "(default: by the file's name)", ['csv', 'json']))
        .option('--obj <id>', 'only this object', wholeNumber())
        .option('--grasp <file>', "the tool's pose in the model's frame; adds a pick pose", absolute)
        .option('--tool <file>', "the tool's pose in the flange's frame; adds a pick pose", absolute),
    ),
  ).action(async (path: string, out: string, options: Options) => {
    const { poses, path: written } = await runJob(
      exportPosesJob,
      {
        ...options,
        timeOffsetMs: options.timeOffset,
        objId: options.obj,
        scope: scopeOf(path, options),
        out: absolute(out),
      },
      options,
    );
    print(`Wrote ${counted(poses, 'pose')} to ${written}, in the ${options.frame} frame`);
  }),
);
