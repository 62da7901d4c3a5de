import { deltaSchema } from '#shared/service/jobs/masks';

/** What counts as hidden is the same in every format as in `masks`. */
export const DEFAULT_DELTA = deltaSchema.parse(undefined);
