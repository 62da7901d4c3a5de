import type { Label } from '#shared/labels/label';
import type { Support } from '#shared/solve/snap/measure';
import { editor } from '../../state/editor.svelte';
import { hasShape, snapperFor } from './snapper';

/** Lets a run of nudges or of frames pass before the photo is read. */
const PAUSE_MS = 120;

export const GRADES = [
  { name: 'supported', least: 0.6, colour: '#2ee6a0', size: 2.5 },
  { name: 'faint', least: 0.15, colour: '#ffd23f', size: 3 },
  { name: 'no edge', least: 0, colour: '#ff4f3f', size: 4 },
];

/** How well the photo supports the selected label's outline. */
class OutlineSupport {
  shown = $state(true);
  #found = $state.raw<{ label: Label; support?: Support }>();

  readonly current: Support | undefined = $derived(
    this.shown && this.#found?.label === editor.label ? this.#found?.support : undefined,
  );

  /** Run in an effect, which it returns the clean-up for. */
  update(): (() => void) | undefined {
    const { scene, stored: frame, selected } = editor;
    const label = frame?.labels[selected ?? -1];
    if (
      !this.shown ||
      !scene ||
      !frame ||
      selected === undefined ||
      !label ||
      label.standing === 'draft' ||
      !hasShape(label.objId)
    )
      return undefined;
    let wanted = true;
    const measure = async () => {
      const { worker, images } = await snapperFor(scene.ref, frame);
      const support = wanted ? await worker.measure(frame, selected, images) : undefined;
      if (wanted) this.#found = { label, support };
    };
    // The photo view says so already if the photo cannot be read.
    const timer = setTimeout(() => measure().catch(() => {}), PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }
}

export const outlineSupport = new OutlineSupport();
