/** A model's predictions wait beside a frame's labels until a person accepts them. */
import { cornersOf } from '../geometry/bounds';
import type { Pose } from '../geometry/pose';
import { poseDistance } from '../geometry/symmetry';
import type { Part } from '../mesh/mesh';
import { newLabel, type Label } from './label';

/** The entry's key for the translation that was predicted. It outlasts snapping, so that a rerun knows the row. */
const PROPOSED_AT = 'proposed_t';

/** Shares of the diameter: a prediction this close to a label is of that instance, and to a proposal is that proposal. */
const SAME_INSTANCE = 0.1;
const SAME_PROPOSAL = 0.005;

export const newProposal = (objId: number, pose: Pose, score: number): Label => ({
  ...newLabel(objId, pose, 'imported'),
  standing: 'proposal',
  score,
  stored: { obj_id: objId, cam_R_m2c: pose.R, cam_t_m2c: pose.t, [PROPOSED_AT]: pose.t },
});

/** Whether `label` already stands for this prediction of `part`. */
export function standsFor(label: Label, pose: Pose, part: Part): boolean {
  if (label.objId !== part.objId || label.standing === 'draft') return false;
  const { bounds, diameter, symmetries } = part;
  const origin = label.stored?.[PROPOSED_AT];
  const moved = label.source !== 'imported' && Array.isArray(origin);
  if (moved && pose.t.every((value, i) => Math.abs(value - origin[i]) < SAME_PROPOSAL * diameter)) return true;
  const reach = (label.standing === 'label' ? SAME_INSTANCE : SAME_PROPOSAL) * diameter;
  return poseDistance(label.pose, pose, cornersOf(bounds), symmetries) < reach;
}

/** A draft has no pose to accept, and a faulty rotation must be mended first. */
export const canAccept = (label: Label): boolean =>
  label.standing !== 'draft' && !label.fault && label.review !== 'accepted';

/** A proposal becomes a label; its model's confidence says nothing of a label. */
export function accepted(label: Label): Label {
  const { score: _score, ...kept } = label;
  return { ...kept, standing: 'label', review: 'accepted' };
}
