import { determinant, IDENTITY_MATRIX } from '../geometry/matrix';
import type { Pose } from '../geometry/pose';
import { ORIGIN } from '../geometry/vector';
import type { Mesh } from './mesh';

/** R x + t. Here R may also scale or mirror; faces keep pointing outwards. */
export function transformMesh(mesh: Mesh, { R, t }: Pose): Mesh {
  const from = mesh.positions;
  const positions = new Float32Array(from.length);
  for (let at = 0; at < from.length; at += 3) {
    for (let k = 0; k < 3; k++) {
      positions[at + k] = R[3 * k] * from[at] + R[3 * k + 1] * from[at + 1] + R[3 * k + 2] * from[at + 2] + t[k];
    }
  }
  if (determinant(R) >= 0) return { ...mesh, positions };
  return { ...mesh, positions, indices: mesh.indices.map((_, i, all) => all[i + 2 - 2 * (i % 3)]) };
}

export const scaleMesh = (mesh: Mesh, factor: number): Mesh =>
  factor === 1 ? mesh : transformMesh(mesh, { R: IDENTITY_MATRIX.map((value) => value * factor), t: ORIGIN });
