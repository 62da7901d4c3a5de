import type { Vec3 } from '../geometry/vector';
import { sumOf } from '../lists';
import { checkMeshSize } from './limits';
import type { Mesh } from './mesh';

/** The triangles of a file that share a material. */
export interface Piece {
  readonly mesh: Mesh;
  /** sRGB from 0 to 255. The mesh's own vertex colours come first. */
  readonly colour?: Vec3;
  /** The texture's file. Pieces that share one hold the same array. */
  readonly image?: Uint8Array;
}

export const PLAIN_COLOUR: Vec3 = [200, 200, 200];

/** glTF and OpenCascade give colours as linear light from 0 to 1. */
export const toSrgbByte = (linear: number): number =>
  Math.round(
    255 * (linear <= 0.0031308 ? 12.92 * Math.max(0, linear) : 1.055 * Math.min(1, linear) ** (1 / 2.4) - 0.055),
  );

export function joinPieces(pieces: readonly Piece[]): Mesh {
  const vertices = sumOf(pieces, ({ mesh }) => mesh.positions.length / 3);
  const corners = sumOf(pieces, ({ mesh }) => mesh.indices.length);
  checkMeshSize(vertices, corners / 3);
  const positions = new Float32Array(3 * vertices);
  const indices = new Uint32Array(corners);
  const colours = pieces.some(({ mesh, colour }) => mesh.colours ?? colour) && new Uint8Array(3 * vertices);
  const uvs = pieces.every(({ mesh }) => mesh.uvs) && new Float32Array(2 * vertices);
  let [first, corner] = [0, 0];
  for (const { mesh, colour = PLAIN_COLOUR } of pieces) {
    positions.set(mesh.positions, 3 * first);
    for (let i = 0; i < mesh.indices.length; i++) indices[corner++] = first + mesh.indices[i];
    if (uvs) uvs.set(mesh.uvs!, 2 * first);
    if (colours) {
      for (let i = 0; i < mesh.positions.length; i++) colours[3 * first + i] = mesh.colours?.[i] ?? colour[i % 3];
    }
    first += mesh.positions.length / 3;
  }
  return { positions, indices, ...(colours && { colours }), ...(uvs && { uvs }) };
}
