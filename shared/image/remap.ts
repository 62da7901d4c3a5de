import type { ImageSize } from './image';

type Samples = Uint8Array | Uint16Array | Float32Array;

/** An image of the same size whose pixels come from the places, inside the image, that `map` lists as u and v. */
export function remapSmoothly<T extends Samples>(data: T, { width, height }: ImageSize, map: Float32Array): T {
  const channels = data.length / (width * height);
  const rounding = data instanceof Float32Array ? 0 : 0.5;
  const result = data.slice() as T;
  for (let i = 0, to = 0; i < map.length; i += 2) {
    const u = map[i] | 0;
    const v = map[i + 1] | 0;
    const across = map[i] - u;
    const down = map[i + 1] - v;
    const right = u + 1 < width ? channels : 0;
    const below = v + 1 < height ? width * channels : 0;
    for (let at = (v * width + u) * channels, end = at + channels; at < end; at++) {
      const upper = data[at] + across * (data[at + right] - data[at]);
      const lower = data[at + below] + across * (data[at + below + right] - data[at + below]);
      result[to++] = upper + down * (lower - upper) + rounding;
    }
  }
  return result;
}

/** The same for depth, where a blend of two readings would be a surface that is not there. */
export function remapNearest(mm: Float32Array, { width }: ImageSize, map: Float32Array): Float32Array {
  const result = new Float32Array(mm.length);
  for (let i = 0; i < result.length; i++)
    result[i] = mm[((map[2 * i + 1] + 0.5) | 0) * width + ((map[2 * i] + 0.5) | 0)];
  return result;
}
