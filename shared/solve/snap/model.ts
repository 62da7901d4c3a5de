import { boundsOf, centreOf, type Bounds } from '../../geometry/bounds';
import type { Vec3 } from '../../geometry/vector';
import { findEdges, weldVertices, type MeshEdges } from '../../mesh/edges';
import type { Mesh } from '../../mesh/mesh';
import { shadingPoints } from './shading-cue';
import { TUNING } from './tuning';

/** A mesh, ready to snap. */
export interface SnapModel {
  /** The mesh itself, or a lighter one of the same shape. */
  readonly mesh: Mesh;
  readonly edges: MeshEdges;
  readonly bounds: Bounds;
  readonly centre: Vec3;
  /** Twice the distance from the centre to the farthest vertex. */
  readonly size: number;
  /** From `shadingPoints`; empty unless the mesh is a scan with colours. */
  readonly shading: Float32Array;
}

/** Lighter meshes are drawn as they are. */
const DENSE_TRIANGLES = 6000;

/** The fewest triangles that stay within `share` of the mesh's size. */
async function lighten({ positions, indices }: Mesh, share: number): Promise<Mesh> {
  const { MeshoptSimplifier: simplifier } = await import('meshoptimizer/simplifier');
  await simplifier.ready;
  const first = weldVertices(positions);
  const [fewer] = simplifier.simplify(
    indices.map((vertex) => first[vertex]),
    positions,
    3,
    3 * TUNING.leastTriangles,
    share,
  );
  const [places, count] = simplifier.compactMesh(fewer);
  const kept = new Float32Array(3 * count);
  places.forEach(
    (place, vertex) => place < count && kept.set(positions.subarray(3 * vertex, 3 * vertex + 3), 3 * place),
  );
  return { positions: kept, indices: fewer };
}

async function prepare(original: Mesh): Promise<SnapModel> {
  const { positions, indices } = original;
  const bounds = boundsOf(positions);
  const centre = centreOf(bounds);
  let farthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const squared =
      (positions[at] - centre[0]) ** 2 + (positions[at + 1] - centre[1]) ** 2 + (positions[at + 2] - centre[2]) ** 2;
    if (squared > farthest) farthest = squared;
  }
  const all = findEdges(original);
  const { scanned } = all;
  const dense = indices.length > 3 * DENSE_TRIANGLES;
  const mesh = dense ? await lighten(original, scanned ? TUNING.scanErrorShare : TUNING.cadErrorShare) : original;
  return {
    mesh,
    edges: dense ? { ...findEdges(mesh), scanned } : all,
    bounds,
    centre,
    size: 2 * Math.sqrt(farthest),
    shading: scanned && original.colours ? shadingPoints(original) : new Float32Array(0),
  };
}

const models = new WeakMap<Mesh, Promise<SnapModel>>();

/** Made once for each mesh object. */
export function snapModel(mesh: Mesh): Promise<SnapModel> {
  const model = models.get(mesh) ?? prepare(mesh);
  models.set(mesh, model);
  return model;
}
