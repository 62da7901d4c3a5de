const UTF8 = new TextDecoder();

/** UTF-8 to text, without the byte order mark. */
export const decodeText = (bytes: Uint8Array): string => UTF8.decode(bytes);

/** `counted(1, 'label')` is "1 label"; `counted(1200, 'label')` is "1,200 labels". */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;

const LISTED = 3;

/** "a.png, b.png, c.png and 5 more". */
export const someOf = (names: readonly string[]): string =>
  names.slice(0, LISTED).join(', ') + (names.length > LISTED ? ` and ${names.length - LISTED} more` : '');

/** A name without its case, spaces and punctuation: `Scene ID` and `scene_id` are both `sceneid`. */
export const nameKey = (name: string): string => name.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');
