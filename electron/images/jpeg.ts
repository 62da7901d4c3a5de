import { createRequire } from 'node:module';
import { InputError } from '#shared/errors';
import type { ImageSize } from '#shared/image/image';
import { cutShort, rangesOf, type ImageHeader, type RawImage, type ReadRange } from './raw';
import { readExif } from './tags';

interface FrameInfo extends ImageSize {
  readonly bitsPerSample: number;
  readonly componentCount: number;
  readonly isSigned: boolean;
}

/** libjpeg-turbo as WebAssembly. Its buffers are views of its own memory. */
interface Turbo {
  JPEGDecoder: new () => {
    getEncodedBuffer(length: number): Uint8Array;
    decode(): void;
    getDecodedBuffer(): Uint8ClampedArray;
    delete(): void;
  };
  JPEGEncoder: new () => {
    getDecodedBuffer(frame: FrameInfo): Uint8Array;
    setQuality(quality: number): void;
    setProgressive(progressive: number): void;
    setSubSampling(kind: number): void;
    encode(): void;
    getEncodedBuffer(): Uint8Array;
    delete(): void;
  };
}

let turbo: Promise<Turbo> | undefined;
const loadTurbo = (): Promise<Turbo> =>
  (turbo ??= createRequire(import.meta.url)('@cornerstonejs/codec-libjpeg-turbo-8bit/wasmjs')());

export const APP1 = 0xe1;
const START_OF_SCAN = 0xda;
const END_OF_IMAGE = Buffer.of(0xff, 0xd9);
const [FULL_COLOUR, GREY] = [0, 3];
const isFrameStart = (marker: number) => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/** The segments up to the first scan. `start` is that of the content, which has 4 bytes before it. */
export function* jpegSegments(read: ReadRange): Generator<{ marker: number; start: number; length: number }> {
  for (let at = 2, marker = 0, skipped = 0; marker !== START_OF_SCAN;) {
    const head = read(at, 4);
    if (head[0] !== 0xff || head[1] === 0xff || head[1] === 0 || head.readUInt16BE(2) < 2) {
      if (++skipped > 4096) throw new InputError('the JPEG header is damaged');
      at++;
      continue;
    }
    marker = head[1];
    const length = head.readUInt16BE(2) - 2;
    yield { marker, start: at + 4, length };
    at += length + 4;
  }
}

export function jpegHeader(read: ReadRange): ImageHeader {
  let exif: Buffer | undefined;
  for (const { marker, start, length } of jpegSegments(read)) {
    if (marker === APP1 && length > 6 && read(start, 4).toString('latin1') === 'Exif') {
      exif ??= read(start + 6, length - 6);
    }
    if (!isFrameStart(marker)) continue;
    const frame = read(start, 6);
    const [bits, channels] = [frame[0], frame[5]];
    if (bits !== 8 || (channels !== 1 && channels !== 3)) {
      throw new InputError(`a JPEG with ${channels} channels of ${bits} bits is not supported: save it as RGB or grey`);
    }
    const size = { width: frame.readUInt16BE(3), height: frame.readUInt16BE(1) };
    return { format: 'jpeg', ...size, bits, channels, ...readExif(exif, size) };
  }
  throw new InputError('the JPEG header is damaged');
}

/** Phones put further data after the picture's end. */
export function jpegIsWhole(read: ReadRange, size: number): boolean {
  if (read(size - 2, 2).equals(END_OF_IMAGE)) return true;
  return read(0, size).includes(END_OF_IMAGE, [...jpegSegments(read)].at(-1)?.start);
}

export async function decodeJpeg(bytes: Uint8Array, { width, height, channels }: ImageHeader): Promise<RawImage> {
  const decoder = new (await loadTurbo()).JPEGDecoder();
  try {
    decoder.getEncodedBuffer(bytes.length).set(bytes);
    try {
      decoder.decode();
    } catch {
      // The codec also throws after mere warnings, such as the stray bytes that webcams leave. Then it has reached the last row.
      if (!jpegIsWhole(rangesOf(bytes), bytes.length)) throw cutShort();
      const lastRow = decoder.getDecodedBuffer().subarray((height - 1) * width * channels);
      if (!lastRow.some(Boolean)) throw new InputError("the image's pixels are damaged");
    }
    return { width, height, channels, data: new Uint8Array(decoder.getDecodedBuffer()) };
  } finally {
    decoder.delete();
  }
}

/** Takes 8-bit grey or RGB. Colour keeps its full resolution, since labels are judged on edges. */
export async function compressJpeg({ width, height, channels, data }: RawImage, quality: number): Promise<Uint8Array> {
  // The codec sizes its output by the bits that it is told of, and overruns it. Noise takes 1.6 bytes a sample.
  const worstCase = 1.9 * (width + 7) * (height + 7) * channels + 1024;
  const bitsPerSample = 8 * Math.ceil(worstCase / data.length);
  if (bitsPerSample > 255) throw new InputError(`${width}×${height} pixels are too few for a JPEG`);
  const encoder = new (await loadTurbo()).JPEGEncoder();
  try {
    encoder.getDecodedBuffer({ width, height, bitsPerSample, componentCount: channels, isSigned: false }).set(data);
    encoder.setQuality(quality);
    encoder.setProgressive(0);
    encoder.setSubSampling(channels === 1 ? GREY : FULL_COLOUR);
    encoder.encode();
    return new Uint8Array(encoder.getEncodedBuffer());
  } finally {
    encoder.delete();
  }
}
