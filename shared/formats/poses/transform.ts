import { InputError } from '../../errors';
import { toMatrix4 } from '../../geometry/pose';
import { pointAt } from '../../geometry/vector';
import { MODEL_UNITS } from '../../mesh/units';
import { decodeText } from '../../text';
import { readBareNumbers } from '../calibration/bare';
import { Fields, parseDocument } from '../calibration/document';
import type { WrittenPose } from './convention';

export const MAX_TRANSFORM_BYTES = 2 ** 20;
const MAX_NESTING = 3;

const POSITION = [
  'translation',
  'position',
  'translation_vector',
  'tvec',
  'xyz',
  'pos',
  't_cam2gripper',
  't_cam2base',
  't',
];
const ROTATION = [
  'rotation',
  'orientation',
  'rotation_matrix',
  'quaternion',
  'quat',
  'rvec',
  'rpy',
  'R_cam2gripper',
  'R_cam2base',
  'R',
  'q',
];

const named = (fields: Fields | undefined, names: string[]) =>
  fields && names.every((name) => fields.has(name)) ? names.map((name) => fields.number(name)) : undefined;

function positionAndRotation(fields: Fields): WrittenPose | undefined {
  const [place, turn] = [fields.child(...POSITION), fields.child(...ROTATION)];
  const quaternion = named(fields, ['qx', 'qy', 'qz', 'qw']) ?? named(turn, ['x', 'y', 'z', 'w']);
  if (!quaternion && !fields.has(...ROTATION)) return undefined;
  const position =
    named(place ?? fields, ['x', 'y', 'z']) ?? named(fields, ['tx', 'ty', 'tz']) ?? fields.exactly(3, ...POSITION);
  if (quaternion) return { values: [...position, ...quaternion], rotation: 'xyzw' };
  const rotation = fields.numbers(...ROTATION) ?? [];
  if (rotation.length === 9) return { values: toMatrix4({ R: rotation, t: pointAt(position, 0) }) };
  if (rotation.length !== 3 && rotation.length !== 4)
    throw new InputError(`a rotation has 3, 4 or 9 numbers, not ${rotation.length}`);
  return { values: [...position, ...rotation], ...(fields.has(...ROTATION) === 'rvec' && { rotation: 'rotvec' }) };
}

/** Every pose in a mapping: itself, as a position and a rotation, or the matrices and mappings below it. */
export function posesIn(fields: Fields, depth = 0): WrittenPose[] {
  const unit = MODEL_UNITS.find((known) => known === fields.text('unit', 'units')?.toLowerCase());
  const own = positionAndRotation(fields);
  const below = (key: string): WrittenPose[] => {
    const child = fields.child(key);
    if (child && !child.has('data')) return depth < MAX_NESTING ? posesIn(child, depth + 1) : [];
    const items = child ? child.get('data') : fields.get(key);
    const count = Array.isArray(items) ? items.flat().length : child && fields.numbers(key)?.length;
    const isPose = count === 12 || count === 16 || ((count === 6 || count === 7) && /pose|transform/i.test(key));
    return isPose ? [{ values: fields.exactly(count, key) }] : [];
  };
  return (own ? [own] : fields.keys.flatMap(below)).map((pose) => ({ unit, ...pose }));
}

/** One rigid transform: bare numbers, or JSON, YAML or XML with a matrix or a position and a rotation. */
export function readTransform(bytes: Uint8Array): WrittenPose {
  const text = decodeText(bytes);
  const fields = parseDocument(text);
  const values = fields ? undefined : readBareNumbers(text);
  const found = fields ? posesIn(fields) : values ? [{ values }] : [];
  if (found.length === 1) return found[0];
  throw new InputError(
    found.length > 1
      ? `it holds ${found.length} transforms; keep only the one that is meant`
      : 'no transform found; give a 4x4 matrix, or a position and a rotation',
  );
}
