import { z } from 'zod';
import { defineJob, scopeSchema } from '../job';

export interface MasksResult {
  /** Instances whose masks were drawn in this run. */
  readonly drawn: number;
  /** Instances whose masks were already current. */
  readonly current: number;
  /** Instances with no visible pixel. */
  readonly invisible: number;
  /** Files of other tools that went to `.posepin/aside/`. */
  readonly setAside: number;
}

/** How far behind the measured surface a pixel still counts as visible, in mm. The default is the BOP toolkit's. */
export const deltaSchema = z.number().positive().default(15);

export const masksJob = defineJob<MasksResult>()('masks', z.object({ scope: scopeSchema, delta: deltaSchema }));
