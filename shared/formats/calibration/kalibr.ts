import { pinhole } from '../../camera/camera';
import { inFile } from '../../errors';
import { compose, IDENTITY_POSE, invert, type Pose } from '../../geometry/pose';
import { nameKey } from '../../text';
import type { Fields } from './document';
import type { CalibratedCamera, Calibration } from './types';
import { rigidPose, sizeIn, unsupportedModel, withLens } from './values';

const poseIn = (fields: Fields, name: string): Pose | undefined =>
  fields.has(name) ? rigidPose(fields.exactly(16, name), 1000, name) : undefined;

function imuToCamera(fields: Fields): Pose | undefined {
  const cameraToImu = poseIn(fields, 'T_imu_cam');
  return poseIn(fields, 'T_cam_imu') ?? (cameraToImu && invert(cameraToImu));
}

function rigToCamera(fields: Fields, first: Fields, rigToPrevious?: Pose): Pose | undefined {
  if (fields === first) return IDENTITY_POSE;
  const fromPrevious = poseIn(fields, 'T_cn_cnm1');
  if (fromPrevious && rigToPrevious) return compose(fromPrevious, rigToPrevious);
  const [own, firsts] = [imuToCamera(fields), imuToCamera(first)];
  return own && firsts && compose(own, invert(firsts));
}

export function readKalibr(root: Fields): Calibration | undefined {
  const first = root.child('cam0');
  if (!first?.has('intrinsics')) return undefined;
  const cameras: CalibratedCamera[] = [];
  for (let next: Fields | undefined = first; next; next = root.child(`cam${cameras.length}`)) {
    const [fields, name] = [next, `cam${cameras.length}`];
    const camera = inFile(name, () => {
      const model = fields.text('camera_model') ?? 'pinhole';
      if (nameKey(model) !== 'pinhole') throw unsupportedModel(model);
      const [fx, fy, cx, cy] = fields.exactly(4, 'intrinsics');
      const coefficients = fields.numbers('distortion_coeffs', 'distortion_coefficients') ?? [];
      const lens = fields.text('distortion_model') ?? (coefficients.some(Boolean) ? 'unnamed' : 'none');
      return {
        name,
        size: sizeIn(fields),
        raw: withLens(pinhole(fx, fy, cx, cy), lens, coefficients),
        rigToCamera: rigToCamera(fields, first, cameras.at(-1)?.rigToCamera),
      };
    });
    cameras.push(camera);
  }
  return { kind: 'Kalibr', cameras };
}
