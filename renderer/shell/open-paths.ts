import { features } from '../features/feature';
import { openDataset } from '../state/session.svelte';
import { saves } from '../state/saves.svelte';

/** Opens what the user picked or dropped: a BOP dataset, or else whatever a feature can make one of. */
export async function openPaths(paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  await saves.flush();
  let failure: unknown = new Error('These files are not a dataset, and none can be made of them.');
  if (paths.length === 1) {
    try {
      return await openDataset(paths[0]);
    } catch (error) {
      failure = error;
    }
  }
  for (const { open } of features.toSorted((a, b) => (a.openRank ?? 0) - (b.openRank ?? 0))) {
    if (await open?.(paths)) return;
  }
  throw failure;
}
