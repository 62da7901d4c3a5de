/** Cuts the square around one instance out of a photo, as a pinhole camera of its own. */
import { pinhole, type Camera } from '../../camera/camera';
import { foldRadius, projectUnfolded } from '../../camera/unfolded';
import type { Pose } from '../../geometry/pose';
import type { ColourImage, DepthImage, ImageSize } from '../../image/image';
import type { Mask } from '../../masks/mask';
import { extentOnPlane } from '../../mesh/extent';
import type { Mesh } from '../../mesh/mesh';

export const CROP_SIDE = 256;
export const CROP_SIZE: ImageSize = { width: CROP_SIDE, height: CROP_SIDE };
const AREA = CROP_SIDE * CROP_SIDE;
/** The crop's side, in those of the instance's own square. */
const SURROUNDINGS = 1.25;
const MOST_TAPS = 6;

/** Looks the same way as the photo's camera, so the pose stays. Undefined if the mesh reaches behind the camera. */
export function cropCamera(mesh: Mesh, pose: Pose): Camera | undefined {
  const extent = extentOnPlane(mesh, pose);
  if (!extent) return undefined;
  const [left, top, right, bottom] = extent;
  const focal = CROP_SIDE / (SURROUNDINGS * Math.max(right - left, bottom - top));
  const middle = (CROP_SIDE - 1) / 2;
  return pinhole(focal, focal, middle - (focal * (left + right)) / 2, middle - (focal * (top + bottom)) / 2);
}

/** Where each pixel of a crop lies in the photo. */
export class CropMap {
  private readonly places = new Float32Array(2 * AREA);
  /** The nearest pixel's number in the photo, or -1 outside it. */
  private readonly nearest = new Int32Array(AREA);
  /** Pixels of the photo across one of the crop. */
  private readonly step: number;

  constructor(
    crop: Camera,
    camera: Camera,
    private readonly size: ImageSize,
  ) {
    const [fold, pixel] = [foldRadius(camera), new Float64Array(2)];
    const { width, height } = size;
    for (let v = 0, at = 0; v < CROP_SIDE; v++) {
      for (let u = 0; u < CROP_SIDE; u++, at++) {
        projectUnfolded(camera, fold, (u - crop.cx) / crop.fx, (v - crop.cy) / crop.fy, pixel);
        const x = (this.places[2 * at] = pixel[0]) + 0.5;
        const y = (this.places[2 * at + 1] = pixel[1]) + 0.5;
        this.nearest[at] = x >= 0 && y >= 0 && x < width && y < height ? (y | 0) * width + (x | 0) : -1;
      }
    }
    this.step = camera.fx / crop.fx;
  }

  /** A plane each of red, green and blue; black outside the photo. Averages where it shrinks, so that it does not alias. */
  colours({ data }: ColourImage): Uint8Array {
    const { width, height } = this.size;
    const { places, nearest, step } = this;
    const taps = Math.min(Math.max(Math.round(step), 1), MOST_TAPS);
    const planes = new Uint8Array(3 * AREA);
    for (let at = 0; at < AREA; at++) {
      if (nearest[at] < 0) continue;
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let row = 0; row < taps; row++) {
        const y = Math.min(Math.max(places[2 * at + 1] + ((row + 0.5) / taps - 0.5) * step, 0), height - 1.001);
        const down = y - (y | 0);
        for (let column = 0; column < taps; column++) {
          const x = Math.min(Math.max(places[2 * at] + ((column + 0.5) / taps - 0.5) * step, 0), width - 1.001);
          const across = x - (x | 0);
          const upper = 4 * ((y | 0) * width + (x | 0));
          const lower = upper + 4 * width;
          const d = across * down;
          const c = down - d;
          const b = across - d;
          const a = 1 - b - c - d;
          red += a * data[upper] + b * data[upper + 4] + c * data[lower] + d * data[lower + 4];
          green += a * data[upper + 1] + b * data[upper + 5] + c * data[lower + 1] + d * data[lower + 5];
          blue += a * data[upper + 2] + b * data[upper + 6] + c * data[lower + 2] + d * data[lower + 6];
        }
      }
      const share = 1 / (taps * taps);
      planes[at] = red * share + 0.5;
      planes[AREA + at] = green * share + 0.5;
      planes[2 * AREA + at] = blue * share + 0.5;
    }
    return planes;
  }

  /** In steps of `stepMm`; 0 where there is no reading, or one too far for 16 bits. */
  depth(depth: DepthImage | undefined, stepMm: number): Uint16Array {
    const steps = new Uint16Array(AREA);
    for (let at = 0; depth && at < AREA; at++) {
      const value = this.nearest[at] < 0 ? 0 : depth.mm[this.nearest[at]] / stepMm + 0.5;
      if (value < 65536) steps[at] = value;
    }
    return steps;
  }

  /** The crop's `silhouette`, less what lies outside the photo or is hidden there. */
  visible(silhouette: Uint8Array, whole: Mask, shown: Mask): Uint8Array {
    const visible = new Uint8Array(AREA);
    for (let at = 0; at < AREA; at++) {
      if (!silhouette[at] || this.nearest[at] < 0) continue;
      const row = (this.nearest[at] / this.size.width) | 0;
      const [x, y] = [this.nearest[at] - row * this.size.width - whole.x, row - whole.y];
      const inWindow = x >= 0 && y >= 0 && x < whole.width && y < whole.height;
      const pixel = y * whole.width + x;
      visible[at] = inWindow && whole.pixels[pixel] && !shown.pixels[pixel] ? 0 : 1;
    }
    return visible;
  }
}

/** For each pixel of a crop's mask, the exact distance to the nearest one outside it, in `unit`s of the crop's side. */
export function distancesInside(mask: Uint8Array, unit: number): Uint16Array {
  const side = CROP_SIDE;
  const vertical = new Int32Array(AREA);
  for (let at = 0; at < AREA; at++) vertical[at] = mask[at] ? (at < side ? side : vertical[at - side] + 1) : 0;
  for (let at = AREA - side - 1; at >= 0; at--) vertical[at] = Math.min(vertical[at], vertical[at + side] + 1);
  const distances = new Uint16Array(AREA);
  for (let at = 0, u = 0; at < AREA; at++, u = at % side) {
    let least = vertical[at] * vertical[at];
    for (let reach = 1; reach * reach < least; reach++) {
      const before = u >= reach ? vertical[at - reach] : side;
      const after = u + reach < side ? vertical[at + reach] : side;
      const closer = before < after ? before : after;
      least = Math.min(least, reach * reach + closer * closer);
    }
    distances[at] = Math.min(Math.sqrt(least) / side, 1) / unit + 0.5;
  }
  return distances;
}
