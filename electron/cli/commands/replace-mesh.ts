import { resolve } from 'node:path';
import { partName } from '#shared/mesh/mesh';
import { shiftText } from '#shared/mesh/shift';
import { MODEL_UNITS, sizeText, type ModelUnit } from '#shared/mesh/units';
import { replaceMeshJob } from '#shared/service/jobs/parts';
import { choice, defineCommand, print, runJob, wholeNumber } from '../command';

interface Options {
  readonly obj: number;
  readonly modelUnit?: ModelUnit;
  readonly frame?: 'old' | 'new';
  readonly dryRun?: boolean;
}

export default defineCommand((command) =>
  command
    .description("Replace a part's mesh by a new revision, keeping its poses")
    .argument('<dataset>')
    .argument('<file>', 'a PLY, STL, OBJ, glTF, GLB or STEP file')
    .requiredOption('--obj <id>', 'the part', wholeNumber())
    .addOption(choice('--model-unit <unit>', "the file's unit; overrides its own", MODEL_UNITS))
    .addOption(
      choice('--frame <which>', 'where the frames differ: move the mesh into the old one, or keep the new', [
        'old',
        'new',
      ]),
    )
    .option('--dry-run', 'compare the meshes and change nothing')
    .action(async (path: string, file: string, { obj, modelUnit, frame, dryRun }: Options) => {
      const input = { path: resolve(path), file: resolve(file), objId: obj, unit: modelUnit, frame, dryRun };
      const { before, part, shift, warnings, keptIn } = await runJob(replaceMeshJob, input);
      print(`${partName(part)}: ${sizeText(before.size)} mm becomes ${sizeText(part.bounds.size)} mm`);
      print(shiftText(shift));
      if (keptIn && shift.kind === 'moved') {
        print(
          frame === 'old'
            ? 'It was moved into the old frame.'
            : 'The labels keep their numbers, so the mesh now lies elsewhere in the photos.',
        );
      }
      warnings.forEach(print);
      print(keptIn ? `Replaced. The old mesh is in ${keptIn}` : 'Nothing was changed.');
    }),
);
