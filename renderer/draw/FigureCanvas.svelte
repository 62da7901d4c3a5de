<script lang="ts">
  import { onDestroy } from 'svelte';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { Camera } from '#shared/camera/camera';
  import { messageOf } from '#shared/errors';
  import { notify } from '../state/notices.svelte';
  import type { Figure } from './figure';
  import { cameraOnCanvas, Painter, type Extra } from './painter';
  import type { Viewport } from './viewport.svelte';

  interface Props {
    figures: readonly Figure[];
    extra?: Extra;
    camera: Camera;
    viewport: Viewport;
  }

  const { figures, extra, camera, viewport }: Props = $props();
  let canvas: HTMLCanvasElement;
  let painter: Painter | undefined;
  let restored = $state(0);

  $effect(() => {
    void restored;
    const density = devicePixelRatio.current ?? 1;
    const [width, height] = [viewport.width, viewport.height].map((size) => Math.max(1, Math.round(size * density)));
    const [shown, beside, onCanvas] = [figures, extra, cameraOnCanvas(camera, viewport, density)];
    // WebGL is slow to start, and the photo should not wait for it.
    if (!painter && shown.length === 0 && !beside) return;
    const request = requestAnimationFrame(() => {
      try {
        (painter ??= new Painter(canvas)).paint(shown, onCanvas, width, height, density, beside);
      } catch (error) {
        notify(`The meshes cannot be drawn. ${messageOf(error)}`, 'bad');
      }
    });
    return () => cancelAnimationFrame(request);
  });

  $effect(() => {
    canvas.addEventListener('webglcontextrestored', () => restored++);
  });
  onDestroy(() => painter?.dispose());
</script>

<canvas class="layer" bind:this={canvas}></canvas>
