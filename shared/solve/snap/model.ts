import { boundsOf, centreOf, type Bounds } from '../../geometry/bounds';
import { norm, type Vec3 } from '../../geometry/vector';
import { findEdges, type MeshEdges } from '../../mesh/edges';
import type { Mesh } from '../../mesh/mesh';

/** A mesh, ready to snap. */
export interface SnapModel {
  readonly mesh: Mesh;
  readonly edges: MeshEdges;
  readonly bounds: Bounds;
  readonly centre: Vec3;
  /** Twice the distance from the centre to the farthest vertex. */
  readonly size: number;
}

async function prepare(mesh: Mesh): Promise<SnapModel> {
  const { positions } = mesh;
  const bounds = boundsOf(positions);
  const centre = centreOf(bounds);
  let farthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    const squared =
      (positions[at] - centre[0]) ** 2 + (positions[at + 1] - centre[1]) ** 2 + (positions[at + 2] - centre[2]) ** 2;
    if (squared > farthest) farthest = squared;
  }
  return { mesh, edges: findEdges(mesh), bounds, centre, size: Math.min(2 * Math.sqrt(farthest), norm(bounds.size)) };
}

const models = new WeakMap<Mesh, Promise<SnapModel>>();

/** Made once for each mesh object. */
export function snapModel(mesh: Mesh): Promise<SnapModel> {
  const model = models.get(mesh) ?? prepare(mesh);
  models.set(mesh, model);
  return model;
}
