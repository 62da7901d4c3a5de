import { pinhole, withDistortion } from '../../camera/camera';
import { InputError } from '../../errors';
import { nameKey } from '../../text';
import type { Fields } from './document';
import { namedCoefficients } from './scalars';
import type { CalibratedCamera, Calibration } from './types';
import { distinctCameras, fromCornerOrigin, sizeIn, unsupportedModel } from './values';

const FOCAL_KEYS = ['fl_x', 'camera_angle_x'];
const PINHOLE_MODELS = ['opencv', 'pinhole', 'simplepinhole', 'simpleradial', 'radial'];

/** A frame's own values win over those at the top of the file. */
function cameraOfFrame(root: Fields, frame: Fields): CalibratedCamera {
  const optional = (name: string) => frame.optional(name) ?? root.optional(name);
  const size = sizeIn(frame) ?? sizeIn(root);
  if (!size) throw new InputError('the image size is missing: add "w" and "h"');
  const focal = (axis: string, side: number) => {
    const angle = optional(`camera_angle_${axis}`);
    return optional(`fl_${axis}`) ?? (angle && side / (2 * Math.tan(angle / 2)));
  };
  const fx = focal('x', size.width) ?? NaN;
  const fy = focal('y', size.height) ?? fx;
  const plain = fromCornerOrigin(pinhole(fx, fy, optional('cx') ?? size.width / 2, optional('cy') ?? size.height / 2));
  const model = frame.text('camera_model') ?? root.text('camera_model') ?? 'OPENCV';
  const fisheye = nameKey(model) === 'opencvfisheye' || root.text('is_fisheye') === 'true';
  if (!fisheye && !PINHOLE_MODELS.includes(nameKey(model))) throw unsupportedModel(model);
  // Here k4 multiplies r to the eighth, which OpenCV's k4 does not.
  if (!fisheye && optional('k4')) throw unsupportedModel(`${model} with k4`);
  return { size, raw: withDistortion(plain, fisheye ? 'fisheye' : 'opencv', namedCoefficients({ optional }, fisheye)) };
}

/** The intrinsics of Nerfstudio's and instant-ngp's transforms.json. */
export function readNerfCameras(root: Fields): Calibration | undefined {
  const frames = root.list('frames');
  if (!root.has(...FOCAL_KEYS) && !frames[0]?.has(...FOCAL_KEYS)) return undefined;
  const cameras = (frames.length > 0 ? frames : [root]).map((frame) => cameraOfFrame(root, frame));
  return { kind: 'transforms.json', cameras: distinctCameras(cameras) };
}
