/** The usual ways in which another program's poses differ from BOP's, each with the way back. */
import { transpose } from '../geometry/matrix';
import { compose, FLIP_CAMERA, invert, type Pose } from '../geometry/pose';
import { rescaled } from '../geometry/rescale';

export const DIRECTIONS = ['right', 'opengl', 'inverted', 'transposed'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface Reading {
  readonly direction: Direction;
  /** What the translation must be multiplied by. */
  readonly factor: number;
}

const CORRECTIONS: Record<Direction, (pose: Pose) => Pose> = {
  right: (pose) => pose,
  opengl: (pose) => compose(FLIP_CAMERA, pose),
  inverted: invert,
  transposed: ({ R, t }) => ({ R: transpose(R), t }),
};

export function reread(pose: Pose, { direction, factor }: Reading): Pose {
  return rescaled(CORRECTIONS[direction](pose), factor);
}

/** By millimetres in one. */
export const UNIT_NAMES = new Map([
  [1000, 'metres'],
  [10, 'centimetres'],
  [25.4, 'inches'],
]);

/** A factor below 1 gives the same picture as a mesh in the larger unit does. */
const FACTORS = [1, ...[...UNIT_NAMES.keys()].flatMap((factor) => [factor, 1 / factor])];

/** All but the plain one, the likelier first. */
export const MISREADINGS: readonly Reading[] = DIRECTIONS.flatMap((direction) =>
  FACTORS.map((factor) => ({ direction, factor })),
).slice(1);
