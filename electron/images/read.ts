import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { blame, InputError } from '#shared/errors';
import type { ColourImage, DepthImage, ImageSize } from '#shared/image/image';
import { fileError } from '../files/errors';
import { MEGABYTE, readCapped } from '../files/read';
import { decodeJpeg, jpegHeader, jpegIsWhole } from './jpeg';
import { decodePng, pngHeader, pngIsWhole } from './png';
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
import { decodeTiff, tiffHeader, tiffIsWhole } from './tiff';

const MAX_IMAGE_BYTES = 1024 * MEGABYTE;
const HEADER_WINDOW = 2048;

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
  const bytes = await readCapped(path, MAX_IMAGE_BYTES);
  try {
    return await use(bytes);
  } catch (error) {
    throw blame(path, error);
  }
}

export const readRawImage = (path: string): Promise<RawImage> => withImageFile(path, decodeImage);

export const readColourImage = async (path: string): Promise<ColourImage> => toColour(await readRawImage(path));

/** `depthScale` is the millimetres in one step of the file's values. */
export const readDepthImage = (path: string, depthScale: number): Promise<DepthImage> =>
  withImageFile(path, async (bytes) => toDepth(await decodeImage(bytes), depthScale));

/** Reads a few kilobytes at a time, and without the thread pool, whose round trips would cost more than the reading. */
function peek<T>(path: string, use: (read: ReadRange, size: number) => T): T {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const [opened, { size }] = [file, fstatSync(file)];
    if (size > MAX_IMAGE_BYTES) throw new InputError(`the file is larger than ${MAX_IMAGE_BYTES / MEGABYTE} MB`);
    let [start, window] = [0, Buffer.alloc(0)];
    return use((offset, length) => {
      if (!(offset + length <= size)) throw cutShort();
      if (offset < start || offset + length > start + window.length) {
        [start, window] = [offset, Buffer.allocUnsafe(Math.max(length, HEADER_WINDOW))];
        readSync(opened, window, 0, window.length, offset);
      }
      return window.subarray(offset - start, offset - start + length);
    }, size);
  } catch (error) {
    throw error instanceof InputError ? blame(path, error) : fileError(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export const readImageHeader = (path: string): ImageHeader => peek(path, headerIn);

/** The header of a file that is checked, without decoding it, to be all there: a copy or a recording may have stopped. */
export const readWholeHeader = (path: string): ImageHeader =>
  peek(path, (read, size) => {
    const header = headerIn(read);
    if (!{ png: pngIsWhole, jpeg: jpegIsWhole, tiff: tiffIsWhole }[header.format](read, size)) throw cutShort();
    return header;
  });

export async function readImageSize(path: string): Promise<ImageSize> {
  const { width, height } = readImageHeader(path);
  return { width, height };
}
