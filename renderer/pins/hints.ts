import { features } from '../features/feature';
import { editor } from '../state/editor.svelte';
import { settings } from '../state/settings.svelte';
import { pinning } from './pinning.svelte';

function pinningHint(): string | undefined {
  const { label, part, frame } = editor;
  const number = (label?.pins.length ?? 0) + 1;
  if (pinning.onPhoto) return `Now click the same point on the mesh to finish pin ${number}. Esc cancels.`;
  if (pinning.onMesh?.track) return 'Now click anywhere along the same edge in the photo. Esc cancels.';
  if (pinning.onMesh) return `Now click the same point in the photo to finish pin ${number}. Esc cancels.`;
  if (pinning.wanted) return `Click where point ${number} of the mesh lies in the photo. K skips it, Esc skips all.`;
  if (!settings.hints || !part || !frame) return undefined;
  if (!label && frame.complete)
    return 'This frame is complete. Click a part to edit it, or press F for the next frame.';
  if (!label) return 'Choose a part under the mesh view, turn it to match the photo, then click one of its corners.';
  if (label.locked) return undefined;
  if (label.standing === 'proposal') return 'A model proposed this pose. It becomes a label once you accept it.';
  if (label.standing === 'draft')
    return 'Drag a corner of the outline to where it belongs, or pin another point of the mesh.';
  if (label.source === 'pins')
    return 'Press S to snap the pose to the image. For the next part, choose it under the mesh view.';
  return 'Drag a point of the outline to correct it, or press N for a new instance.';
}

/** What to do next, in one sentence. */
export const currentHint = (): string | undefined =>
  features.map(({ hint }) => hint?.()).find(Boolean) ?? pinningHint();
