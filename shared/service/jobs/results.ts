import { z } from 'zod';
import { defineJob, scopeSchema, sourcePath, targetPath } from '../job';

export interface ImportedResults {
  readonly proposals: number;
  readonly frames: number;
  /** Rows that a label or an earlier proposal already stands for. */
  readonly known: number;
}

export const importResultsJob = defineJob<ImportedResults>()(
  'import-results',
  z.object({
    source: sourcePath,
    scope: scopeSchema,
    minScore: z.number().optional(),
    /** Drops the proposals that wait in the scenes that the file speaks of. */
    replace: z.boolean().default(false),
  }),
);

export const exportResultsJob = defineJob<{ path: string; rows: number }>()(
  'export-results',
  z.object({ scope: scopeSchema, out: targetPath }),
);
