import type { ColourImage, ImageSize } from '../image/image';

export interface GreyImage extends ImageSize {
  readonly data: Uint8Array;
}

export function toGrey({ width, height, data }: ColourImage): GreyImage {
  const grey = new Uint8Array(width * height);
  for (let i = 0; i < grey.length; i++)
    grey[i] = (77 * data[4 * i] + 150 * data[4 * i + 1] + 29 * data[4 * i + 2]) >> 8;
  return { width, height, data: grey };
}

/** Bilinear; NaN outside the image. */
export function greyAt({ width, height, data }: GreyImage, u: number, v: number): number {
  if (!(u >= 0 && v >= 0 && u < width - 1 && v < height - 1)) return NaN;
  const [x, y] = [u | 0, v | 0];
  const at = y * width + x;
  const top = data[at] + (u - x) * (data[at + 1] - data[at]);
  const bottom = data[at + width] + (u - x) * (data[at + width + 1] - data[at + width]);
  return top + (v - y) * (bottom - top);
}
