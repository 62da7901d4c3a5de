<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    icon: LucideIcon;
    title: string;
    text: string;
    alert?: boolean;
    children?: Snippet;
  }

  const { icon: Icon, title, text, alert = false, children }: Props = $props();
</script>

<div role={alert ? 'alert' : undefined}>
  <Icon size={28} strokeWidth={1.5} class="muted" />
  <strong>{title}</strong>
  <p class="muted">{text}</p>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 100%;
    padding: 24px 16px;
    text-align: center;
  }
  strong {
    font-weight: 600;
  }
  p {
    max-width: 440px;
    overflow-wrap: anywhere;
  }
</style>
