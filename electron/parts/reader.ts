import type { Piece } from '#shared/mesh/pieces';
import type { ModelUnit } from '#shared/mesh/units';

export interface MeshSource {
  /** A file that the mesh names, from its folder or below. Throws an `InputError` if there is none. */
  companion(name: string): Promise<Uint8Array>;
  /** The same, for a file that the mesh can do without: a failure becomes a warning. */
  optional(name: string): Promise<Uint8Array | undefined>;
  warn(message: string): void;
}

/** Reads one format. The pieces are in the file's own numbers, and `unit` is what the file says that they mean. */
export type MeshReader = (bytes: Uint8Array, source: MeshSource) => Promise<{ pieces: Piece[]; unit?: ModelUnit }>;
