import { sceneName, type Frame, type SceneRef } from '#shared/labels/frame';
import { poseKey } from '#shared/labels/review';
import type { ListedLabel } from '#shared/service/jobs/review';

/** A tile of the grid. It follows its label through snaps, deletions beside it and undo. */
export interface Item {
  readonly ref: SceneRef;
  /** As it was when it was listed, or last changed here. */
  listed: ListedLabel;
  deleted?: boolean;
  /** The keys that snapping has given it since. */
  readonly laterKeys: string[];
}

/** Its position among the frame's labels; -1 once it is deleted. */
export function indexIn(frame: Frame, { listed, laterKeys }: Item): number {
  const keys = frame.labels.map(poseKey);
  const moved = keys.findIndex((key) => laterKeys.includes(key));
  return moved >= 0 ? moved : (keys.flatMap((key, index) => (key === listed.key ? index : []))[listed.twin] ?? -1);
}

export const frameKey = (ref: SceneRef, imId: number): string => `${sceneName(ref)} ${imId}`;
