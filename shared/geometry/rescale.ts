import type { Pose } from './pose';
import { scale } from './vector';

/** The same pose in a unit of which `factor` make one of the old. */
export const rescaled = ({ R, t }: Pose, factor: number): Pose => ({ R, t: scale(t, factor) });
