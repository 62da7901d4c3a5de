import type { ImageSize } from './image';

export const sameSize = (a: ImageSize, b: ImageSize): boolean => a.width === b.width && a.height === b.height;

export const pixelsText = ({ width, height }: ImageSize): string => `${width}×${height}`;

/** EXIF's orientations 5 to 8 swap width and height. */
export const swapsSides = (orientation: number): boolean => orientation > 4;

export const turnedSize = ({ width, height }: ImageSize, orientation: number): ImageSize =>
  swapsSides(orientation) ? { width: height, height: width } : { width, height };
