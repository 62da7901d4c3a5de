import { InputError } from '#shared/errors';
import { inflate } from './inflate';
import { cutShort } from './raw';

/** Fills `out` from one strip or tile. */
type Expand = (packed: Uint8Array, out: Uint8Array) => void;

const [CLEAR, END, FIRST_FREE, TABLE_SIZE] = [256, 257, 258, 4096];

/** Every entry of the table is a run of bytes that is already in `out`, so only its place is kept. */
function expandLzw(packed: Uint8Array, out: Uint8Array): void {
  const starts = new Int32Array(TABLE_SIZE + 1);
  let [next, width, held, heldBits, from, to] = [FIRST_FREE, 9, 0, 0, 0, 0];
  while (to < out.length) {
    for (; heldBits < width; heldBits += 8) {
      if (from === packed.length) throw cutShort();
      held = (held << 8) | packed[from++];
    }
    heldBits -= width;
    const code = (held >> heldBits) & ((1 << width) - 1);
    if (code === CLEAR) {
      [next, width] = [FIRST_FREE, 9];
      continue;
    }
    if (code === END || code >= next || next > TABLE_SIZE) throw new InputError("the image's pixels are damaged");
    starts[next++] = to;
    if (code < CLEAR) out[to++] = code;
    else for (let i = starts[code], last = starts[code + 1]; i <= last; i++) out[to++] = out[i];
    if (next === 1 << width && width < 12) width++;
  }
}

function expandPackBits(packed: Uint8Array, out: Uint8Array): void {
  for (let from = 0, to = 0; to < out.length;) {
    if (from >= packed.length) throw cutShort();
    const count = packed[from++];
    if (count < 128) for (let i = 0; i <= count; i++) out[to++] = packed[from++];
    else if (count > 128) out.fill(packed[from++], to, (to += 257 - count));
  }
}

function copy(packed: Uint8Array, out: Uint8Array): void {
  if (packed.length < out.length) throw cutShort();
  out.set(packed.subarray(0, out.length));
}

/** Some writers pad the last strip to a whole one, which is `most` bytes. */
export function expanderFor(compression: number, most: number): Expand {
  if (compression === 1) return copy;
  if (compression === 5) return expandLzw;
  if (compression === 32773) return expandPackBits;
  if (compression === 8 || compression === 32946) return (packed, out) => copy(inflate(packed, out.length, most), out);
  throw new InputError(`TIFF compression ${compression} is not supported: save it with none, LZW, Deflate or PackBits`);
}
