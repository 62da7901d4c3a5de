import { resolve } from 'node:path';
import { UsageError } from '#shared/errors';
import { calibrateJob, printBoardJob, type CalibrationResult } from '#shared/service/jobs/calibrate';
import { defineCommand, print, runJob, withThreads } from '../command';

interface Options {
  readonly charuco: string;
  readonly out?: string;
  readonly print?: string;
  readonly fisheye?: boolean;
  readonly threads?: number;
}

function printResult({ camera, size, uncertainty, rmsPx, views, photos, corners, warnings }: CalibrationResult): void {
  print(
    `${size.width}×${size.height}, from ${corners} corners in ${views} of ${photos} photos; error ${rmsPx.toFixed(2)} px`,
  );
  for (const name of ['fx', 'fy', 'cx', 'cy'] as const)
    print(`${name} ${camera[name].toFixed(2)} ± ${uncertainty[name].toFixed(2)} (95%)`);
  print(`distortion (${camera.lens}) ${camera.distortion.map((value) => Number(value.toPrecision(5))).join(' ')}`);
  for (const warning of warnings) console.error(warning);
}

export default defineCommand((command) =>
  withThreads(
    command
      .description('Find intrinsics from photos of a ChArUco board, or print the board')
      .argument('[images...]', 'a folder of photos, or the photos')
      .requiredOption('--charuco <spec>', 'squares, square mm, marker mm and dictionary, such as 7x5:30:22:DICT_4X4_50')
      .option('--out <file>', 'the calibration to write, as OpenCV YAML, or as JSON or XML if it is named so')
      .option('--fisheye', 'fit the equidistant model, for a very wide lens')
      .option('--print <file>', 'write the board at true scale, as .pdf or .svg'),
  ).action(async (images: string[], options: Options) => {
    const { charuco, fisheye, out } = options;
    if (options.print) {
      const { paper } = await runJob(printBoardJob, { charuco, out: resolve(options.print) });
      print(`Wrote ${options.print} for ${paper} paper. Print it at 100% and check its ruler.`);
      if (images.length === 0) return;
    }
    if (images.length === 0 || !out)
      throw new UsageError('Give the photos and --out FILE, or --print FILE for the board');
    printResult(
      await runJob(
        calibrateJob,
        { images: images.map((path) => resolve(path)), charuco, fisheye, out: resolve(out) },
        options,
      ),
    );
  }),
);
