import type { ImageSize } from '#shared/image/image';
import type { Frame } from '#shared/labels/frame';
import type { View } from './intrinsics';

export interface NewFrame extends View, Pick<Frame, 'imId' | 'depthScale' | 'timeUs'> {
  readonly originalName: string;
  readonly originalDepthName?: string;
}

/** Frames that have been checked and not yet written. */
export interface FramePlan {
  readonly size: ImageSize;
  readonly frames: number;
  readonly withDepth: number;
  /** Puts the images into their folders below `sceneFolder`. */
  write(sceneFolder: string): Promise<NewFrame[]>;
}
