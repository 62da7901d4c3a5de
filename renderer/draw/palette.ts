import type { Label } from '#shared/labels/label';

/** After Okabe and Ito's colours for colour-blind readers, lightened to stand out on photos. */
const PART_COLOURS = ['#f5ea4e', '#4cc9ff', '#2fe0a8', '#ffab2e', '#f08fc8', '#b3a6ff', '#ff7a45', '#e8edf5'];

export const partColour = (objId: number): string => PART_COLOURS[objId % PART_COLOURS.length];

/** What is not a label yet is white, whatever its part. */
export const labelColour = (label: Label): string => (label.standing === 'label' ? partColour(label.objId) : '#ffffff');

/** Red, green and blue from 0 to 1. */
export const channelsOf = (hex: string): number[] => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
