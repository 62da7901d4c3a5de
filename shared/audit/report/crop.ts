import { resized, type Camera } from '../../camera/camera';
import type { Pose } from '../../geometry/pose';
import type { ColourImage } from '../../image/image';
import { wholeImage } from '../../image/window';
import { facePlanes } from '../../mesh/edges';
import type { Mesh } from '../../mesh/mesh';
import { Rasteriser } from '../../mesh/raster';

const SIDE = 256;
const LINE = [0, 255, 150];
const CREASE_COSINE = 0.7;

const rasteriser = new Rasteriser();

/** A square of the photo around the label, or all of the photo if the label is out of view, with its edges drawn in. */
export function cropWithOverlay(image: ColourImage, camera: Camera, mesh: Mesh, pose: Pose): ColourImage {
  const drawn = rasteriser.draw(mesh, pose, camera, wholeImage(image));
  const { x, y, width, height } = drawn.width > 0 ? drawn : wholeImage(image);
  const span = Math.max(48, (drawn.width > 0 ? 1.35 : 1) * Math.max(width, height));
  const [left, top, zoom] = [x + (width - span) / 2, y + (height - span) / 2, SIDE / span];
  const data = new Uint8Array(4 * SIDE * SIDE).fill(24);
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const [u, v] = [Math.floor(left + (column + 0.5) / zoom), Math.floor(top + (row + 0.5) / zoom)];
      if (u < 0 || v < 0 || u >= image.width || v >= image.height) continue;
      for (let channel = 0; channel < 3; channel++)
        data[4 * (row * SIDE + column) + channel] = image.data[4 * (v * image.width + u) + channel];
    }
  }

  const square = { width: SIDE, height: SIDE };
  const zoomed = resized({ ...camera, cx: camera.cx - left, cy: camera.cy - top }, zoom);
  const raster = rasteriser.draw(mesh, pose, zoomed, wholeImage(square), { triangles: true, margin: 1 });
  const { z, triangles } = raster;
  const planes = facePlanes(mesh);
  const differs = (here: number, there: number) => {
    const [a, b] = [4 * triangles[here], 4 * triangles[there]];
    if (a === b || a < 0 || b < 0) return a !== b;
    const cosine = planes[a] * planes[b] + planes[a + 1] * planes[b + 1] + planes[a + 2] * planes[b + 2];
    return cosine < CREASE_COSINE || Math.abs(z[here] - z[there]) > (10 * z[here]) / zoomed.fx;
  };
  for (let row = 0; row < raster.height - 1; row++) {
    for (let column = 0, at = row * raster.width; column < raster.width - 1; column++, at++) {
      if (differs(at, at + 1) || differs(at, at + raster.width))
        data.set(LINE, 4 * ((raster.y + row) * SIDE + raster.x + column));
    }
  }
  return { ...square, data };
}
