import type { Camera } from '../../camera/camera';
import type { Mat3 } from '../../geometry/matrix';
import type { Pose } from '../../geometry/pose';
import type { ImageSize } from '../../image/image';

export interface CalibratedCamera {
  /** The file's own name for it, such as `cam1`. */
  readonly name?: string;
  readonly size?: ImageSize;
  /** For images as the sensor gives them. */
  readonly raw: Camera;
  /** For undistorted, rectified images. Absent where the file has no such matrix or it changes nothing. */
  readonly rectified?: Camera;
  readonly rawToRectified?: Mat3;
  /** Millimetres for each step of a depth image. */
  readonly depthScale?: number;
  /** From the raw frame of the rig's first camera to this one's. */
  readonly rigToCamera?: Pose;
  readonly warnings?: readonly string[];
}

export interface Calibration {
  /** Such as `ROS camera_info`. */
  readonly kind: string;
  /** At least one, in the file's order. */
  readonly cameras: readonly CalibratedCamera[];
}
