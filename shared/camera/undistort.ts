import type { Vec2 } from '../geometry/vector';
import type { ImageSize } from '../image/image';
import { isDistorted, pinhole, project, unproject, type Camera } from './camera';
import { foldRadius, projectUnfolded } from './unfolded';

const BORDER_STEPS = 64;
/** A fisheye's whole view would leave the middle of the picture only a few pixels. */
const WIDEST_ZOOM = 0.5;

/** Whether readers that know only fx, fy, cx and cy are right about this camera. */
export const isPlainPinhole = (camera: Camera): boolean => !isDistorted(camera) && camera.skew === 0;

/** The pinhole, with the same principal point, that sees most of the photo with no empty pixel. */
export function undistortedCamera(camera: Camera, { width, height }: ImageSize): Camera {
  if (isPlainPinhole(camera)) return camera;
  const fold = foldRadius(camera);
  const border = Array.from({ length: BORDER_STEPS + 1 }, (_, i) => i / BORDER_STEPS).flatMap((share): Vec2[] => [
    [share * (width - 1), 0],
    [share * (width - 1), height - 1],
    [0, share * (height - 1)],
    [width - 1, share * (height - 1)],
  ]);
  const zoomed = (zoom: number) => pinhole(zoom * camera.fx, zoom * camera.fy, camera.cx, camera.cy);
  const isFull = (plain: Camera) =>
    border.every((pixel) => {
      const ray = unproject(plain, pixel);
      const [u, v] = project(camera, ray);
      return Math.hypot(ray[0], ray[1]) <= fold && u >= -0.5 && v >= -0.5 && u <= width - 0.5 && v <= height - 0.5;
    });
  let [wide, narrow] = [WIDEST_ZOOM, 1 / WIDEST_ZOOM];
  for (let i = 0; i < 16; i++) {
    const middle = (wide + narrow) / 2;
    if (isFull(zoomed(middle))) narrow = middle;
    else wide = middle;
  }
  return zoomed(narrow);
}

/** Where a pixel of one camera shows in another at the same place. */
export const carryPixel = (from: Camera, to: Camera, pixel: Vec2): Vec2 => project(to, unproject(from, pixel));

/** For each pixel of the pinhole `plain`, the u and v in `camera`'s photo that it shows. */
export function undistortionMap(camera: Camera, plain: Camera, { width, height }: ImageSize): Float32Array {
  const map = new Float32Array(2 * width * height);
  const fold = foldRadius(camera);
  const pixel = new Float64Array(2);
  for (let v = 0, at = 0; v < height; v++) {
    for (let u = 0; u < width; u++) {
      projectUnfolded(camera, fold, (u - plain.cx) / plain.fx, (v - plain.cy) / plain.fy, pixel);
      map[at++] = Math.min(Math.max(pixel[0], 0), width - 1);
      map[at++] = Math.min(Math.max(pixel[1], 0), height - 1);
    }
  }
  return map;
}
