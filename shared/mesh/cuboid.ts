import { cornersOf, type Bounds } from '../geometry/bounds';
import type { Mesh } from './mesh';

/** Anticlockwise from outside, in the numbering of `cornersOf`. */
const SIDES = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];

export const cuboidMesh = (bounds: Bounds): Mesh => ({
  positions: Float32Array.from(cornersOf(bounds).flat()),
  indices: Uint32Array.from(SIDES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
});
