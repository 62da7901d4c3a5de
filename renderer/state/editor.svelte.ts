import { SvelteSet } from 'svelte/reactivity';
import type { Frame } from '#shared/labels/frame';
import type { Label } from '#shared/labels/label';
import { partName, type Part } from '#shared/mesh/mesh';
import type { DatasetSummary } from '#shared/service/api';
import type { Scope } from '#shared/service/job';
import type { SceneDocument } from './scene.svelte';

/** What the window shows. `session` and `navigation` move it; `edits` changes what it holds. */
class Editor {
  dataset = $state.raw<DatasetSummary>();
  scene = $state.raw<SceneDocument>();
  imId = $state(-1);
  photo = $state.raw<ImageBitmap>();
  /** Why there is no scene or no photo to show. */
  problem = $state<string>();
  /** Shown in place of the stored frame during a gesture. */
  preview = $state.raw<Frame>();
  /** Positions in the frame's labels. */
  readonly hidden = new SvelteSet<number>();
  #selected = $state<number>();
  #partId = $state<number>();

  /** The frame without any preview. */
  readonly stored: Frame | undefined = $derived(this.scene?.frame(this.imId));
  readonly frame: Frame | undefined = $derived(this.preview ?? this.stored);
  readonly label: Label | undefined = $derived(this.frame?.labels[this.#selected ?? -1]);
  readonly selected: number | undefined = $derived(this.label && this.#selected);
  readonly #ranks = $derived(new Map(this.dataset?.parts.map((part, rank) => [part.objId, rank])));
  /** The part in the mesh view: the selected label's, or the one that the next pin makes an instance of. */
  readonly part: Part | undefined = $derived(
    this.label ? this.partOf(this.label.objId) : (this.partOf(this.#partId ?? -1) ?? this.dataset?.parts[0]),
  );

  /** The selected label without any preview. */
  get storedLabel(): Label | undefined {
    return this.stored?.labels[this.selected ?? -1];
  }

  partOf(objId: number): Part | undefined {
    return this.dataset?.parts[this.rankOf(objId) ?? -1];
  }

  /** The part's position in the dataset's list. */
  rankOf(objId: number): number | undefined {
    return this.#ranks.get(objId);
  }

  nameOf(objId: number): string {
    return partName(this.partOf(objId) ?? { objId });
  }

  select(index: number | undefined): void {
    this.#partId = this.frame?.labels[index ?? -1]?.objId ?? this.part?.objId;
    this.#selected = index;
  }

  choosePart(objId: number): void {
    this.#selected = undefined;
    this.#partId = objId;
  }

  toggleHidden(index: number): void {
    if (!this.hidden.delete(index)) this.hidden.add(index);
  }

  /** For a job on the open scene and camera. */
  get sceneScope(): Scope {
    const { scene, cam } = this.scene!.ref;
    return { path: `${this.dataset!.root}/${scene}`, ...(cam && { cam }) };
  }

  get datasetScope(): Scope {
    return { path: this.dataset!.root };
  }
}

export const editor = new Editor();
