<!-- One kind of file in the dialog: its name at the side, and what was found of it. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    icon: LucideIcon;
    children: Snippet;
  }

  const { title, icon: Icon, children }: Props = $props();
</script>

<section aria-label={title}>
  <h3 class="row"><Icon size={15} />{title}</h3>
  <div class="stack">{@render children()}</div>
</section>

<style>
  section {
    display: grid;
    grid-template-columns: 92px minmax(0, 1fr);
    align-items: baseline;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
  h3 {
    align-self: start;
    gap: 6px;
    height: 28px;
  }
  div {
    align-self: center;
    gap: 8px;
  }
  div :global(img) {
    flex: none;
    height: 56px;
    border-radius: var(--radius);
  }
  div :global(select[data-open='true']) {
    border-color: var(--warn);
    background: var(--warn-soft);
  }
</style>
