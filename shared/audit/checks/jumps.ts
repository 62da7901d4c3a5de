/** A part that two frames have in one place, and the frame between them has elsewhere or not at all. */
import { distance } from '../../geometry/vector';
import { groupBy } from '../../lists';
import { finding } from '../finding';
import { closestAlike, countOf, place, wouldShow, type Placed } from '../placed';
import { gapBetween, lengthOn, nameOf, type AuditedFrame, type Check, type Verdict } from '../scene';

/** As shares of the part's size: how far apart the two frames may have it, and the least jump. */
const STEADY = 0.3;
const LEAST_JUMP = 0.08;

function compare(
  at: AuditedFrame,
  here: readonly Placed[],
  before: readonly Placed[],
  after: readonly Placed[],
): Verdict[] {
  const unclaimed = new Set(here);
  const lost: { first: Placed; last: Placed }[] = [];
  for (const first of before) {
    const { part } = first.at;
    const last = closestAlike(first, after);
    const motion =
      last && distance(first.centre, last.centre) < STEADY * part.diameter
        ? gapBetween(part, first.pose, last.pose)
        : Infinity;
    const now = closestAlike(first, here);
    if (
      now &&
      gapBetween(part, first.pose, now.pose) < LEAST_JUMP * part.diameter + Math.min(motion, STEADY * part.diameter)
    )
      unclaimed.delete(now);
    else if (last && motion < STEADY * part.diameter) lost.push({ first, last });
  }
  return lost.flatMap(({ first, last }) => {
    const { part } = first.at;
    const frames = `frames ${first.at.imId} and ${last.at.imId}`;
    const strayed = closestAlike(first, [...unclaimed]);
    if (strayed) {
      unclaimed.delete(strayed);
      const gap = lengthOn(part, gapBetween(part, first.pose, strayed.pose));
      return finding(
        'jump',
        'warning',
        strayed.at,
        `${nameOf(first.at)} jumps by ${gap} from where ${frames} both have it. This label has likely slipped or flipped.`,
      );
    }
    const missing =
      countOf(at, part) < Math.min(countOf(first.at, part), countOf(last.at, part)) && wouldShow(first, at);
    return missing
      ? finding(
          'label-missing',
          'warning',
          at,
          `${nameOf(first.at)} has no label here, though ${frames} have it and it would be in view.`,
        )
      : [];
  });
}

export const checkJumps: Check = (scene) => {
  const placed = groupBy(scene.labels.map(place), ({ at }) => at.imId);
  const labelsOf = ({ imId }: AuditedFrame) => placed.get(imId) ?? [];
  const labelled = scene.frames.filter(({ evidence }) => evidence);
  return [...groupBy(labelled, ({ frame }) => !!frame.worldToCamera)].flatMap(([inWorld, frames]) =>
    frames.flatMap((at, i) => {
      // In the world a part rests, so the first and the last frame can be held against two on one side.
      const around = [
        [i - 1, i + 1],
        ...(inWorld
          ? [
              [i + 1, i + 2],
              [i - 2, i - 1],
            ]
          : []),
      ].find((pair) => pair.every((index) => frames[index]));
      if (!around) return [];
      const [before, after] = around.map((index) =>
        labelsOf(frames[index]).filter(({ at }) => !(inWorld && at.label.moving)),
      );
      return compare(at, labelsOf(at), before, after);
    }),
  );
};
