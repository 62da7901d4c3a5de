import type { Part } from '#shared/mesh/mesh';

/** Three digits for large values, and never more than two decimals. */
export const figure = (value: number): string =>
  value.toFixed(Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 10 ? 1 : 2);

export const unitOf = (part: Pick<Part, 'scaleUnknown'> | undefined): string => (part?.scaleUnknown ? 'units' : 'mm');

export const sizeText = (part: Pick<Part, 'bounds' | 'scaleUnknown'>): string =>
  `${part.bounds.size.map(figure).join(' × ')} ${unitOf(part)}${part.scaleUnknown ? ', scale unknown' : ''}`;
