import { InputError } from '#shared/errors';
import type { ImageSize } from '#shared/image/image';
import { rangesOf, type ImageHeader, type ReadRange } from './raw';

/** One directory of a TIFF file or of an EXIF block, which has the same layout. */
export interface Directory {
  readonly littleEndian: boolean;
  /** A tag's numbers; none if it is absent. */
  values(tag: number): number[];
}

const [BYTE, SHORT, LONG, RATIONAL, POINTER] = [1, 3, 4, 5, 13];
const TYPE_BYTES: Partial<Record<number, number>> = { [BYTE]: 1, [SHORT]: 2, [LONG]: 4, [RATIONAL]: 8, [POINTER]: 4 };
const MAX_VALUES = 2 ** 20;

/** The first directory, unless `offset` names another. */
export function readDirectory(read: ReadRange, offset?: number): Directory {
  const littleEndian = read(0, 1)[0] === 0x49;
  const whole = (bytes: Buffer, at: number, size: number) =>
    littleEndian ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  if (whole(read(2, 2), 0, 2) !== 42) throw new InputError('BigTIFF is not supported: save it as plain TIFF or PNG');
  const start = offset ?? whole(read(4, 4), 0, 4);
  const entries = read(start + 2, 12 * whole(read(start, 2), 0, 2));

  function values(tag: number): number[] {
    for (let at = 0; at < entries.length; at += 12) {
      if (whole(entries, at, 2) !== tag) continue;
      const size = TYPE_BYTES[whole(entries, at + 2, 2)];
      const count = whole(entries, at + 4, 4);
      if (!size || count > MAX_VALUES) throw new InputError(`TIFF tag ${tag} is damaged`);
      const bytes = size * count > 4 ? read(whole(entries, at + 8, 4), size * count) : entries.subarray(at + 8);
      return Array.from({ length: count }, (_, i) =>
        size === 8 ? whole(bytes, 8 * i, 4) / whole(bytes, 8 * i + 4, 4) : whole(bytes, size * i, size),
      );
    }
    return [];
  }
  return { littleEndian, values };
}

const EXIF = {
  orientation: 274,
  directory: 0x8769,
  focalMm: 0x920a,
  focalMmOn35mmFilm: 0xa405,
  pixelWidth: 0xa002,
  pixelHeight: 0xa003,
  sensorResolution: 0xa20e,
  sensorResolutionUnit: 0xa210,
};
const FILM_DIAGONAL_MM = Math.hypot(36, 24);

function focalOf(exif: Directory, { width, height }: ImageSize): number | undefined {
  const value = (tag: number) => exif.values(tag)[0];
  const unitMm = value(EXIF.sensorResolutionUnit) === 3 ? 10 : 25.4;
  const resizedBy = Math.max(width, height) / Math.max(value(EXIF.pixelWidth), value(EXIF.pixelHeight)) || 1;
  return [
    (value(EXIF.focalMmOn35mmFilm) * Math.hypot(width, height)) / FILM_DIAGONAL_MM,
    (value(EXIF.focalMm) * value(EXIF.sensorResolution) * resizedBy) / unitMm,
  ].find((focal) => focal > 0 && focal < Infinity);
}

/** Damaged metadata does not spoil a photo, so it reads as far as it goes. */
export function readExif(
  source: ReadRange | Buffer | undefined,
  size: ImageSize,
): Pick<ImageHeader, 'orientation' | 'focalPx'> {
  let orientation = 1;
  if (!source) return { orientation };
  try {
    const read = source instanceof Uint8Array ? rangesOf(source) : source;
    const first = readDirectory(read);
    const [stored] = first.values(EXIF.orientation);
    if (Number.isInteger(stored) && stored >= 1 && stored <= 8) orientation = stored;
    const [offset] = first.values(EXIF.directory);
    return { orientation, focalPx: offset ? focalOf(readDirectory(read, offset), size) : undefined };
  } catch {
    return { orientation };
  }
}
