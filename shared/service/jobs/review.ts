import { z } from 'zod';
import type { SceneRef } from '../../labels/frame';
import type { Reviewed } from '../../labels/review';
import { defineJob, scopeSchema } from '../job';

/** Just enough of a label or proposal to sort it, and to find it again in its frame. */
export interface ListedLabel extends Reviewed {
  readonly imId: number;
  readonly objId: number;
  /** Absent for a proposal. */
  readonly gtId?: number;
  /** Its `poseKey`, and how many before it in the frame have the same. */
  readonly key: string;
  readonly twin: number;
}

export const listLabelsJob = defineJob<{ ref: SceneRef; labels: ListedLabel[] }[]>()(
  'list-labels',
  z.object({ scope: scopeSchema }),
);
