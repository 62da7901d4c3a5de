import { InputError } from '../errors';
import { counted } from '../text';

export const MAX_MESH_BYTES = 2 ** 30;
const MAX_TRIANGLES = 20_000_000;
const MAX_VERTICES = 3 * MAX_TRIANGLES;

/** Call it with the counts that a file declares, before allocating for them. */
export function checkMeshSize(vertices: number, triangles: number): void {
  const refuse = (count: string, limit: number) => {
    throw new InputError(`has ${count}, and the limit is ${limit.toLocaleString('en-US')}. Simplify the mesh first.`);
  };
  if (triangles > MAX_TRIANGLES) refuse(counted(triangles, 'triangle'), MAX_TRIANGLES);
  if (vertices > MAX_VERTICES) refuse(counted(vertices, 'vertex', 'vertices'), MAX_VERTICES);
}
