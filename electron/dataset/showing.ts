import { refsOf, type Frame } from '#shared/labels/frame';
import { decodeText } from '#shared/text';
import { ifPresent } from '../files/errors';
import { readCapped } from '../files/read';
import { ScenePlace } from './place';
import { listSteps } from './steps';
import { TABLE_LIMIT } from './tables';
import type { Dataset, SceneStore } from './types';

export interface SceneFrames {
  readonly store: SceneStore;
  readonly frames: readonly Frame[];
}

export const framesOf = (store: SceneStore): SceneFrames => ({
  store,
  frames: store.imIds.map((imId) => store.frame(imId)),
});

/** A look at the text, which is far quicker than opening each of a dataset's scenes. It errs towards yes. */
async function mayShow(place: ScenePlace, objIds: readonly number[]): Promise<boolean> {
  if ((await listSteps(place, 'journal')).length > 0) return true;
  const mention = new RegExp(`"obj_id"\\s*:\\s*"?0*(${objIds.join('|')})\\b`);
  for (const table of ['gt', 'state'] as const) {
    const bytes = await ifPresent(readCapped(place.table(table), TABLE_LIMIT));
    if (bytes && mention.test(decodeText(bytes))) return true;
  }
  return false;
}

/** Every scene and camera of the dataset that has a label of one of these objects. */
export async function scenesShowing(dataset: Dataset, objIds: readonly number[]): Promise<SceneFrames[]> {
  const { root, scenes } = dataset.summary;
  const found: SceneFrames[] = [];
  for (const ref of refsOf(scenes)) {
    if (!(await mayShow(new ScenePlace(root, ref), objIds))) continue;
    const scene = framesOf(await dataset.scene(ref));
    if (scene.frames.some(({ labels }) => labels.some(({ objId }) => objIds.includes(objId)))) found.push(scene);
  }
  return found;
}
