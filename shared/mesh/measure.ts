import { boundsOf, centreOf, type Bounds } from '../geometry/bounds';
import type { Mesh, Part } from './mesh';

const LEAF_POINTS = 16;

/** A run of the point list, in a k-d tree that is split only where the search needs it. */
interface Cell {
  readonly start: number;
  readonly end: number;
  readonly box: Bounds;
  /** The squared distance of its farthest point from the origin. */
  readonly reach: number;
  halves?: readonly Cell[];
}

function cellOf(points: Float64Array, start: number, end: number): Cell {
  let reach = 0;
  for (let i = start; i < end; i += 3)
    reach = Math.max(reach, points[i] ** 2 + points[i + 1] ** 2 + points[i + 2] ** 2);
  return { start, end, reach, box: boundsOf(points.subarray(start, end)) };
}

const widthOf = ({ start, end, box }: Cell): number => (end - start > 3 * LEAF_POINTS ? Math.max(...box.size) : 0);

function halve(points: Float64Array, { start, end, box }: Cell): Cell[] {
  const axis = box.size.indexOf(Math.max(...box.size));
  const cut = box.min[axis] + box.size[axis] / 2;
  let middle = start;
  for (let i = start; i < end; i += 3) {
    if (points[i + axis] > cut) continue;
    for (let k = 0; k < 3; k++) {
      const value = points[i + k];
      points[i + k] = points[middle + k];
      points[middle + k] = value;
    }
    middle += 3;
  }
  return [cellOf(points, start, middle), cellOf(points, middle, end)];
}

/**
 * No squared distance between the cells' points exceeds this. The boxes' far corners give one bound.
 * |p - q|^2 = 2|p|^2 + 2|q|^2 - |p + q|^2 gives another, which stays tight on round parts, where boxes prune little.
 */
function boundOf(a: Cell, b: Cell): number {
  let far = 0;
  let mirrored = 0;
  for (let axis = 0; axis < 3; axis++) {
    const lowA = a.box.min[axis];
    const lowB = b.box.min[axis];
    const highA = lowA + a.box.size[axis];
    const highB = lowB + b.box.size[axis];
    far += Math.max(highA - lowB, highB - lowA) ** 2;
    mirrored += Math.max(0, lowA + lowB, -highA - highB) ** 2;
  }
  return Math.min(far, 2 * (a.reach + b.reach) - mirrored);
}

function farthestBetween(points: Float64Array, a: Cell, b: Cell): number {
  // A larger cell is a leaf only if all its points are the same.
  const endA = Math.min(a.end, a.start + 3 * LEAF_POINTS);
  const endB = Math.min(b.end, b.start + 3 * LEAF_POINTS);
  let most = 0;
  for (let i = a.start; i < endA; i += 3) {
    for (let j = b.start; j < endB; j += 3) {
      const squared =
        (points[i] - points[j]) ** 2 + (points[i + 1] - points[j + 1]) ** 2 + (points[i + 2] - points[j + 2]) ** 2;
      if (squared > most) most = squared;
    }
  }
  return most;
}

/** The greatest distance between two of the points, by branch and bound over pairs of cells. It reorders them. */
function diameterOf(points: Float64Array): number {
  let best = 0;
  const search = (a: Cell, b: Cell): void => {
    const [wide, other] = widthOf(a) >= widthOf(b) ? [a, b] : [b, a];
    if (widthOf(wide) === 0) {
      best = Math.max(best, farthestBetween(points, a, b));
      return;
    }
    const [low, high] = (wide.halves ??= halve(points, wide));
    if (a === b) {
      search(low, high);
      for (const half of [low, high]) if (boundOf(half, half) > best) search(half, half);
      return;
    }
    const [first, second] = boundOf(low, other) >= boundOf(high, other) ? [low, high] : [high, low];
    if (boundOf(first, other) > best) search(first, other);
    if (boundOf(second, other) > best) search(second, other);
  };
  const root = cellOf(points, 0, points.length);
  search(root, root);
  return Math.sqrt(best);
}

/** The box, and the exact diameter: the greatest distance between two vertices. */
export function measurePart({ positions }: Pick<Mesh, 'positions'>): Pick<Part, 'diameter' | 'bounds'> {
  const bounds = boundsOf(positions);
  const centre = centreOf(bounds);
  const centred = new Float64Array(positions);
  for (let i = 0; i < centred.length; i += 3) for (let axis = 0; axis < 3; axis++) centred[i + axis] -= centre[axis];
  return { diameter: diameterOf(centred), bounds };
}
