import { withPose, type Label } from '../../labels/label';
import type { PinSolution } from './problem';

/**
 * The label at the solved pose; as it was, if there is none. Too few pins make a draft, unless they only correct a
 * pose that stood without them: that stays a label, placed by hand.
 */
export function applySolution(label: Label, solution: PinSolution): Label {
  if (!solution.ok) return label;
  const { pose, pins, determined, uncertainty } = solution;
  const stood =
    label.standing === 'label' && label.source !== 'pins' && (label.pins.length === 0 || label.source === 'hand');
  return {
    ...withPose(label, pose, !determined && stood ? 'hand' : 'pins'),
    pins,
    standing: determined || stood ? 'label' : 'draft',
    ...(uncertainty && { uncertainty }),
  };
}
