import type { Camera } from './camera';
import { distort } from './lens';

const seen = new Float64Array(6);
const folds = new WeakMap<readonly number[], number>();

/** The radius on the plane z = 1 past which the lens's polynomial turns back on itself. */
export function foldRadius({ lens, distortion }: Camera): number {
  let radius = folds.get(distortion);
  if (radius !== undefined) return radius;
  const unfolded = (x: number, y: number) => {
    distort(lens, distortion, x, y, seen);
    return seen[0] * x + seen[1] * y > 0 && seen[2] > 0 && seen[5] > 0;
  };
  for (radius = 0.05; radius < 1000; radius *= 1.01) {
    const r = radius * 1.01;
    if (!(unfolded(r, 0) && unfolded(-r, 0) && unfolded(0, r) && unfolded(0, -r))) break;
  }
  folds.set(distortion, radius);
  return radius;
}

/**
 * Writes the pixel of the ray (x, y, 1). Past `fold` the lens goes on in a straight line, so that what is far
 * out of view never comes back into the image.
 */
export function projectUnfolded(camera: Camera, fold: number, x: number, y: number, out: Float64Array): void {
  const squared = x * x + y * y;
  const beyond = squared > fold * fold ? Math.sqrt(squared) / fold : 1;
  distort(camera.lens, camera.distortion, x / beyond, y / beyond, seen);
  out[0] = (camera.fx * seen[0] + camera.skew * seen[1]) * beyond + camera.cx;
  out[1] = camera.fy * seen[1] * beyond + camera.cy;
}
