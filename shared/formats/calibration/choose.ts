import { isDistorted, misfit, resized, withoutDistortion, type Camera } from '../../camera/camera';
import { InputError, UsageError } from '../../errors';
import { compose, type Pose } from '../../geometry/pose';
import { ORIGIN } from '../../geometry/vector';
import type { ImageSize } from '../../image/image';
import { pixelsText, sameSize } from '../../image/size';
import type { NamedCamera } from '../../service/api';
import { counted } from '../../text';
import type { CalibratedCamera, Calibration } from './types';

export interface CameraChoice {
  /** From 0. */
  readonly cameraIndex?: number;
  readonly imagesAre?: 'raw' | 'rectified';
}

export interface ChosenCamera {
  readonly camera: Camera;
  readonly size?: ImageSize;
  readonly depthScale?: number;
  /** From the raw frame of the rig's first camera to the frame of the chosen images. */
  readonly rigToCamera?: Pose;
  /** For the user to read. */
  readonly messages: readonly string[];
}

const LISTED = 8;

function pick({ cameras }: Calibration, index?: number): CalibratedCamera {
  const camera = cameras[index ?? (cameras.length === 1 ? 0 : -1)];
  if (camera) return camera;
  const options = cameras
    .slice(0, LISTED)
    .map(
      ({ name, size, raw }, i) =>
        `${i} (${[name, size && pixelsText(size), `fx ${raw.fx.toFixed(1)}`].filter(Boolean).join(', ')})`,
    );
  if (cameras.length > LISTED) options.push(`up to ${cameras.length - 1}`);
  const problem = index === undefined ? 'say which took the images' : `there is no camera ${index}; choose one`;
  throw new UsageError(
    `the file holds ${counted(cameras.length, 'camera')}, so ${problem} with --camera-index: ${options.join(', ')}`,
  );
}

/** Throws a `UsageError` that asks for each choice that the file leaves open. */
export function chooseCamera(calibration: Calibration, { cameraIndex, imagesAre }: CameraChoice): ChosenCamera {
  const {
    raw,
    rectified,
    rawToRectified,
    size,
    depthScale,
    rigToCamera,
    warnings = [],
  } = pick(calibration, cameraIndex);
  if (rectified && !imagesAre) {
    throw new UsageError(
      'the file has intrinsics for raw and for rectified images, and the wrong ones still give a plausible pose; say --images-are raw (as from image_raw) or --images-are rectified (as from image_rect)',
    );
  }
  const chosen = { camera: raw, size, depthScale, rigToCamera, messages: warnings };
  if (imagesAre !== 'rectified') return chosen;
  if (rectified) {
    const turned = rigToCamera && rawToRectified && compose({ R: rawToRectified, t: ORIGIN }, rigToCamera);
    return { ...chosen, camera: rectified, rigToCamera: turned };
  }
  if (!isDistorted(raw)) return chosen;
  const message =
    'The calibration has no matrix for rectified images, so its camera matrix is used without distortion. That is right only if undistorting kept the matrix, as cv2.undistort does by default.';
  return { ...chosen, camera: withoutDistortion(raw), messages: [message] };
}

/** The camera for images of this size: scaled if the calibration has another size of the same shape, else refused. */
export function fitCamera(
  { camera, size }: { readonly camera: Camera; readonly size?: ImageSize },
  image: ImageSize,
): { camera: Camera; message?: string } {
  if (!size || sameSize(size, image)) {
    return { camera, message: misfit(camera, image) };
  }
  const [factorX, factorY] = [image.width / size.width, image.height / size.height];
  // Resizing rounds each side of the smaller picture to whole pixels.
  const rounding = Math.max(1, factorX) * (0.5 / image.width + 0.5 / image.height);
  if (Math.abs(factorX / factorY - 1) > rounding) {
    const turned = size.width === image.height && size.height === image.width;
    throw new InputError(
      `the calibration is for ${pixelsText(size)} pixels, but the images have ${pixelsText(image)}; ${turned ? 'they are turned by a quarter against it' : 'their shapes differ, so it cannot be scaled'}`,
    );
  }
  const scaled = resized(camera, factorX, factorY);
  const message = `The calibration is for ${pixelsText(size)} pixels and was scaled to ${pixelsText(image)}. That is right for resized images, not for cropped ones.`;
  return { camera: scaled, message: [message, misfit(scaled, image)].filter(Boolean).join(' ') };
}

/** All that a file offers, raw and rectified apart, at the calibration's own size. */
export function namedCameras({ cameras }: Calibration, fileName: string): NamedCamera[] {
  return cameras.flatMap(({ name, size, raw, rectified }, index) => {
    const title = cameras.length > 1 ? `${fileName}, ${name ?? `camera ${index}`}` : fileName;
    if (!rectified) return [{ name: title, camera: raw, size }];
    return [
      { name: `${title} (raw)`, camera: raw, size },
      { name: `${title} (rectified)`, camera: rectified, size },
    ];
  });
}
