<script lang="ts">
  import { editor } from '../../state/editor.svelte';
  import { hasShape } from './snapper';
  import { GRADES, outlineSupport } from './support.svelte';

  const { label } = $derived(editor);
  const found = $derived(outlineSupport.current);
</script>

{#if outlineSupport.shown && label && label.standing !== 'draft' && hasShape(label.objId)}
  <section class="section small" aria-label="Outline support">
    <div class="row" title="The dots on the outline show where the photo has an edge to match">
      <span class="grow muted clip">
        {#each GRADES as { name, colour } (name)}<span class="key" style:--dot={colour}>{name}</span>{/each}
      </span>
      {#if label.fit === undefined && found?.seen}<span class="muted number">
          fit {Math.round(100 * found.fit)}%
        </span>{/if}
    </div>
  </section>
{/if}

<style>
  .key {
    margin-right: 10px;
  }
  .key::before {
    display: inline-block;
    width: 7px;
    height: 7px;
    margin-right: 4px;
    border-radius: 50%;
    background: var(--dot);
    content: '';
  }
</style>
