import { z } from 'zod';
import type { SceneRef } from '../../labels/frame';
import { defineJob, scopeSchema, targetPath } from '../job';
import type { CheckResult } from './check';
import { deltaSchema } from './masks';

export interface SceneSurvey extends SceneRef {
  readonly split: string;
  /** Frames with labels or with a person's word that they are empty, and their labels. */
  readonly complete: number;
  readonly labels: number;
  /** The ids of frames that have labels, but may show more parts. */
  readonly incomplete: readonly number[];
  readonly unlabelled: number;
  /** Drafts and proposals. */
  readonly pending: number;
  readonly distorted: boolean;
}

/** What an export would be made of. */
export const surveyExportJob = defineJob<SceneSurvey[]>()('survey-export', z.object({ scope: scopeSchema }));

export const INCOMPLETE_CHOICES = ['include', 'skip'] as const;

export interface Exported {
  readonly scenes: number;
  readonly frames: number;
  readonly labels: number;
  /** Of the frames, those without their labels. */
  readonly withheld: number;
}

export type ExportResult = { readonly check: CheckResult } & (
  | { readonly outcome: 'written'; readonly exported: Exported }
  /** The check found errors, and nothing was written. */
  | { readonly outcome: 'refused' }
  /** This shard is done. The dataset appears when the others are. */
  | { readonly outcome: 'waiting' }
);

const exportInput = z.object({
  scope: scopeSchema,
  out: targetPath,
  /** Must be given if there are incomplete frames. */
  incomplete: z.enum(INCOMPLETE_CHOICES).optional(),
  /** Splits that go out without their labels. */
  withhold: z.array(z.string()).default([]),
  allowErrors: z.boolean().default(false),
  delta: deltaSchema,
});
export type ExportInput = z.output<typeof exportInput>;

export const exportBopJob = defineJob<ExportResult>()('export-bop', exportInput);
