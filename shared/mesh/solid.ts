import { boundsOf, type Bounds } from '../geometry/bounds';
import type { Pose } from '../geometry/pose';
import type { Mesh } from './mesh';

/** Cells along each side of the mesh's box, so that a flat part is cut as finely across as along. */
const CELLS = 40;
const PROBES = 300;
/** Keeps the columns off the edges and diagonals that CAD meshes lay on round fractions of their size. */
const [OFF_X, OFF_Y] = [0.5013, 0.4971];

/** The space that a mesh encloses, as a grid. An open mesh encloses none. */
export interface Solid {
  readonly bounds: Bounds;
  readonly inside: Uint8Array;
  /** x, y and z of points spread evenly through the inside. */
  readonly probes: Float32Array;
  readonly volume: number;
}

/** For each column of cells along z: where it meets the surface, in cells, and whether it goes in or out there. */
function columnCrossings({ positions, indices }: Mesh, { min, size }: Bounds): [number, number][][] {
  const p = positions.map((value, i) => ((value - min[i % 3]) / size[i % 3]) * CELLS);
  const columns = Array.from({ length: CELLS * CELLS }, (): [number, number][] => []);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const a = 3 * indices[corner];
    const b = 3 * indices[corner + 1];
    const c = 3 * indices[corner + 2];
    const area = (p[b] - p[a]) * (p[c + 1] - p[a + 1]) - (p[c] - p[a]) * (p[b + 1] - p[a + 1]);
    const [left, right] = [Math.min(p[a], p[b], p[c]), Math.max(p[a], p[b], p[c])];
    const bottom = Math.max(p[a + 1], p[b + 1], p[c + 1]);
    for (let row = Math.ceil(Math.min(p[a + 1], p[b + 1], p[c + 1]) - OFF_Y); row + OFF_Y <= bottom; row++) {
      for (let column = Math.ceil(left - OFF_X); column + OFF_X <= right; column++) {
        const x = column + OFF_X - p[a];
        const y = row + OFF_Y - p[a + 1];
        const towardsB = (x * (p[c + 1] - p[a + 1]) - y * (p[c] - p[a])) / area;
        const towardsC = (y * (p[b] - p[a]) - x * (p[b + 1] - p[a + 1])) / area;
        if (!(towardsB >= 0 && towardsC >= 0 && towardsB + towardsC <= 1)) continue;
        const z = p[a + 2] + towardsB * (p[b + 2] - p[a + 2]) + towardsC * (p[c + 2] - p[a + 2]);
        columns[row * CELLS + column].push([z, Math.sign(area)]);
      }
    }
  }
  return columns;
}

export function solidOf(mesh: Mesh): Solid {
  const bounds = boundsOf(mesh.positions);
  const { min, size } = bounds;
  const inside = new Uint8Array(CELLS ** 3);
  columnCrossings(mesh, bounds).forEach((crossings, column) => {
    // A column that goes in more often than out has passed through a gap in the surface.
    if (crossings.reduce((sum, [, way]) => sum + way, 0) !== 0) return;
    let winding = 0;
    crossings.sort(([a], [b]) => a - b);
    crossings.forEach(([z, way], i) => {
      winding += way;
      if (winding !== 0)
        inside.fill(1, column * CELLS + Math.round(z), column * CELLS + Math.round(crossings[i + 1][0]));
    });
  });
  const filled: number[] = [];
  for (let cell = 0; cell < inside.length; cell++) if (inside[cell]) filled.push(cell);
  const probes = new Float32Array(filled.length > 0 ? 3 * PROBES : 0);
  for (let i = 0; i < probes.length / 3; i++) {
    const cell = filled[Math.floor(((i * 0.6180339887) % 1) * filled.length)];
    const place = [Math.floor(cell / CELLS) % CELLS, Math.floor(cell / CELLS ** 2), cell % CELLS];
    probes.set(
      place.map((index, axis) => min[axis] + ((index + 0.5) / CELLS) * size[axis]),
      3 * i,
    );
  }
  return { bounds, inside, probes, volume: (filled.length / inside.length) * size[0] * size[1] * size[2] };
}

/** The share of `a`'s volume that lies inside `b`. */
export function shareInside({ probes }: Solid, { bounds, inside }: Solid, { R, t }: Pose): number {
  const cellOf = (at: number, axis: number) => {
    const value =
      R[3 * axis] * probes[at] + R[3 * axis + 1] * probes[at + 1] + R[3 * axis + 2] * probes[at + 2] + t[axis];
    return Math.floor(((value - bounds.min[axis]) / bounds.size[axis]) * CELLS);
  };
  let count = 0;
  for (let at = 0; at < probes.length; at += 3) {
    const [x, y, z] = [cellOf(at, 0), cellOf(at, 1), cellOf(at, 2)];
    if (Math.min(x, y, z) >= 0 && Math.max(x, y, z) < CELLS) count += inside[(y * CELLS + x) * CELLS + z];
  }
  return count / PROBES;
}
