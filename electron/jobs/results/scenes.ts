import { posix } from 'node:path';
import { UsageError } from '#shared/errors';
import type { SceneRef } from '#shared/labels/frame';

export const splitOf = ({ scene }: SceneRef): string => posix.dirname(scene);

/** A results file names a scene only by its number, so it can speak of one split and one camera. */
export function scenesById(refs: readonly SceneRef[], preferredSplit?: string): Map<number, SceneRef> {
  const preferred = refs.filter((ref) => splitOf(ref) === preferredSplit);
  const chosen = preferred.length > 0 ? preferred : refs;
  const splits = [...new Set(chosen.map(splitOf))];
  if (splits.length > 1) {
    throw new UsageError(
      `A results file covers one split. Give one of these folders as the dataset: ${splits.join(', ')}`,
    );
  }
  const scenes = new Map<number, SceneRef>();
  for (const ref of chosen) {
    const name = posix.basename(ref.scene);
    if (!/^\d+$/.test(name)) throw new UsageError(`${ref.scene}: a results file needs scene folders named by numbers`);
    const other = scenes.get(Number(name));
    if (other)
      throw new UsageError(`A results file covers one camera. Choose one with --cam, such as ${ref.cam || other.cam}.`);
    scenes.set(Number(name), ref);
  }
  return scenes;
}
