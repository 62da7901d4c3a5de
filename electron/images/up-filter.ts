/** PNG's Up filter, four bytes at a time: the top bit of each byte is handled apart, so that nothing carries over. */

const TOP_BITS = 0x80808080 | 0;

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** Writes the row of `samples` that starts at `from`, less the row above it, into `rows` at `to`. */
export function applyUp(samples: DataView, from: number, stride: number, rows: DataView, to: number): void {
  let i = 0;
  for (; i + 4 <= stride; i += 4) {
    const here = samples.getInt32(from + i, true);
    const above = samples.getInt32(from + i - stride, true);
    rows.setInt32(to + i, ((here | TOP_BITS) - (above & ~TOP_BITS)) ^ ((here ^ ~above) & TOP_BITS), true);
  }
  for (; i < stride; i++) rows.setUint8(to + i, samples.getUint8(from + i) - samples.getUint8(from + i - stride));
}

/** Adds the row above to the one that starts at `start`. */
export function undoUp(rows: DataView, start: number, stride: number): void {
  const end = start + stride;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const here = rows.getInt32(at, true);
    const above = rows.getInt32(at - stride, true);
    rows.setInt32(at, ((here & ~TOP_BITS) + (above & ~TOP_BITS)) ^ ((here ^ above) & TOP_BITS), true);
  }
  for (; at < end; at++) rows.setUint8(at, rows.getUint8(at) + rows.getUint8(at - stride));
}
