import { isDistorted, sameCamera, toCameraMatrix, type Camera } from '../../camera/camera';
import { InputError } from '../../errors';
import { IDENTITY_MATRIX, transpose, type Mat3 } from '../../geometry/matrix';
import type { ImageSize } from '../../image/image';
import { Fields } from './document';
import type { CalibratedCamera, Calibration } from './types';
import { cameraOfMatrix, cameraOfProjection, sizeIn, withLens } from './values';

/** OpenCV's FileStorage and ROS's camera_info share a layout, and scripts name its keys freely. */
const MATRIX = ['camera_matrix', 'K', 'M', 'mtx', 'cam_K', 'intrinsic_matrix', 'camera_mat', 'intrinsic', 'intrinsics'];
const DISTORTION = [
  'distortion_coefficients',
  'distortion_coeffs',
  'dist_coeffs',
  'dist_coefs',
  'dist_coeff',
  'distortion',
  'dist',
  'cam_dist',
  'D',
];
const PROJECTION = ['projection_matrix', 'projection', 'P'];
const RECTIFICATION = ['rectification_matrix', 'rectification', 'R'];
const STEREO_SUFFIXES = [
  ['1', '2'],
  ['left', 'right'],
  ['L', 'R'],
];

function rectifiedIn(fields: Fields, suffixed: (names: string[]) => string[], raw: Camera) {
  const projection = fields.has(...suffixed(PROJECTION)) ? fields.exactly(12, ...suffixed(PROJECTION)) : [];
  // ROS fills the matrices that it does not know with zeros.
  if (!projection.some(Boolean)) return {};
  const rectified = cameraOfProjection(projection);
  const turn = fields.has(...suffixed(RECTIFICATION)) && fields.exactly(9, ...suffixed(RECTIFICATION));
  const rawToRectified: Mat3 = turn && turn.some(Boolean) ? turn : IDENTITY_MATRIX;
  const unturned = rawToRectified.every((value, i) => value === IDENTITY_MATRIX[i]);
  return sameCamera(raw, rectified) && unturned ? {} : { rectified, rawToRectified };
}

function cameraIn(fields: Fields, suffix: string): CalibratedCamera {
  const suffixed = (names: string[]) => names.map((name) => name + suffix);
  const matrix = fields.exactly(9, ...suffixed(MATRIX));
  const byColumns = fields.has(...MATRIX) === 'intrinsic_matrix' && matrix[2] === 0 && matrix[5] === 0;
  const coefficients = fields.numbers(...suffixed(DISTORTION));
  const fisheye = ['1', 'true'].includes(fields.text('fisheye_model', 'fisheye')?.toLowerCase() ?? '');
  const model = fisheye ? 'fisheye' : fields.text('distortion_model', 'cam_dist_model', 'camera_model', 'model');
  const raw = withLens(cameraOfMatrix(byColumns ? transpose(matrix) : matrix), model ?? 'opencv', coefficients ?? []);

  const unread = fields.keys.find((key) => /dist|coef/i.test(key) && !/model|distance/i.test(key));
  if (!coefficients && unread) throw new InputError(`rename ${unread} to distortion_coefficients${suffix}`);
  const unnamed = coefficients?.length === 4 && isDistorted(raw) && !model && !fields.has('fisheye_model', 'fisheye');
  if (unnamed) {
    throw new InputError(
      'four distortion coefficients can be k1 k2 p1 p2 or a fisheye lens; add distortion_model to the file, as plumb_bob or equidistant',
    );
  }
  return {
    name: suffix ? fields.has(...suffixed(MATRIX)) : fields.text('camera_name'),
    size: sizeIn(fields),
    raw,
    depthScale: fields.has('cam_K') ? fields.optional('depth_scale') : undefined,
    ...rectifiedIn(fields, suffixed, raw),
  };
}

/** Any file that holds a 3x3 camera matrix under a name: OpenCV, ROS, Open3D (by columns) and an entry of BOP's. */
export function readMatrixFields(fields: Fields): Calibration | undefined {
  const hasMatrix = (suffix: string) => {
    const name = fields.has(...MATRIX.map((key) => key + suffix));
    return name !== undefined && (!fields.child(name) || !!fields.child(name)?.has('data'));
  };
  const suffixes = [[''], ...STEREO_SUFFIXES].find((list) => list.every(hasMatrix));
  if (!suffixes) return undefined;
  const kinds: Record<string, string> = { intrinsic_matrix: 'Open3D', cam_K: 'BOP' };
  const kind = fields.has(...PROJECTION) ? 'ROS camera_info' : (kinds[fields.has(...MATRIX) ?? ''] ?? 'OpenCV');
  return { kind, cameras: suffixes.map((suffix) => cameraIn(fields, suffix)) };
}

/** ROS's ost.txt: a name on one line and its numbers below. A stereo file repeats `[image]` and a camera's section. */
export function readRosIni(text: string): Calibration | undefined {
  if (!/^[ \t]*\[image\]/im.test(text)) return undefined;
  const cameras: Record<string, string>[] = [];
  let key = '';
  for (const line of text.split(/[\r\n]+/).map((whole) => whole.replace(/[#;].*/, '').trim())) {
    const section = /^\[(.*)\]$/.exec(line)?.[1];
    if (section?.toLowerCase() === 'image') cameras.push({});
    const camera = cameras.at(-1);
    if (!camera || !line) continue;
    if (section === undefined && /^[a-z]/i.test(line)) camera[(key = line)] = '';
    else if (section === undefined) camera[key] += ` ${line}`;
    else if (!/^(image|externals)$/i.test(section)) camera.camera_name = section;
  }
  return { kind: 'ROS camera_info', cameras: cameras.map((camera) => cameraIn(new Fields(camera), '')) };
}

/** A calibration as OpenCV's FileStorage reads it. `extra` adds scalar keys. */
export function writeOpenCv(
  camera: Camera,
  size: ImageSize,
  extra: Record<string, number | string>,
  language: 'yaml' | 'json' | 'xml' = 'yaml',
): string {
  const matrix = (rows: number, data: readonly number[]) => ({ rows, cols: data.length / rows, dt: 'd', data });
  const entries = Object.entries({
    image_width: size.width,
    image_height: size.height,
    fisheye_model: Number(camera.lens === 'fisheye'),
    camera_matrix: matrix(3, toCameraMatrix(camera)),
    distortion_coefficients: matrix(1, isDistorted(camera) ? camera.distortion : [0, 0, 0, 0, 0]),
    ...extra,
  });
  if (language === 'json') {
    const typed = entries.map(([name, value]) => [
      name,
      typeof value === 'object' ? { type_id: 'opencv-matrix', ...value } : value,
    ]);
    return `${JSON.stringify(Object.fromEntries(typed), null, 2)}\n`;
  }
  const lines = entries.map(([name, value]) => {
    if (typeof value !== 'object') {
      return language === 'xml' ? `<${name}>${JSON.stringify(value)}</${name}>` : `${name}: ${JSON.stringify(value)}`;
    }
    const { rows, cols, data } = value;
    return language === 'xml'
      ? `<${name} type_id="opencv-matrix"><rows>${rows}</rows><cols>${cols}</cols><dt>d</dt><data>${data.join(' ')}</data></${name}>`
      : `${name}: !!opencv-matrix\n  rows: ${rows}\n  cols: ${cols}\n  dt: d\n  data: [ ${data.join(', ')} ]`;
  });
  return language === 'xml'
    ? `<?xml version="1.0"?>\n<opencv_storage>\n${lines.join('\n')}\n</opencv_storage>\n`
    : `%YAML:1.0\n---\n${lines.join('\n')}\n`;
}
