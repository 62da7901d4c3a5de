import { resolve } from 'node:path';
import { ROTATION_NAMES } from '#shared/formats/poses/convention';
import { pixelsText } from '#shared/image/size';
import { sceneName } from '#shared/labels/frame';
import { partName } from '#shared/mesh/mesh';
import { MODEL_UNITS, sizeText, type ModelUnit } from '#shared/mesh/units';
import { initJob, type InitOptions } from '#shared/service/jobs/init';
import { counted } from '#shared/text';
import { absolute, choice, defineCommand, positiveNumber, print, runJob, wholeNumber, withThreads } from '../command';

interface Flags extends Partial<Omit<InitOptions, 'models'>> {
  readonly models?: string[];
  readonly modelUnit?: ModelUnit;
  readonly centre?: boolean;
  readonly threads?: number;
}

const files = (path: string, earlier: string[] = []) => [...earlier, resolve(path)];

export default defineCommand((command) =>
  withThreads(
    command
      .description('Make a dataset from photos, meshes and a calibration, or add to one')
      .argument('<dataset>', 'a new or empty folder, or a dataset')
      .optionsGroup('Photos:')
      .option('--images <path...>', 'a folder of PNG, JPEG or TIFF photos, or the files', files)
      .option('--video <file>', 'a video instead; needs ffmpeg on PATH', absolute)
      .option('--every <n>', "keep every n-th of the video's frames", wholeNumber(1))
      .optionsGroup('Parts:')
      .option('--models <path...>', 'PLY, STL, OBJ, glTF or STEP files, or a folder of them', files)
      .addOption(choice('--model-unit <unit>', "the meshes' unit; overrides a file's own", MODEL_UNITS))
      .option('--centre', "move each mesh's origin to the centre of its box")
      .optionsGroup('Camera:')
      .option('--camera <file>', 'the calibration', absolute)
      .option('--camera-index <n>', 'which camera, from 0, where the file holds several', wholeNumber())
      .addOption(choice('--images-are <kind>', 'where the file has intrinsics for both', ['raw', 'rectified']))
      .addOption(choice('--calibrated-on <pixels>', 'for photos with a rotation tag', ['stored', 'upright']))
      .option('--guess-focal', 'start with no calibration, from a focal length marked as an estimate')
      .optionsGroup('Depth:')
      .option('--depth <path...>', '16-bit PNG or float TIFF images, paired with the photos by name', files)
      .option('--depth-scale <mm>', 'millimetres in one step of their values', positiveNumber)
      .option('--depth-aligned', "they show the photos' view at another size")
      .option('--depth-camera <file>', 'the calibration of a separate depth sensor', absolute)
      .option('--depth-camera-index <n>', 'which camera of that file', wholeNumber())
      .option('--depth-to-colour <file>', 'the transform from that sensor to the colour camera', absolute)
      .addOption(choice('--transform-unit <unit>', "the unit of that transform's translation", MODEL_UNITS))
      .addOption(choice('--transform-rotation <notation>', 'its notation, unless it is a matrix', ROTATION_NAMES))
      .optionsGroup('Where they go:')
      .option('--split <name>', 'the split (default: train)')
      .option('--scene <n>', 'add to this scene, or give the new scene this id', wholeNumber())
      .option('--cam <id>', 'name this camera of a rig; further cameras join the last scene')
      .option('--fixed-rig', "the rig stands still: store its calibration's camera poses")
      .optionsGroup('Options:')
      .option('--dry-run', 'check and report, and write nothing'),
  ).action(async (dataset: string, { models = [], modelUnit: unit, centre, ...flags }: Flags) => {
    const input = { ...flags, dataset: resolve(dataset), models: models.map((path) => ({ path, unit, centre })) };
    const { root, parts, scene } = await runJob(initJob, input, flags);
    for (const part of parts) print(`Object ${part.objId}: ${partName(part)}, ${sizeText(part.bounds.size)} mm`);
    if (scene) {
      const depth = scene.withDepth > 0 ? `, ${scene.withDepth} with depth` : '';
      print(`Scene ${sceneName(scene)}: ${counted(scene.frames, 'frame')} of ${pixelsText(scene.size)}${depth}`);
    }
    print(flags.dryRun || (!scene && parts.length === 0) ? 'Nothing was written' : `Wrote ${root}`);
  }),
);
