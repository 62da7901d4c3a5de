import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { blame, inFile, InputError } from '#shared/errors';
import type { ColourImage, DepthImage, ImageSize } from '#shared/image/image';
import { decodeJpeg, jpegHeader } from './jpeg';
import { decodePng, pngHeader } from './png';
import {
  checkSize,
  cutShort,
  rangesOf,
  toColour,
  toDepth,
  type ImageHeader,
  type RawImage,
  type ReadRange,
} from './raw';
import { decodeTiff, tiffHeader } from './tiff';

export const MAX_IMAGE_BYTES = 2 ** 30;
const HEADER_WINDOW = 8192;

function headerIn(read: ReadRange): ImageHeader {
  const magic = read(0, 4).toString('latin1');
  let header: ImageHeader;
  if (magic === '\x89PNG') header = pngHeader(read);
  else if (magic.startsWith('\xff\xd8')) header = jpegHeader(read);
  else if (magic.startsWith('II') || magic.startsWith('MM')) header = tiffHeader(read);
  else throw new InputError('this is not a PNG, JPEG or TIFF image');
  checkSize(header);
  return header;
}

export const imageHeader = (bytes: Uint8Array): ImageHeader => headerIn(rangesOf(bytes));

/** The stored pixels: an EXIF orientation is never applied. */
export async function decodeImage(bytes: Uint8Array): Promise<RawImage> {
  const header = imageHeader(bytes);
  return { png: decodePng, jpeg: decodeJpeg, tiff: decodeTiff }[header.format](bytes, header);
}

/** Hands a file's bytes to `use`, and names the file in any failure. */
export async function withImageFile<T>(path: string, use: (bytes: Uint8Array) => Promise<T>): Promise<T> {
  try {
    if ((await stat(path)).size > MAX_IMAGE_BYTES) throw new InputError('the file is larger than the limit of 1 GB');
    return await use(await readFile(path));
  } catch (error) {
    throw blame(path, error);
  }
}

export const readRawImage = (path: string): Promise<RawImage> => withImageFile(path, decodeImage);

export const readColourImage = async (path: string): Promise<ColourImage> => toColour(await readRawImage(path));

/** `depthScale` is the millimetres in one step of the file's values. */
export const readDepthImage = (path: string, depthScale: number): Promise<DepthImage> =>
  withImageFile(path, async (bytes) => toDepth(await decodeImage(bytes), depthScale));

/** Reads a few kilobytes, and without the thread pool, whose round trips would cost more than the reading. */
export const readImageHeader = (path: string): ImageHeader =>
  inFile(path, () => {
    const file = openSync(path, 'r');
    try {
      const { size } = fstatSync(file);
      if (size > MAX_IMAGE_BYTES) throw new InputError('the file is larger than the limit of 1 GB');
      let [start, window] = [0, Buffer.alloc(0)];
      return headerIn((offset, length) => {
        if (!(offset + length <= size)) throw cutShort();
        if (offset < start || offset + length > start + window.length) {
          [start, window] = [offset, Buffer.allocUnsafe(Math.max(length, HEADER_WINDOW))];
          readSync(file, window, 0, window.length, offset);
        }
        return window.subarray(offset - start, offset - start + length);
      });
    } finally {
      closeSync(file);
    }
  });

export async function readImageSize(path: string): Promise<ImageSize> {
  const { width, height } = readImageHeader(path);
  return { width, height };
}
