import type { Pose } from '../geometry/pose';
import type { Mesh } from './mesh';

/** The mesh's extent on the camera's plane z = 1: left, top, right, bottom. Undefined if it reaches behind the camera. */
export function extentOnPlane({ positions }: Mesh, { R, t }: Pose): [number, number, number, number] | undefined {
  const [r0, r1, r2, r3, r4, r5, r6, r7, r8, tx, ty, tz] = Float64Array.of(...R, ...t);
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < positions.length; at += 3) {
    const px = positions[at];
    const py = positions[at + 1];
    const pz = positions[at + 2];
    const z = r6 * px + r7 * py + r8 * pz + tz;
    if (!(z > 0)) return undefined;
    const x = (r0 * px + r1 * py + r2 * pz + tx) / z;
    const y = (r3 * px + r4 * py + r5 * pz + ty) / z;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < top) top = y;
    if (y > bottom) bottom = y;
  }
  return [left, top, right, bottom];
}
