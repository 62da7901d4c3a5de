import { projectInto } from '../../camera/camera';
import type { Pose } from '../../geometry/pose';
import { withRoom } from '../../mesh/raster-canvas';
import { colourBin } from './colours';
import type { Patch } from './patch';
import type { Sight } from './sight';
import { TUNING } from './tuning';

/** Numbers a line in `Lines.values`: the model point, the pixel where the line was laid, and its direction. */
export const LINE = 7;
const MOST_STEPS = 129;
const OVEREXPOSED = 0.985;

/** Short search lines across the model's contour, with the image edges that each one crosses. */
export interface Lines {
  readonly count: number;
  /** The share of the whole contour that one line stands for. Hidden lines are left out, and their share with them. */
  readonly share: number;
  /** The share of the lines with overexposure beside the edge, which eats into the darker side. */
  readonly glare: number;
  readonly values: Float64Array;
  readonly outer: Uint8Array;
  /** Line i has the peaks from `firstPeak[i]` up to `firstPeak[i + 1]`. */
  readonly firstPeak: Uint32Array;
  /** Two numbers a peak: its place along the line in pixels, and its odds against clutter, times a length in pixels. */
  readonly peaks: Float64Array;
}

export interface LineSearch {
  /** The patch in whose pixels the lines are given. */
  readonly base: Patch;
  /** The patch to read: `base`, or a coarser copy of it. */
  readonly patch: Patch;
  /** How far to look on each side, and in what steps. */
  readonly reachPx: number;
  readonly stepPx: number;
  readonly most: number;
  /** From `partOdds`. */
  readonly odds?: Float32Array;
  hidden(u: number, v: number, z: number): boolean;
}

const pixel = new Float64Array(8);
const light = new Float64Array(3 * MOST_STEPS);
const tone = new Float64Array(3 * MOST_STEPS);
/** How fast the tone changes along the model's edge, where it should not change at all. */
const sideways = new Float64Array(MOST_STEPS);
const contrast = new Float64Array(MOST_STEPS);
let peakRoom = new Float64Array(0);
const oddsBefore = new Float64Array(MOST_STEPS + 1);

/** Fills `light` and `tone` along a line, averaged with a neighbour on each side. What lies outside repeats the border. */
function readProfile(
  patch: Patch,
  u: number,
  v: number,
  du: number,
  dv: number,
  sideU: number,
  sideV: number,
  steps: number,
): void {
  const { light: source, width } = patch;
  const right = width - 1.001;
  const bottom = patch.height - 1.001;
  for (let step = 0; step < steps; step++) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let slope = 0;
    for (let side = -1; side <= 1; side++) {
      let x = u + step * du + side * sideU;
      let y = v + step * dv + side * sideV;
      x = x < 0 ? 0 : x > right ? right : x;
      y = y < 0 ? 0 : y > bottom ? bottom : y;
      const column = x | 0;
      const row = y | 0;
      const d = (x - column) * (y - row);
      const b = x - column - d;
      const c = y - row - d;
      const a = 1 - b - c - d;
      const at = 3 * (row * width + column);
      const below = at + 3 * width;
      const r = a * source[at] + b * source[at + 3] + c * source[below] + d * source[below + 3];
      const g = a * source[at + 1] + b * source[at + 4] + c * source[below + 1] + d * source[below + 4];
      red += r;
      green += g;
      slope += side * (r + 2 * g);
      blue += a * source[at + 2] + b * source[at + 5] + c * source[below + 2] + d * source[below + 5];
    }
    sideways[step] = slope / (2 * Math.sqrt(red + 2 * green + 1e-4));
    light[3 * step] = red;
    light[3 * step + 1] = green;
    light[3 * step + 2] = blue;
    tone[3 * step] = Math.sqrt(red * (1 / 3));
    tone[3 * step + 1] = Math.sqrt(green * (1 / 3));
    tone[3 * step + 2] = Math.sqrt(blue * (1 / 3));
  }
}

/** Cameras and JPEG keep brightness sharper than hue, so hue counts less. */
function changeAt(profile: Float64Array, step: number, hueWeight: number): number {
  const a = 3 * (step - 1);
  const b = 3 * (step + 1);
  const red = profile[b] - profile[a];
  const green = profile[b + 1] - profile[a + 1];
  const blue = profile[b + 2] - profile[a + 2];
  const grey = 0.299 * red + 0.587 * green + 0.114 * blue;
  return Math.sqrt(
    3 * grey * grey +
      hueWeight * ((red - grey) * (red - grey) + (blue - grey) * (blue - grey) + (green - grey) * (green - grey)),
  );
}

/** Where, in steps, light changes fastest near a peak of contrast. */
function placeOfPeak(step: number, steps: number): number {
  const hue = TUNING.placeHue;
  let before = changeAt(light, step - 1, hue);
  let here = changeAt(light, step, hue);
  let after = changeAt(light, step + 1, hue);
  if (after > here && after > before && step + 3 < steps) {
    before = here;
    here = after;
    after = changeAt(light, ++step + 1, hue);
  } else if (before > here && step - 3 >= 0) {
    after = here;
    here = before;
    before = changeAt(light, --step - 1, hue);
  }
  const bend = 2 * here - before - after;
  return bend > 0 ? step + Math.max(-0.6, Math.min(0.6, (after - before) / (2 * bend))) : step;
}

/** How much more the colours inside of a step look like the part than those outside. */
function regionOdds(step: number, steps: number, width: number): number {
  const inner = Math.max(0, step - width);
  const outer = Math.min(steps, step + 1 + width);
  const inside = oddsBefore[step] - oddsBefore[inner];
  const outside = oddsBefore[outer] - oddsBefore[step + 1];
  return Math.exp((TUNING.regionGain * (inside - outside)) / width);
}

export function searchLines({ contour, outer: isOuter, inside }: Sight, { R, t }: Pose, search: LineSearch): Lines {
  const { base, patch, stepPx, odds } = search;
  const { contrastFloor, clutterFloor } = TUNING;
  const wanted = Math.min(contour.count, search.most);
  const zoom = patch.camera.fx / base.camera.fx;
  const half = Math.min(Math.ceil(search.reachPx / stepPx) + 2, MOST_STEPS >> 1);
  const steps = 2 * half + 1;
  const beside = Math.min(half, Math.ceil(2 / stepPx));
  const regionWidth = Math.round(TUNING.regionSteps / Math.min(1, stepPx));
  const values = new Float64Array(LINE * wanted);
  const outer = new Uint8Array(wanted);
  const firstPeak = new Uint32Array(wanted + 1);
  const peaks = (peakRoom = withRoom(peakRoom, steps * wanted));
  let count = 0;
  let peakCount = 0;
  let glaring = 0;
  for (let i = 0; i < wanted; i++) {
    const sample = Math.floor(((i + 0.5) * contour.count) / wanted);
    const x = contour.values[6 * sample];
    const y = contour.values[6 * sample + 1];
    const z = contour.values[6 * sample + 2];
    const depth = R[6] * x + R[7] * y + R[8] * z + t[2];
    if (!(depth > 0)) continue;
    projectInto(
      base.camera,
      R[0] * x + R[1] * y + R[2] * z + t[0],
      R[3] * x + R[4] * y + R[5] * z + t[1],
      depth,
      pixel,
    );
    const u = pixel[0];
    const v = pixel[1];
    if (!(u >= 1 && v >= 1 && u <= base.width - 2 && v <= base.height - 2) || search.hidden(u, v, depth)) continue;
    const mx = contour.values[6 * sample + 3];
    const my = contour.values[6 * sample + 4];
    const mz = contour.values[6 * sample + 5];
    // The edge lies in a plane through the eye, and a normal maps by the inverse transpose of the projection.
    const cx = R[0] * mx + R[1] * my + R[2] * mz;
    const cy = R[3] * mx + R[4] * my + R[5] * mz;
    let nu = pixel[6] * cx - pixel[5] * cy;
    let nv = pixel[2] * cy - pixel[3] * cx;
    const length = Math.sqrt(nu * nu + nv * nv);
    if (!(length > 0)) continue;
    nu /= length;
    nv /= length;

    const du = nu * stepPx * zoom;
    const dv = nv * stepPx * zoom;
    readProfile(patch, (u + 0.5) * zoom - 0.5 - half * du, (v + 0.5) * zoom - 0.5 - half * dv, du, dv, -nv, nu, steps);
    if (Math.max(tone[3 * (half - beside) + 1], tone[3 * (half + beside) + 1]) > OVEREXPOSED) glaring++;
    let mean = 0;
    for (let step = 1; step < steps - 1; step++) mean += contrast[step] = changeAt(tone, step, 1);
    const usual = mean / (steps - 2) + contrastFloor;
    const regions = odds !== undefined && isOuter[sample] === 1;
    for (let step = 0; regions && step < steps; step++) {
      oddsBefore[step + 1] = oddsBefore[step] + odds[colourBin(tone[3 * step], tone[3 * step + 1], tone[3 * step + 2])];
    }

    const first = peakCount;
    let sum = 0;
    for (let step = 2; step < steps - 2; step++) {
      const here = contrast[step];
      if (here <= contrast[step - 1] || here < contrast[step + 1] || here < 0.5 * usual) continue;
      const along = sideways[step] * stepPx * zoom;
      const ratio = here / usual / (1 + (TUNING.oblique * along * along) / (here * here));
      let strength = 2 * Math.max(1, stepPx) * ratio * ratio;
      if (regions) strength *= regionOdds(step, steps, regionWidth);
      peaks[2 * peakCount] = (placeOfPeak(step, steps) - half) * stepPx;
      peaks[2 * peakCount++ + 1] = strength;
      sum += strength;
    }
    const clutter = sum / ((steps - 4) * stepPx) + clutterFloor;
    for (let peak = first; peak < peakCount; peak++) peaks[2 * peak + 1] /= clutter;

    values[LINE * count] = x;
    values[LINE * count + 1] = y;
    values[LINE * count + 2] = z;
    values[LINE * count + 3] = u;
    values[LINE * count + 4] = v;
    values[LINE * count + 5] = nu;
    values[LINE * count + 6] = nv;
    outer[count] = isOuter[sample];
    firstPeak[++count] = peakCount;
  }
  return {
    count,
    share: inside / Math.max(wanted, 1),
    glare: glaring / Math.max(count, 1),
    values,
    outer,
    firstPeak,
    peaks: peaks.slice(0, 2 * peakCount),
  };
}
