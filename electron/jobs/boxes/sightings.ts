import type { Frame, SceneRef } from '#shared/labels/frame';
import type { Part } from '#shared/mesh/mesh';
import { decodeText } from '#shared/text';
import { ScenePlace } from '../../dataset/place';
import { listSteps } from '../../dataset/steps';
import { TABLE_LIMIT } from '../../dataset/tables';
import type { Dataset, PartChange, SceneStore } from '../../dataset/types';
import { ifPresent } from '../../files/errors';
import { readCapped } from '../../files/read';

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
  for (const ref of scenes.flatMap(({ scene, cams }) => cams.map((cam): SceneRef => ({ scene, cam })))) {
    if (!(await mayShow(new ScenePlace(root, ref), objIds))) continue;
    const scene = framesOf(await dataset.scene(ref));
    if (scene.frames.some(({ labels }) => labels.some(({ objId }) => objIds.includes(objId)))) found.push(scene);
  }
  return found;
}

/** An imported part of unknown scale shares its unit with its scene's depth and camera poses; a drawn box does not. */
export const sharesSceneUnit = (part: Part): boolean => !!part.scaleUnknown && !part.box?.scaleFrom;

export function hasUnknownUnit({ summary }: Dataset, frames: readonly Frame[]): boolean {
  const shown = new Set(frames.flatMap(({ labels }) => labels.map(({ objId }) => objId)));
  return summary.parts.some((part) => shown.has(part.objId) && sharesSceneUnit(part));
}

/** Every scene's step carries the parts' change, so that taking back any of them also takes back that. */
export async function commitReshape(
  title: string,
  home: SceneStore,
  scenes: readonly SceneFrames[],
  reframe: (frame: Frame) => Frame,
  parts: readonly PartChange[],
): Promise<void> {
  const planned = scenes.map(({ store, frames }) => ({
    store,
    changes: frames
      .map((before) => ({ before, after: reframe(before) }))
      .filter(({ before, after }) => before !== after),
  }));
  // The scene in the window is the one most likely to have been edited meanwhile, so it may refuse first.
  planned.sort((a, b) => Number(b.store === home) - Number(a.store === home));
  if (planned.length === 0) planned.push({ store: home, changes: [] });
  for (const { store, changes } of planned) await store.commit(title, changes, parts);
}
