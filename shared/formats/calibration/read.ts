import { InputError } from '../../errors';
import { decodeText } from '../../text';
import { readBareMatrix } from './bare';
import { readColmapBinary, readColmapText } from './colmap';
import { parseDocument, type Fields } from './document';
import { readKalibr } from './kalibr';
import { readNerfCameras } from './nerf';
import { readMatrixFields, readRosIni } from './opencv';
import { readRealSense, readScalars } from './scalars';
import type { Calibration } from './types';
import { distinctCameras } from './values';

export const MAX_CALIBRATION_BYTES = 32 * 2 ** 20;
/** Below it, the numbers are a pose, a normalised matrix or a length in mm. */
const LEAST_FOCAL_PX = 10;
const MAX_NESTING = 3;

const LAYOUTS = [readKalibr, readNerfCameras, readRealSense, readScalars, readMatrixFields];

/** Cameras may sit below the top: in Open3D's `parameters`, by image in scene_camera.json, or as `color` and `depth`. */
function readFields(fields: Fields, depth = 0): Calibration | undefined {
  for (const read of LAYOUTS) {
    const calibration = read(fields);
    if (calibration) return calibration;
  }
  if (depth === MAX_NESTING) return undefined;
  const found = fields.keys.flatMap((key) =>
    [fields.child(key) ?? fields.list(key)].flat().flatMap((child) => {
      const calibration = readFields(child, depth + 1);
      return calibration ? [{ key, ...calibration }] : [];
    }),
  );
  if (found.length === 0) return undefined;
  const named = found.flatMap(({ key, cameras }) => cameras.map((camera) => ({ ...camera, name: camera.name ?? key })));
  return { kind: found[0].kind, cameras: distinctCameras(named) };
}

function readText(text: string): Calibration | undefined {
  const plain = readRosIni(text) ?? readColmapText(text);
  if (plain) return plain;
  const fields = parseDocument(text);
  return fields ? readFields(fields) : readBareMatrix(text);
}

/** Every camera of a calibration file, whose kind is told by its content. */
export function readCalibration(bytes: Uint8Array): Calibration {
  if (bytes.length > MAX_CALIBRATION_BYTES) {
    throw new InputError(`a calibration file may have up to ${MAX_CALIBRATION_BYTES / 2 ** 20} MB`);
  }
  const binary = bytes.includes(0);
  const calibration = binary ? readColmapBinary(bytes) : readText(decodeText(bytes));
  const tiny = calibration?.cameras.find(({ raw }) => raw.fx < LEAST_FOCAL_PX);
  if (tiny) {
    throw new InputError(
      `its focal length would be ${Number(tiny.raw.fx.toPrecision(3))} px, so this is a pose or its values are not in pixels`,
    );
  }
  if (calibration?.cameras.length) return calibration;
  throw new InputError(
    binary
      ? 'this is neither UTF-8 text nor a COLMAP cameras.bin'
      : 'no camera found; PosePin reads OpenCV, ROS, Kalibr, COLMAP, Open3D, RealSense, transforms.json and BOP files, and a bare 3x3 or 3x4 matrix',
  );
}
