import { Earcut } from 'three/src/extras/Earcut.js';
import { InputError } from '../errors';
import { add, cross, dot, normalise, ORIGIN, perpendicular, pointAt, subtract } from '../geometry/vector';
import { counted } from '../text';
import { Growing } from './growing';
import { checkMeshSize } from './limits';
import type { Mesh } from './mesh';

/** A surface as files store it. */
export interface Polygons extends Omit<Mesh, 'indices'> {
  /** The vertex at each corner, one polygon after another. */
  readonly corners: Uint32Array;
  /** How many corners each polygon has: three or more. Absent where all are triangles. */
  readonly sizes?: Uint32Array;
  /** u and v for each corner, in place of `uvs`. */
  readonly cornerUvs?: Float32Array;
}

/** Ear clipping takes quadratic time at worst. */
const MAX_CORNERS = 100_000;

/** The rows of a table that `picks` names, in that order. */
function pickRows<Table extends Float32Array | Uint8Array>(table: Table, width: number, picks: Uint32Array) {
  const picked = new (table.constructor as new (length: number) => Table)(width * picks.length);
  for (let i = 0; i < picks.length; i++) {
    for (let k = 0; k < width; k++) picked[width * i + k] = table[width * picks[i] + k];
  }
  return picked;
}

/**
 * Keeps only the vertices that the corners use, in their order. `slots` is working space: a zero for each vertex,
 * which it leaves as zeros, so that many small pieces of one large file can share it.
 */
export function withoutUnused(polygons: Polygons, slots = new Uint32Array(polygons.positions.length / 3)): Polygons {
  const { positions, corners, colours, uvs } = polygons;
  checkCorners(polygons);
  const found = new Growing(Uint32Array);
  for (let i = 0; i < corners.length; i++) {
    if (slots[corners[i]] === 0) found.push(corners[i]);
    slots[corners[i]] = 1;
  }
  const used = found.finish().sort();
  for (let i = 0; i < used.length; i++) slots[used[i]] = i;
  const renumbered = corners.map((vertex) => slots[vertex]);
  for (let i = 0; i < used.length; i++) slots[used[i]] = 0;
  return {
    ...polygons,
    corners: renumbered,
    positions: pickRows(positions, 3, used),
    colours: colours && pickRows(colours, 3, used),
    uvs: uvs && pickRows(uvs, 2, used),
  };
}

/** Gives a vertex one copy for each texture coordinate that its corners have. */
function splitAtSeams(polygons: Polygons, cornerUvs: Float32Array): Polygons {
  const { positions, corners, colours } = polygons;
  const newestCopy = new Int32Array(positions.length / 3).fill(-1);
  const olderCopy = new Int32Array(corners.length);
  const firstCorner = new Uint32Array(corners.length);
  let count = 0;
  const split = corners.map((vertex, corner) => {
    // The search is cut short, since a repeated copy does no harm and a pole may have thousands.
    for (let copy = newestCopy[vertex], tries = 0; copy >= 0 && tries < 16; copy = olderCopy[copy], tries++) {
      const other = 2 * firstCorner[copy];
      if (cornerUvs[other] === cornerUvs[2 * corner] && cornerUvs[other + 1] === cornerUvs[2 * corner + 1]) return copy;
    }
    firstCorner[count] = corner;
    olderCopy[count] = newestCopy[vertex];
    return (newestCopy[vertex] = count++);
  });
  const used = firstCorner.subarray(0, count);
  const sources = used.map((corner) => corners[corner]);
  return {
    ...polygons,
    corners: split,
    positions: pickRows(positions, 3, sources),
    colours: colours && pickRows(colours, 3, sources),
    uvs: pickRows(cornerUvs, 2, used),
  };
}

/** Whether triangles abc and acd face the same way, so that ac is a diagonal inside the quad. */
function splitsAlong(p: Float32Array, a: number, b: number, c: number, d: number): boolean {
  let [cc, bd, bc, cd] = [0, 0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const toB = p[3 * b + axis] - p[3 * a + axis];
    const toC = p[3 * c + axis] - p[3 * a + axis];
    const toD = p[3 * d + axis] - p[3 * a + axis];
    cc += toC * toC;
    bd += toB * toD;
    bc += toB * toC;
    cd += toC * toD;
  }
  return bc * cd >= bd * cc;
}

/** Triangles that cover a polygon, which may be concave, with its own winding. */
function clipEars(positions: Float32Array, corners: Uint32Array): number[] {
  if (corners.length > MAX_CORNERS) {
    throw new InputError(`has a face with ${counted(corners.length, 'corner')}. Export it as triangles.`);
  }
  const points = Array.from(corners, (vertex) => subtract(pointAt(positions, vertex), pointAt(positions, corners[0])));
  const normal = normalise(points.reduce((sum, point, i) => add(sum, cross(points.at(i - 1)!, point)), ORIGIN));
  const u = perpendicular(normal);
  const v = cross(normal, u);
  // Earcut's triangles always run anticlockwise, as the polygon does in these axes.
  const flat = points.flatMap((point) => [dot(point, u), dot(point, v)]);
  return Earcut.triangulate(flat, [], 2).map((corner) => corners[corner]);
}

function triangulate({ positions, corners, sizes }: Polygons): Uint32Array {
  if (!sizes || corners.length === 3 * sizes.length) return corners;
  const indices = new Growing(Uint32Array, 3 * (corners.length - 2 * sizes.length));
  for (let polygon = 0, at = 0; polygon < sizes.length; at += sizes[polygon++]) {
    const size = sizes[polygon];
    if (size > 4) {
      for (const vertex of clipEars(positions, corners.subarray(at, at + size))) indices.push(vertex);
      continue;
    }
    const hub = size === 3 || splitsAlong(positions, corners[at], corners[at + 1], corners[at + 2], corners[at + 3]);
    const first = hub ? 0 : 1;
    for (let k = first + 1; k < first + size - 1; k++) {
      indices.push(corners[at + first]);
      indices.push(corners[at + k]);
      indices.push(corners[at + ((k + 1) % size)]);
    }
  }
  return indices.finish();
}

function check({ positions, corners, sizes }: Polygons): void {
  const vertices = positions.length / 3;
  checkMeshSize(vertices, sizes ? corners.length - 2 * sizes.length : corners.length / 3);
  if (corners.length === 0) {
    throw new InputError(vertices ? 'has points but no faces: it is a point cloud, not a mesh' : 'holds no surface');
  }
  for (let i = 0; i < positions.length; i++) {
    if (!Number.isFinite(positions[i])) throw new InputError(`vertex ${Math.floor(i / 3) + 1} is not a finite point`);
  }
}

function checkCorners({ positions, corners }: Polygons): void {
  const vertices = positions.length / 3;
  for (let i = 0; i < corners.length; i++) {
    if (corners[i] >= vertices) {
      throw new InputError(`a face uses a vertex that is not among its ${counted(vertices, 'vertex', 'vertices')}`);
    }
  }
}

/** Every reader ends here, so that a `Mesh` always has triangles, finite points and indices in range. */
export function meshOfPolygons(stored: Polygons): Mesh {
  check(stored);
  checkCorners(stored);
  const polygons = stored.cornerUvs ? splitAtSeams(stored, stored.cornerUvs) : stored;
  const { positions, colours, uvs, textureFile } = polygons;
  const indices = triangulate(polygons);
  if (indices.length === 0) throw new InputError('holds no surface');
  return { positions, indices, ...(colours && { colours }), ...(uvs && { uvs }), ...(textureFile && { textureFile }) };
}
