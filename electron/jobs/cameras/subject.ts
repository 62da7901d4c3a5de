import type { Frame } from '#shared/labels/frame';
import type { Witness } from '#shared/placement/witness';
import type { Dataset, SceneStore } from '../../dataset/types';
import type { JobContext } from '../job';

/** The scene whose camera poses are sought. */
export interface Subject {
  readonly dataset: Dataset;
  readonly scene: SceneStore;
  readonly frames: readonly Frame[];
  /** The most often labelled first. */
  readonly witnesses: readonly Witness[];
  readonly context: JobContext;
}
