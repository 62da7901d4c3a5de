import { median } from '../geometry/scalar';
import type { DepthImage } from '../image/image';

const SAMPLES = 5000;

/** About the middle of the readings; undefined where there are none. */
export function typicalDepth({ mm }: DepthImage): number | undefined {
  const readings = mm.filter(Boolean);
  const stride = Math.ceil(readings.length / SAMPLES);
  return median(readings.filter((_, i) => i % stride === 0)) || undefined;
}

/** "35.2 mm" or "1.21 m". */
export const distanceText = (mm: number): string =>
  mm < 1000 ? `${Number(mm.toPrecision(3))} mm` : `${Number((mm / 1000).toPrecision(3))} m`;
