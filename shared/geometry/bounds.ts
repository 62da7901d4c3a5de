import { add, scale, subtract, type Vec3 } from './vector';

/** An axis-aligned box, as models_info.json gives it. */
export interface Bounds {
  readonly min: Vec3;
  readonly size: Vec3;
}

export function boundsOf(positions: ArrayLike<number>): Bounds {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[i + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, size: subtract(max, min) };
}

export const centreOf = ({ min, size }: Bounds): Vec3 => add(min, scale(size, 0.5));

/** Bits 0, 1 and 2 of a corner's index say whether it lies at the far end of x, y and z. */
export const cornersOf = ({ min, size }: Bounds): Vec3[] =>
  Array.from({ length: 8 }, (_, i) => add(min, [(i & 1) * size[0], ((i >> 1) & 1) * size[1], (i >> 2) * size[2]]));
