import { UsageError } from '../errors';
import { fromRows, row, type Mat3 } from './matrix';
import { AXES, cross, dot, scale, type Vec3 } from './vector';

export const SIGNED_AXES = ['+x', '-x', '+y', '-y', '+z', '-z'] as const;
export type SignedAxis = (typeof SIGNED_AXES)[number];

const DIRECTIONS = AXES.flatMap((axis) => [axis, scale(axis, -1)]);

const directionOf = (axis: SignedAxis): Vec3 => DIRECTIONS[SIGNED_AXES.indexOf(axis)];

/** From `z`, `+Z` or `-y`. */
export function parseAxis(text: string): SignedAxis {
  const typed = text.trim().toLowerCase();
  const axis = SIGNED_AXES.find((name) => name === typed || name === `+${typed}`);
  if (!axis) throw new UsageError(`"${text}" is no axis: use one of ${SIGNED_AXES.join(', ')}`);
  return axis;
}

/** The 48 ways to lay three axes onto three others, mirrors included; the identity first. */
export const AXIS_MAPS: readonly Mat3[] = DIRECTIONS.flatMap((x) =>
  DIRECTIONS.filter((y) => dot(x, y) === 0).flatMap((y) =>
    [1, -1].map((hand) => fromRows(x, y, scale(cross(x, y), hand))),
  ),
);

/** `-x,-z,-y` says that the point (x, y, z) goes to (-x, -z, -y). */
export function parseAxisMap(text: string): Mat3 {
  const rows = text.split(',').map((axis) => directionOf(parseAxis(axis)));
  if (rows.length !== 3 || dot(rows[0], cross(rows[1], rows[2])) === 0) {
    throw new UsageError(`"${text}" must name each of x, y and z once, as in -x,-z,-y`);
  }
  return fromRows(rows[0], rows[1], rows[2]);
}

export const axisMapName = (map: Mat3): string =>
  [0, 1, 2].map((i) => SIGNED_AXES.find((axis) => dot(directionOf(axis), row(map, i)) > 0.5)?.replace('+', '')).join();

/** Turns model axes into right, top and back. */
export function uprightAxes(top: SignedAxis, front: SignedAxis): Mat3 {
  const [up, back] = [directionOf(top), scale(directionOf(front), -1)];
  if (dot(up, back) !== 0) throw new UsageError(`The top (${top}) and the front (${front}) must be different axes.`);
  return fromRows(cross(up, back), up, back);
}
