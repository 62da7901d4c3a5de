import { groupBy } from '../../lists';
import { finding } from '../finding';
import { nameOf, percent, type Check } from '../scene';

/** Published labels of parts that touch share up to about 6%. */
const MOST_SHARED = 0.1;

export const checkIntersections: Check = ({ labels }) =>
  [...groupBy(labels, ({ imId }) => imId).values()].flatMap((ofFrame) =>
    ofFrame.flatMap((at) =>
      at.seen.intersections.flatMap(({ gtId, share }) => {
        const other = share > MOST_SHARED && ofFrame.find((candidate) => candidate.gtId === gtId);
        if (!other) return [];
        const message = `${nameOf(at)} passes through ${nameOf(other)} (label ${gtId}): they share ${percent(share)} of the smaller one's volume. One is likely too near or too far.`;
        return finding('intersection', 'warning', at, message);
      }),
    ),
  );
