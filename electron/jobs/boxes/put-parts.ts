import { meshName } from '#shared/formats/bop/names';
import { writePly } from '#shared/formats/ply/write';
import { boundsOf } from '#shared/geometry/bounds';
import { norm } from '#shared/geometry/vector';
import { cuboidMesh } from '#shared/mesh/cuboid';
import type { Mesh, Part } from '#shared/mesh/mesh';
import { scaleMesh } from '#shared/mesh/transform';
import { readMesh, updateParts } from '../../dataset/parts';
import { confine } from '../../files/confine';

async function meshFor({ objId, box, bounds }: Part, modelsFolder: string): Promise<Mesh> {
  if (box) return cuboidMesh(bounds);
  const mesh = await readMesh(confine(modelsFolder, meshName(objId)));
  return scaleMesh(mesh, norm(bounds.size) / norm(boundsOf(mesh.positions).size));
}

/** Stores parts whose size has changed: a box gets its cuboid, and any other mesh is scaled to its new bounds. */
export async function putParts(
  root: string,
  modelsFolder: string,
  wanted: readonly { objId: number; part: Part }[],
): Promise<void> {
  await updateParts(root, modelsFolder, () =>
    Promise.all(
      wanted.map(async ({ objId, part }) => ({
        part,
        files: { [meshName(objId)]: writePly(await meshFor(part, modelsFolder)) },
      })),
    ),
  );
}
