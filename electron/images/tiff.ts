import { InputError } from '#shared/errors';
import { checkSize, cutShort, rangesOf, type ImageHeader, type RawImage, type ReadRange } from './raw';
import { readDirectory, readExif, type Directory } from './tags';
import { expanderFor } from './tiff-compression';

const TAG = {
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  channels: 277,
  rowsPerStrip: 278,
  stripBytes: 279,
  planar: 284,
  predictor: 317,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileBytes: 325,
  sampleFormat: 339,
};
const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB] = [0, 1, 2];
const [SIGNED, FLOAT] = [2, 3];
const [DIFFERENCES, FLOAT_DIFFERENCES] = [2, 3];
/** No compression that we read shrinks anything by more. */
const BEST_RATIO = 4096;

export function tiffHeader(read: ReadRange): ImageHeader {
  const { values } = readDirectory(read);
  const size = { width: values(TAG.width)[0], height: values(TAG.height)[0] };
  const [bits = 1] = values(TAG.bits);
  const [channels = 1] = values(TAG.channels);
  const [photometric = BLACK_IS_ZERO] = values(TAG.photometric);
  const allowedBits = values(TAG.sampleFormat)[0] === FLOAT ? [32, 64] : [8, 16, 32];
  if (!allowedBits.includes(bits) || ![1, 2, 3, 4].includes(channels) || photometric > RGB) {
    throw new InputError('this kind of TIFF is not supported: save it as grey or RGB, with 8 or 16 bits or as floats');
  }
  expanderFor(values(TAG.compression)[0] ?? 1, 0);
  return { format: 'tiff', ...size, bits, channels, ...readExif(read, size) };
}

function blocksOf({ values }: Directory) {
  const tiled = values(TAG.tileOffsets).length > 0;
  const offsets = values(tiled ? TAG.tileOffsets : TAG.stripOffsets);
  return { tiled, offsets, lengths: values(tiled ? TAG.tileBytes : TAG.stripBytes) };
}

export function tiffIsWhole(read: ReadRange, size: number): boolean {
  const { offsets, lengths } = blocksOf(readDirectory(read));
  return offsets.every((offset, i) => offset + lengths[i] <= size);
}

function undoDifferences(samples: Uint8Array | Uint16Array | Uint32Array, perRow: number, step: number): void {
  for (let start = 0; start < samples.length; start += perRow) {
    for (let i = start + step; i < start + perRow; i++) samples[i] += samples[i - step];
  }
}

/** The float predictor stores each row's most significant bytes first, then the next, and so on. */
function gatherBytePlanes(block: Uint8Array, perRow: number, size: number): void {
  for (let start = 0; start < block.length; start += perRow * size) {
    const planes = block.slice(start, start + perRow * size);
    for (let i = 0; i < perRow; i++) {
      for (let byte = 0; byte < size; byte++) block[start + i * size + byte] = planes[(size - 1 - byte) * perRow + i];
    }
  }
}

export function decodeTiff(bytes: Uint8Array, { width, height, bits, channels }: ImageHeader): RawImage {
  const read = rangesOf(bytes);
  const directory = readDirectory(read);
  const { values, littleEndian } = directory;
  const first = (tag: number, otherwise = 1) => values(tag)[0] ?? otherwise;
  const [format, predictor, size] = [first(TAG.sampleFormat), first(TAG.predictor), bits / 8];
  const { tiled, offsets, lengths } = blocksOf(directory);
  const blockWidth = tiled ? first(TAG.tileWidth) : width;
  const blockHeight = tiled ? first(TAG.tileHeight) : Math.min(height, first(TAG.rowsPerStrip, height));
  checkSize({ width: blockWidth, height: blockHeight });
  const planes = first(TAG.planar) === 2 ? channels : 1;
  const step = channels / planes;
  const perRow = blockWidth * step;
  const [across, down] = [Math.ceil(width / blockWidth), Math.ceil(height / blockHeight)];
  if (across * down * planes * perRow * blockHeight * size > bytes.length * BEST_RATIO) throw cutShort();
  const expand = expanderFor(first(TAG.compression), perRow * blockHeight * size);
  const Whole = bits === 8 ? Uint8Array : bits === 16 ? Uint16Array : Uint32Array;

  function readBlock(index: number, rows: number) {
    const block = new Uint8Array(rows * perRow * size);
    expand(read(offsets[index], lengths[index]), block);
    if (predictor === FLOAT_DIFFERENCES) {
      undoDifferences(block, perRow * size, step);
      gatherBytePlanes(block, perRow, size);
    } else if (!littleEndian && size > 1) {
      Buffer.from(block.buffer)[bits === 16 ? 'swap16' : bits === 32 ? 'swap32' : 'swap64']();
    }
    const whole = new Whole(block.buffer);
    if (predictor === DIFFERENCES) undoDifferences(whole, perRow, step);
    if (format === FLOAT) return new (bits === 32 ? Float32Array : Float64Array)(block.buffer);
    return format === SIGNED ? whole.map((value) => (value >= 2 ** (bits - 1) ? 0 : value)) : whole;
  }

  const data = new (bits === 8 ? Uint8Array : bits === 16 ? Uint16Array : Float32Array)(width * height * channels);
  for (let index = 0; index < across * down * planes; index++) {
    const [left, top] = [(index % across) * blockWidth, (Math.floor(index / across) % down) * blockHeight];
    const [columns, rows] = [Math.min(blockWidth, width - left), Math.min(blockHeight, height - top)];
    const plane = Math.floor(index / (across * down));
    const samples = readBlock(index, rows);
    for (let y = 0; y < rows; y++) {
      const start = ((top + y) * width + left) * channels + plane;
      if (planes === 1) data.set(samples.subarray(y * perRow, y * perRow + columns * step), start);
      else for (let x = 0; x < columns; x++) data[start + x * channels] = samples[y * perRow + x];
    }
  }
  if (first(TAG.photometric) === WHITE_IS_ZERO && bits <= 16) {
    for (let i = 0; i < data.length; i += channels) data[i] = 2 ** bits - 1 - data[i];
  }
  return { width, height, channels, data };
}
