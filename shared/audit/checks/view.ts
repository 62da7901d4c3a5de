import { finding } from '../finding';
import { centreAt, nameOf, type AuditedLabel, type Check } from '../scene';

function unseen(at: AuditedLabel) {
  const { part, label, seen } = at;
  // Propagation keeps such labels on purpose, and marks them.
  const severity = label.unseen ? 'note' : 'warning';
  if (seen.area > 0) {
    return seen.unhidden > 0 ? undefined : finding('hidden', severity, at, `Other labels hide all of ${nameOf(at)}.`);
  }
  if (centreAt(part, label.pose)[2] < 0 && !label.unseen) {
    return finding(
      'behind-camera',
      severity,
      at,
      `${nameOf(at)} is behind the camera, and so out of view. Its pose may be inverted or in OpenGL's axes.`,
    );
  }
  return finding('out-of-view', severity, at, `${nameOf(at)} is out of view: no pixel of it is in the image.`);
}

/** Labels of which no pixel shows. */
export const checkInView: Check = ({ labels }) =>
  labels.flatMap((at) => {
    const found = unseen(at);
    return found ? { ...found, explains: at.seen.area === 0 && !at.label.unseen ? [at] : [] } : [];
  });
