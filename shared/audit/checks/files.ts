import { isLabelled } from '../../labels/frame';
import { groupBy } from '../../lists';
import { counted } from '../../text';
import { finding } from '../finding';
import type { Check } from '../scene';

/** Files that are missing or unusable. */
export const checkFiles: Check = (scene) => {
  const problems = scene.frames.flatMap((at) => (at.evidence?.problems ?? []).map((problem) => ({ at, problem })));
  const unscaled = scene.frames.filter(({ frame, hasDepth }) => hasDepth && !frame.depthScale);
  return [
    ...Array.from(
      groupBy(problems, ({ problem }) => problem),
      ([problem, [{ at }]]) => finding('unreadable', 'error', at, problem),
    ),
    ...scene.frames
      .filter(({ frame, hasPhoto }) => isLabelled(frame) && !hasPhoto)
      .map((at) => finding('no-image', 'error', at, 'The frame has a key in scene_gt.json, but no image.')),
    ...unscaled
      .slice(0, 1)
      .map(() =>
        finding(
          'depth-scale',
          'error',
          scene,
          `scene_camera.json gives no depth_scale for ${counted(unscaled.length, 'depth image')}.`,
        ),
      ),
  ];
};
