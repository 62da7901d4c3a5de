<script lang="ts">
  import { toQuaternion } from '#shared/geometry/rotation';
  import type { PlacedScene } from '#shared/service/jobs/cameras';
  import { counted } from '#shared/text';
  import Callout from '../../ui/Callout.svelte';
  import { figure } from '../../ui/format';

  const { scene }: { scene: PlacedScene } = $props();
  const checks = $derived(scene.parts.filter(({ frames }) => frames > 1));
</script>

<Callout tone={scene.contradicted ? 'warn' : 'good'}>
  {scene.placed} of {counted(scene.frames, 'frame')} have a camera pose, in the {scene.world} frame.
  {#if scene.boardPx !== undefined}The board fits to {figure(scene.boardPx)} px.{/if}
  {#if scene.scale?.doubt}A unit is {scene.scale.mmPerUnit.toPrecision(5)} mm, ±{figure(100 * scene.scale.doubt)}%.{/if}
</Callout>
{#if checks.length > 0}
  <table class="number">
    <thead><tr><th>Labelled part</th><th>Frames</th><th>Residual</th><th></th></tr></thead>
    <tbody>
      {#each checks as { name, frames, rmsPx, mm, agrees }, index (index)}
        <tr>
          <td>{name}</td>
          <td>{frames}</td>
          <td>{figure(rmsPx)} px, {figure(mm)} mm</td>
          <td><span class={['chip', agrees ? 'good' : 'warn']}>{agrees ? 'agrees' : 'disagrees, or moved'}</span></td>
        </tr>
      {/each}
    </tbody>
  </table>
{:else if scene.boardPx === undefined}
  <Callout tone="warn">
    Nothing has checked them yet. Label one part in two frames and run this again: a wrong unit or direction then shows.
  </Callout>
{/if}
{#if scene.world === 'flange' || scene.world === 'marker'}
  {#each scene.parts as { name, modelToWorld: { R, t } }, index (index)}
    <p class="small number">
      <span class="muted">{name} in the {scene.world} frame:</span>
      {t.map(figure).join(', ')} mm; x y z w {toQuaternion(R)
        .map((value) => value.toFixed(4))
        .join(', ')}
    </p>
  {/each}
{/if}
<p class="muted small">Propagating a frame now carries its labels by these poses.</p>
