import type { ImageSize } from './image';

/** A rectangle of whole pixels from (x, y), which may lie outside the image. */
export interface PixelWindow extends ImageSize {
  readonly x: number;
  readonly y: number;
}

export const wholeImage = ({ width, height }: ImageSize): PixelWindow => ({ x: 0, y: 0, width, height });

export const grown = ({ x, y, width, height }: PixelWindow, byX: number, byY = byX): PixelWindow => ({
  x: x - byX,
  y: y - byY,
  width: width + 2 * byX,
  height: height + 2 * byY,
});

/** The pixels that both hold; with no width and no height if there are none. */
export function overlap(a: PixelWindow, b: PixelWindow): PixelWindow {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : { x: 0, y: 0, width: 0, height: 0 };
}

/** The pixels whose centres lie between these bounds. */
export function pixelsBetween(left: number, top: number, right: number, bottom: number): PixelWindow {
  const [x, y] = [Math.ceil(left) + 0, Math.ceil(top) + 0];
  return { x, y, width: Math.floor(right) + 1 - x, height: Math.floor(bottom) + 1 - y };
}
