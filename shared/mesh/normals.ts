import { facePlanes } from './edges';
import type { Mesh } from './mesh';

/** A unit normal for each vertex: the mean of its triangles'. */
export function vertexNormals(mesh: Mesh): Float32Array {
  const { indices } = mesh;
  const planes = facePlanes(mesh);
  const normals = new Float32Array(mesh.positions.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const plane = 4 * ((corner / 3) | 0);
    for (let axis = 0; axis < 3; axis++) normals[3 * indices[corner] + axis] += planes[plane + axis];
  }
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
    if (length < 1e-6) normals.set([0, 0, 1], at);
    else for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length;
  }
  return normals;
}
