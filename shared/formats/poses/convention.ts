import { InputError, UsageError } from '../../errors';
import { IDENTITY_MATRIX, multiply, type Mat3 } from '../../geometry/matrix';
import type { Pose } from '../../geometry/pose';
import { fromAxisAngle, fromQuaternion, fromRotationVector, type Quaternion } from '../../geometry/rotation';
import { toRadians } from '../../geometry/scalar';
import { AXES, pointAt, scale } from '../../geometry/vector';
import { MM_PER_UNIT, MODEL_UNITS, type ModelUnit } from '../../mesh/units';
import { rigidPose } from '../calibration/values';

export const ROTATION_NAMES = [
  'xyzw',
  'wxyz',
  'rotvec',
  'rpy-deg',
  'rpy-rad',
  'abc-deg',
  'xyz-deg',
  'zyz-deg',
] as const;
export type RotationName = (typeof ROTATION_NAMES)[number];

interface Notation {
  readonly title: string;
  readonly count: number;
  toMatrix(values: readonly number[]): Mat3;
}

function unitQuaternion(q: Quaternion): Mat3 {
  const length = Math.hypot(...q);
  if (Math.abs(length - 1) < 0.02) return fromQuaternion(q);
  throw new InputError(
    `the quaternion has length ${length.toPrecision(3)}, not 1; the position's three numbers come first`,
  );
}

/** Turns about the moving axes, one after the other. */
const turns = (axes: readonly number[], radians: readonly number[]): Mat3 =>
  axes.map((axis, i) => fromAxisAngle(AXES[axis], radians[i])).reduce(multiply);

function inRadians(values: readonly number[]): readonly number[] {
  if (values.every((value) => Math.abs(value) < 2 * Math.PI + 0.01)) return values;
  throw new InputError(`${values.join(' ')} is more than a full turn in radians`);
}

export const ROTATIONS: Record<RotationName, Notation> = {
  xyzw: { title: 'Quaternion x y z w (ROS, TUM)', count: 4, toMatrix: ([x, y, z, w]) => unitQuaternion([x, y, z, w]) },
  wxyz: { title: 'Quaternion w x y z (ABB)', count: 4, toMatrix: ([w, x, y, z]) => unitQuaternion([x, y, z, w]) },
  rotvec: {
    title: 'Rotation vector, radians (UR, OpenCV)',
    count: 3,
    toMatrix: (v) => fromRotationVector(pointAt(inRadians(v), 0)),
  },
  'rpy-deg': {
    title: 'Roll, pitch, yaw in degrees (Fanuc W P R)',
    count: 3,
    toMatrix: (v) => turns([2, 1, 0], v.toReversed().map(toRadians)),
  },
  'rpy-rad': {
    title: 'Roll, pitch, yaw in radians (ROS)',
    count: 3,
    toMatrix: (v) => turns([2, 1, 0], inRadians(v).toReversed()),
  },
  'abc-deg': {
    title: 'Z, Y′, X″ in degrees (KUKA A B C)',
    count: 3,
    toMatrix: (v) => turns([2, 1, 0], v.map(toRadians)),
  },
  'xyz-deg': { title: 'X, Y′, Z″ in degrees', count: 3, toMatrix: (v) => turns([0, 1, 2], v.map(toRadians)) },
  'zyz-deg': { title: 'Z, Y′, Z″ in degrees', count: 3, toMatrix: (v) => turns([2, 1, 2], v.map(toRadians)) },
};

/** How a file writes poses. */
export interface Convention {
  readonly unit?: ModelUnit;
  readonly rotation?: RotationName;
}

/** A pose's numbers (a position, then any rotation; or a matrix by rows), with what the file itself says of them. */
export interface WrittenPose extends Convention {
  readonly values: readonly number[];
}

/** The options that state a convention, for messages. */
export interface OptionNames {
  readonly unit: string;
  readonly rotation: string;
}

export const notationsFor = ({ values }: WrittenPose): RotationName[] =>
  ROTATION_NAMES.filter((name) => ROTATIONS[name].count === values.length - 3);

/** What the file says wins over what is `stated`; what neither says is asked for. */
export function poseOf(written: WrittenPose, stated: Convention, options: OptionNames): Pose {
  const { values } = written;
  const unit = written.unit ?? stated.unit;
  if (!unit) throw new UsageError(`state the unit of its lengths with ${options.unit} ${MODEL_UNITS.join('|')}`);
  if (values.length === 12 || values.length === 16) return rigidPose(values, MM_PER_UNIT[unit], 'the matrix');
  const t = scale(pointAt(values, 0), MM_PER_UNIT[unit]);
  if (values.length === 3) return { R: IDENTITY_MATRIX, t };
  const fitting = notationsFor(written);
  if (fitting.length === 0) {
    throw new InputError(
      `a pose is a position with 3 or 4 numbers for the rotation, or a matrix of 12 or 16, but here are ${values.length} numbers`,
    );
  }
  const rotation = written.rotation ?? stated.rotation;
  if (!rotation || !fitting.includes(rotation)) {
    throw new UsageError(
      `its rotations have ${values.length - 3} numbers; state their meaning with ${options.rotation} ${fitting.join('|')}`,
    );
  }
  return { R: ROTATIONS[rotation].toMatrix(values.slice(3)), t };
}
