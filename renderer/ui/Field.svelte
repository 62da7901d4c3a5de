<!-- A caption above one input, select or textarea. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    help?: string;
    children: Snippet;
  }

  const { label, help, children }: Props = $props();
</script>

<div>
  <label><span>{label}</span>{@render children()}</label>
  {#if help}<p class="muted small">{help}</p>{/if}
</div>

<style>
  div,
  label {
    display: flex;
    flex-direction: column;
    gap: 3px;
    min-width: 0;
  }
  span {
    font-size: 12px;
    font-weight: 500;
  }
</style>
