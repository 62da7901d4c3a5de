import { resolve } from 'node:path';
import type { CameraChoice } from '#shared/formats/calibration/choose';
import { solveJob } from '#shared/service/jobs/solve';
import { counted } from '#shared/text';
import {
  choice,
  defineCommand,
  print,
  runJob,
  scopeOf,
  wholeNumber,
  withCam,
  withThreads,
  type ScopeOptions,
} from '../command';

interface Options extends ScopeOptions, CameraChoice {
  readonly keypoints: string;
  readonly snap?: boolean;
  readonly intrinsics?: string;
}

export default defineCommand((command) =>
  withThreads(withCam(command.description('Solve poses from pins, and write them to scene_gt.json')))
    .argument('<scene>', "a scene's folder")
    .requiredOption(
      '--keypoints <file>',
      'JSON: {"<im_id>": [{"obj_id", "keypoints": [{"model": [x, y, z], "image": [u, v]}]}]}',
    )
    .option('--snap', 'then fit each pose to the photo, and to depth where there is some')
    .option('--intrinsics <file>', "a calibration that replaces the scene's own")
    .addOption(choice('--images-are <kind>', 'which of its intrinsics apply', ['raw', 'rectified']))
    .option('--camera-index <n>', 'which of its cameras, from 0', wholeNumber())
    .action(async (path: string, options: Options) => {
      const { keypoints, snap, intrinsics, imagesAre, cameraIndex } = options;
      const input = {
        scope: scopeOf(path, options),
        keypoints: resolve(keypoints),
        snap,
        intrinsics: intrinsics && resolve(intrinsics),
        imagesAre,
        cameraIndex,
      };
      const { added, updated, kept, failures, medianErrorPx } = await runJob(solveJob, input, options);
      const error = medianErrorPx === undefined ? '' : `; median reprojection error ${medianErrorPx.toFixed(2)} px`;
      print(`Added ${counted(added, 'label')} and updated ${updated}${error}.`);
      if (kept > 0) print(`Left ${counted(kept, 'pose')} that a person placed, accepted or locked.`);
      for (const failure of failures) console.error(failure);
      if (failures.length > 0) process.exitCode = 1;
    }),
);
