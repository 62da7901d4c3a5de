import { z } from 'zod';
import { SIGNED_AXES } from '../../geometry/axes';
import { counted } from '../../text';
import { defineJob, scopeSchema, sourcePath, targetPath } from '../job';
import { INCOMPLETE_CHOICES } from './export-bop';

export interface Imported {
  readonly dataset: string;
  readonly scenes: number;
  readonly frames: number;
  readonly labels: number;
  readonly parts: number;
}

export interface Exported {
  readonly out: string;
  /** Captures, or sequences. */
  readonly runs: number;
  readonly frames: number;
  readonly labels: number;
}

export const importSummary = ({ scenes, frames, labels, parts }: Imported): string =>
  `Imported ${counted(scenes, 'scene')}: ${counted(frames, 'frame')}, ${counted(labels, 'label')}, ${counted(parts, 'new part')}`;

const importing = { source: sourcePath, dataset: targetPath, shard: scopeSchema.shape.shard };

const exporting = {
  scope: scopeSchema,
  out: targetPath,
  /** The model's axes that point up and to the front. A box has its own. */
  top: z.enum(SIGNED_AXES).default('+z'),
  front: z.enum(SIGNED_AXES).default('-y'),
};

export const CAPTURE_UNITS = ['cm', 'mm', 'm'] as const;

export const importNddsJob = defineJob<Imported>()(
  'import-ndds',
  z.object({
    ...importing,
    split: z
      .string()
      .regex(/^[a-z]\w*$/i, 'use letters, digits and _')
      .optional(),
    cam: z.string().optional(),
    /** Mesh files, or folders of them. */
    models: z.array(sourcePath).default([]),
    /** Each is `AXES` or `CLASS=AXES`. */
    align: z.array(z.string()).default([]),
    unit: z.enum(CAPTURE_UNITS).optional(),
    depthScale: z.number().positive().optional(),
    masks: z.boolean().default(true),
  }),
);

export const exportNddsJob = defineJob<Exported>()(
  'export-ndds',
  z.object({ ...exporting, incomplete: z.enum(INCOMPLETE_CHOICES).optional(), images: z.boolean().default(true) }),
);

export const importEvery9dJob = defineJob<Imported>()(
  'import-every9d',
  z.object({
    ...importing,
    /** By default `tforms` if any of uCO3D's files is given or there are no crops, else `frames`. */
    route: z.enum(['frames', 'tforms']).optional(),
    splits: z.array(z.string()).default([]),
    categories: z.array(z.string()).default([]),
    sequences: z.array(z.string()).default([]),
    metadata: sourcePath.optional(),
    /** uCO3D's folder of videos, or a folder of frames. */
    images: sourcePath.optional(),
    every: z.int().min(1).default(1),
    symmetryAxes: z.enum(['xyz', 'xzy']).optional(),
  }),
);

export const exportEvery9dJob = defineJob<Exported>()('export-every9d', z.object(exporting));

/** What a folder or file holds, for a dialog to offer the right import. */
export type Survey =
  | {
      readonly format: 'ndds';
      readonly captures: number;
      readonly classes: readonly string[];
      readonly hasMeshes: boolean;
      readonly modelsFolder?: string;
    }
  | {
      readonly format: 'every9d';
      readonly routes: readonly ('frames' | 'tforms')[];
      readonly splits: readonly string[];
      readonly categories: readonly string[];
      readonly hasMetadata: boolean;
    }
  | { readonly format: 'other' };

export const surveyJob = defineJob<Survey>()('survey-source', z.object({ source: sourcePath }));
