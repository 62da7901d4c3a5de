import { isDistorted, pinhole, withDistortion } from '../../camera/camera';
import { InputError } from '../../errors';
import { nameKey } from '../../text';
import type { Fields } from './document';
import type { Calibration } from './types';
import { sizeIn, unsupportedModel, withLens } from './values';

/** The SDK's `rs2_distortion`, by number. */
const REALSENSE_MODELS = [
  'none',
  'modified_brown_conrady',
  'inverse_brown_conrady',
  'ftheta',
  'brown_conrady',
  'kannala_brandt4',
];

function depthScaleIn(fields: Fields, mmPerUnit: number): number | undefined {
  const value = fields.optional('depth_scale');
  if (value !== undefined && value <= 0) throw new InputError(`depth_scale must be above 0, not ${value}`);
  // The SDK holds 0.001 as a 32-bit float.
  return value && Number((value * mmPerUnit).toPrecision(7));
}

export function readRealSense(fields: Fields): Calibration | undefined {
  if (!fields.has('ppx', 'ppy')) return undefined;
  const plain = pinhole(fields.number('fx'), fields.number('fy'), fields.number('ppx'), fields.number('ppy'));
  const coefficients = fields.numbers('coeffs') ?? [];
  const stated = fields.text('model', 'distortion_model') ?? 'brown_conrady';
  const model = nameKey((REALSENSE_MODELS[Number(stated)] ?? stated).replace(/^(rs2_)?distortion[._]/i, ''));
  if (model === 'ftheta') throw unsupportedModel('f-theta');
  const approximate = model === 'inversebrownconrady' || model === 'modifiedbrownconrady';
  const raw = approximate
    ? withDistortion(plain, 'opencv', coefficients)
    : withLens(plain, model, model === 'none' ? [] : coefficients);
  const warnings =
    model === 'inversebrownconrady' && isDistorted(raw)
      ? [
          'RealSense SDK versions apply inverse Brown-Conrady coefficients in opposite directions. They are read as OpenCV’s; check the overlay near the corners of the image.',
        ]
      : [];
  return {
    kind: 'RealSense',
    cameras: [{ size: sizeIn(fields), raw, depthScale: depthScaleIn(fields, 1000), warnings }],
  };
}

/** BOP's camera.json, and files like it that add distortion as a list or as k1, k2 and so on. */
export function readScalars(fields: Fields): Calibration | undefined {
  if (!fields.has('fx')) return undefined;
  const plain = pinhole(fields.number('fx'), fields.number('fy'), fields.number('cx'), fields.number('cy'));
  const model = fields.text('cam_dist_model', 'distortion_model') ?? 'opencv';
  const fisheye = withLens(plain, model, []).lens === 'fisheye';
  const coefficients =
    fields.numbers('cam_dist', 'distortion_coefficients', 'dist_coeffs', 'distortion', 'dist', 'coeffs') ??
    namedCoefficients(fields, fisheye);
  const raw = withLens(plain, model, coefficients);
  return { kind: 'BOP', cameras: [{ size: sizeIn(fields), raw, depthScale: depthScaleIn(fields, 1) }] };
}

export const namedCoefficients = (fields: Pick<Fields, 'optional'>, fisheye: boolean): number[] =>
  (fisheye ? ['k1', 'k2', 'k3', 'k4'] : ['k1', 'k2', 'p1', 'p2', 'k3', 'k4', 'k5', 'k6']).map(
    (name) => fields.optional(name) ?? 0,
  );
