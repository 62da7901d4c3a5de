import { toEightBit, type RawImage } from './raw';
import { turned } from './turn';
import { encodePng } from './write';

const SIDE = 200;
const TAPS = 3;

/** A small upright picture, as a data URL. */
export function thumbnailUrl(image: RawImage, orientation: number): string {
  const { channels, data } = toEightBit(image);
  const shrink = Math.max(1, image.width / SIDE, image.height / SIDE);
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.floor(side / shrink)));
  const source = (at: number, tap: number, side: number) => Math.min(side - 1, Math.floor((at + tap / TAPS) * shrink));
  const small = new Uint8Array(width * height * channels).map((_, i) => {
    const pixel = Math.floor(i / channels);
    let sum = 0;
    for (let tap = 0; tap < TAPS * TAPS; tap++) {
      const x = source(pixel % width, tap % TAPS, image.width);
      const y = source(Math.floor(pixel / width), Math.floor(tap / TAPS), image.height);
      sum += data[(y * image.width + x) * channels + (i % channels)];
    }
    return sum / (TAPS * TAPS);
  });
  const png = encodePng(turned({ width, height, channels, data: small }, orientation));
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`;
}
