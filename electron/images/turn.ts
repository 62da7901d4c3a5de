import { swapsSides, turnedSize } from '#shared/image/size';
import type { RawImage } from './raw';

/** The stored pixels as a viewer shows them under this EXIF orientation. */
export function turned(image: RawImage, orientation: number): RawImage {
  if (orientation === 1) return image;
  const { channels, data } = image;
  const { width, height } = turnedSize(image, orientation);
  const stride = image.width * channels;
  const [fromRight, fromBottom] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const first = (fromRight ? stride - channels : 0) + (fromBottom ? data.length - stride : 0);
  const steps = [fromRight ? -channels : channels, fromBottom ? -stride : stride];
  const [across, down] = swapsSides(orientation) ? steps.reverse() : steps;
  const result = data.slice();
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = first + y * down; x < width; x++, from += across) {
      for (let c = 0; c < channels; c++) result[to++] = data[from + c];
    }
  }
  return { width, height, channels, data: result };
}
