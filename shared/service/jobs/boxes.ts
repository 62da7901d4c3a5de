import { z } from 'zod';
import { isSymmetryCode } from '../../geometry/symmetry-codes';
import type { Part } from '../../mesh/mesh';
import { defineJob, scopeSchema, sourcePath } from '../job';

const objId = z.int().min(0);
const axis = z.int().min(0).max(2);
const category = z.string().trim().min(1).max(200);
const code = z.int().refine(isSymmetryCode, 'a symmetry code is 1, 2, 4 or -1');
/** A label, by its frame and its place among all of that frame's labels. */
const labelAt = z.object({ imId: z.int().min(0), index: z.int().min(0) });

const boxEdit = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('new'), category, objId: objId.optional() }),
  z.object({ kind: z.literal('remove'), objId }),
  z.object({ kind: z.literal('describe'), objId, category, symmetryCodes: z.tuple([code, code, code]) }),
  z.object({ kind: z.literal('turn'), objId, axis, quarters: z.int() }),
  z.object({ kind: z.literal('face'), objId, axis, side: z.literal([1, -1]), distance: z.number(), at: labelAt }),
  z.object({ kind: z.literal('fit'), objId, at: labelAt }),
]);
export type BoxEdit = z.infer<typeof boxEdit>;

export interface BoxResult {
  readonly part: Part;
  /** After a fit: the pins fix the pose and all three sides. */
  readonly determined?: boolean;
}

/** Makes or changes a box, with its labels in every scene. The step goes into the history of the scene named. */
export const boxJob = defineJob<BoxResult>()(
  'box',
  z.object({ path: sourcePath, scene: z.string(), cam: z.string(), edit: boxEdit }),
);

export const SIDES = ['x', 'y', 'z', 'longest'] as const;

export interface ScaleResult {
  /** Millimetres in one of the old units. */
  readonly factor: number;
  readonly parts: readonly Part[];
  readonly labels: number;
}

/** Makes a part of unknown scale metric, from the length of one side of its box. */
export const scaleJob = defineJob<ScaleResult>()(
  'scale',
  z.object({
    scope: scopeSchema,
    objId: objId.optional(),
    side: z.enum(SIDES).default('longest'),
    lengthMm: z.number().min(1e-3).max(1e7),
  }),
);
