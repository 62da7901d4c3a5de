import type { Pose } from '../geometry/pose';

/** How the frame of a mesh's new revision lies to the old one's. */
export type FrameShift =
  | { readonly kind: 'same' }
  | { readonly kind: 'moved'; readonly newToOld: Pose; readonly mm: number; readonly degrees: number }
  | { readonly kind: 'unlike'; readonly sizeRatio: number };

export function shiftText(shift: FrameShift): string {
  if (shift.kind === 'same') return 'The new mesh lies where the old one did, so the labels stay right.';
  if (shift.kind === 'moved') {
    return `The new mesh's frame has moved: the part lies ${shift.mm.toFixed(1)} mm and ${shift.degrees.toFixed(1)}° from where it did.`;
  }
  return Math.abs(Math.log(shift.sizeRatio)) > Math.log(2)
    ? `The new mesh is ${Number(shift.sizeRatio.toPrecision(3))} times the size of the old one. Check its unit.`
    : 'The new mesh is too unlike the old one to tell whether its frame has moved.';
}
