import { project, type Camera } from '../../camera/camera';
import { transform, type Pose } from '../../geometry/pose';
import { norm } from '../../geometry/vector';
import { wholeImage } from '../../image/window';
import { Rasteriser } from '../../mesh/raster';
import type { SnapModel } from '../../solve/snap/model';
import type { SnapView } from '../../solve/snap/view';
import { MISREADINGS, reread, type Reading } from '../readings';
import { measureDepth, SHAPE_SHARE } from './depth';
import { fitNearby, measureOverlay, SMALLEST_PX, SUPPORTED_FIT } from './overlay';

/** Another way to read a label's numbers, under which it makes sense. */
export interface Misreading extends Reading {
  /** The photo or the depth shows the part there. Otherwise it is only a pose in view, in place of an impossible one. */
  readonly confirmed: boolean;
  /** Measured depth over the part's, at that pose. */
  readonly depthRatio?: number;
}

const rasteriser = new Rasteriser();

/** How large the part looks, in pixels. */
export const sizeInPixels = (model: SnapModel, camera: Camera, pose: Pose): number =>
  (camera.fx * model.size) / norm(transform(pose, model.centre));

/** No photo can show the part: it is behind the camera, around it, or a speck. */
export function isImpossible(model: SnapModel, camera: Camera, pose: Pose): boolean {
  const centre = transform(pose, model.centre);
  return centre[2] < -model.size / 2 || norm(centre) < model.size / 10 || sizeInPixels(model, camera, pose) < 1;
}

function isInPlainView(model: SnapModel, { camera, image }: SnapView, pose: Pose): boolean {
  const centre = transform(pose, model.centre);
  const [u, v] = project(camera, centre);
  const sizePx = sizeInPixels(model, camera, pose);
  const inside = centre[2] > model.size && u >= 0 && v >= 0 && u < image.width && v < image.height;
  return inside && sizePx >= 2 * SMALLEST_PX && sizePx < Math.max(image.width, image.height);
}

/** `fit` is what the pose has as it stands. */
export function findMisreading(
  model: SnapModel,
  { camera, image, depth }: SnapView,
  pose: Pose,
  fit: number,
): Misreading | undefined {
  const view = { camera, image };
  const candidates = MISREADINGS.filter((reading) => isInPlainView(model, view, reread(pose, reading)));
  let best: Misreading | undefined;
  let highest = Math.max(SUPPORTED_FIT, fit + 0.2);
  for (const reading of candidates) {
    const other = reread(pose, reading);
    const overlay = measureOverlay(model, view, other);
    const measured = depth && measureDepth(rasteriser.draw(model.mesh, other, camera, wholeImage(image)), [], depth);
    // The depth's shape counts at any scale, since a mesh in the wrong unit is found here too.
    const score = Math.max(
      overlay ? fitNearby(overlay, sizeInPixels(model, camera, other)) : 0,
      (measured?.ratioShare ?? 0) - 0.3,
    );
    if (score <= highest) continue;
    highest = score;
    best = {
      ...reading,
      confirmed: true,
      ...(measured && measured.ratioShare > SHAPE_SHARE && { depthRatio: measured.ratio }),
    };
    if (score > 0.6) break;
  }
  return (
    best ??
    (candidates.length > 0 && isImpossible(model, camera, pose) ? { ...candidates[0], confirmed: false } : undefined)
  );
}
