import { z } from 'zod';
import type { Calibrated } from '../../solve/intrinsics/calibrate';
import { defineJob, sourcePath, targetPath } from '../job';

export interface CalibrationResult extends Calibrated {
  readonly photos: number;
  /** The calibration as OpenCV YAML, as `out` holds it. */
  readonly yaml: string;
}

export const calibrateJob = defineJob<CalibrationResult>()(
  'calibrate',
  z.object({
    /** Photos, or folders of them. */
    images: z.array(sourcePath).min(1),
    charuco: z.string(),
    fisheye: z.boolean().optional(),
    out: targetPath.optional(),
  }),
);

/** `out` ends with .pdf or .svg. */
export const printBoardJob = defineJob<{ paper: string }>()('print-board', z.object({ charuco: z.string(), out: targetPath }));
