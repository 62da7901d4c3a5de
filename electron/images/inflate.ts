import { inflateSync } from 'node:zlib';
import { InputError, messageOf } from '#shared/errors';
import { cutShort } from './raw';

/** Deflate cannot shrink anything by more than this. */
const BEST_RATIO = 1032;

/** At least `length` and at most `most` bytes, so that a small file cannot claim much memory. */
export function inflate(packed: Uint8Array, length: number, most = length): Buffer {
  if (length > packed.length * BEST_RATIO) throw cutShort();
  let bytes: Buffer;
  try {
    bytes = inflateSync(packed, { maxOutputLength: most, chunkSize: length + 64 });
  } catch (error) {
    throw new InputError(`the image's pixels are damaged (${messageOf(error)})`);
  }
  if (bytes.length < length) throw cutShort();
  return bytes;
}
