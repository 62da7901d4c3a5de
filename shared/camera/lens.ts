/**
 * Lens distortion on the plane z = 1. Each function writes six numbers: the distorted x and y, then
 * their derivatives xx, xy, yx, yy. Callers sit in inner loops, so nothing here allocates.
 */

export type Lens = 'opencv' | 'fisheye';

/** OpenCV's k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4: Brown-Conrady, rational and thin prism. */
function distortOpencv(k: readonly number[], x: number, y: number, out: Float64Array): void {
  const count = k.length;
  const p1 = count > 2 ? k[2] : 0;
  const p2 = count > 3 ? k[3] : 0;
  const k2 = count > 1 ? k[1] : 0;
  const k3 = count > 4 ? k[4] : 0;
  const r2 = x * x + y * y;
  let radial = 1 + r2 * (k[0] + r2 * (k2 + r2 * k3));
  let slope = k[0] + r2 * (2 * k2 + 3 * r2 * k3);
  if (count >= 8) {
    const divisor = 1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7]));
    radial /= divisor;
    slope = (slope - radial * (k[5] + r2 * (2 * k[6] + 3 * r2 * k[7]))) / divisor;
  }
  out[0] = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x);
  out[1] = y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y);
  out[2] = radial + 2 * x * x * slope + 2 * p1 * y + 6 * p2 * x;
  out[3] = out[4] = 2 * (x * y * slope + p1 * x + p2 * y);
  out[5] = radial + 2 * y * y * slope + 2 * p2 * x + 6 * p1 * y;
  if (count < 12) return;
  for (let axis = 0; axis < 2; axis++) {
    const first = k[8 + 2 * axis];
    const second = k[9 + 2 * axis];
    out[axis] += r2 * (first + r2 * second);
    out[2 + 2 * axis] += 2 * x * (first + 2 * r2 * second);
    out[3 + 2 * axis] += 2 * y * (first + 2 * r2 * second);
  }
}

/** Kannala-Brandt's k1 to k4, on the angle from the axis. Twelve values are FISHEYE624's, which begin with six such. */
function distortFisheye(k: readonly number[], x: number, y: number, out: Float64Array): void {
  const r = Math.max(Math.sqrt(x * x + y * y), 1e-8);
  const angle = Math.atan(r);
  const a2 = angle * angle;
  let series = 0;
  let seriesGrowth = 0;
  for (let i = k.length > 4 ? 5 : 3; i >= 0; i--) {
    series = a2 * (k[i] + series);
    seriesGrowth = a2 * ((2 * i + 3) * k[i] + seriesGrowth);
  }
  const radial = (angle * (1 + series)) / r;
  const slope = ((1 + seriesGrowth) / (1 + r * r) - radial) / (r * r);
  out[0] = x * radial;
  out[1] = y * radial;
  out[2] = radial + x * x * slope;
  out[3] = out[4] = x * y * slope;
  out[5] = radial + y * y * slope;
  if (k.length > 4) decentre(k, out);
}

const decentring = Array.from({ length: 12 }, () => 0);

/** FISHEYE624 then applies OpenCV's tangential and thin-prism terms, with p1 and p2 swapped, to the point in `out`. */
function decentre(k: readonly number[], out: Float64Array): void {
  decentring[2] = k[7];
  decentring[3] = k[6];
  for (let i = 8; i < 12; i++) decentring[i] = k[i];
  const xx = out[2];
  const xy = out[3];
  const yy = out[5];
  distortOpencv(decentring, out[0], out[1], out);
  for (let row = 2; row < 6; row += 2) {
    const byX = out[row];
    out[row] = byX * xx + out[row + 1] * xy;
    out[row + 1] = byX * xy + out[row + 1] * yy;
  }
}

export function distort(lens: Lens, k: readonly number[], x: number, y: number, out: Float64Array): void {
  if (k.length === 0) {
    out[0] = x;
    out[1] = y;
    out[2] = out[5] = 1;
    out[3] = out[4] = 0;
  } else if (lens === 'fisheye') distortFisheye(k, x, y, out);
  else distortOpencv(k, x, y, out);
}

const probe = new Float64Array(6);

/** The inverse of `distort`, by Newton's method; writes x and y. Past the lens's fold it gives the closest point. */
export function undistort(lens: Lens, k: readonly number[], seenX: number, seenY: number, out: Float64Array): void {
  let x = seenX;
  let y = seenY;
  let stepX = 0;
  let stepY = 0;
  let closest = Infinity;
  out[0] = x;
  out[1] = y;
  for (let i = 0; i < 60 && closest > 1e-26 && k.length > 0; i++) {
    distort(lens, k, x, y, probe);
    const missX = seenX - probe[0];
    const missY = seenY - probe[1];
    const miss = missX * missX + missY * missY;
    const area = probe[2] * probe[5] - probe[3] * probe[4];
    if (miss < closest && area > 0) {
      closest = miss;
      out[0] = x;
      out[1] = y;
      stepX = (probe[5] * missX - probe[3] * missY) / area;
      stepY = (probe[2] * missY - probe[4] * missX) / area;
    } else if (closest === Infinity) {
      out[0] *= 0.8;
      out[1] *= 0.8;
    } else {
      stepX /= 2;
      stepY /= 2;
    }
    x = out[0] + stepX;
    y = out[1] + stepY;
  }
}
