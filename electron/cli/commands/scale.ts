import { resolve } from 'node:path';
import { partName } from '#shared/mesh/mesh';
import { sizeText } from '#shared/mesh/units';
import { scaleJob, SIDES } from '#shared/service/jobs/boxes';
import { counted } from '#shared/text';
import { choice, defineCommand, positiveNumber, print, runJob, wholeNumber } from '../command';

interface Options {
  readonly length: number;
  readonly side?: (typeof SIDES)[number];
  readonly obj?: number;
}

export default defineCommand((command) =>
  command
    .description('Make a sequence or a box metric, from one known length')
    .argument('<path>', 'a scene, or a dataset')
    .requiredOption('--length <mm>', "the true length of one side of the object's box", positiveNumber)
    .addOption(choice('--side <side>', 'x is the width, y the height, z the depth (default: longest)', SIDES))
    .option('--obj <id>', 'the object that was measured, where several have no scale', wholeNumber())
    .action(async (path: string, { length, side, obj }: Options) => {
      const input = { scope: { path: resolve(path) }, objId: obj, side, lengthMm: length };
      const { factor, parts, labels } = await runJob(scaleJob, input);
      for (const part of parts) print(`Object ${part.objId}: ${partName(part)}, ${sizeText(part.bounds.size)} mm`);
      print(`Scaled ${counted(labels, 'label')} by ${Number(factor.toPrecision(6))}`);
    }),
);
