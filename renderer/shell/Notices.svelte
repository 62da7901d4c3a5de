<script lang="ts">
  import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from '@lucide/svelte';
  import { background } from '../state/jobs.svelte';
  import { notices, type Notice } from '../state/notices.svelte';
  import JobProgress from '../ui/JobProgress.svelte';

  const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

  function press(notice: Notice) {
    notices.dismiss(notice);
    return notice.button?.run();
  }
</script>

<div class="notices" aria-live="polite" data-testid="notices">
  {#each background.runs as run (run)}
    <div class="notice floating row">
      <JobProgress {run} />
      <button onclick={() => run.cancel()}>Cancel</button>
    </div>
  {/each}
  {#each notices.shown as notice (notice)}
    {const Icon = $derived(ICONS[notice.tone])}
    <div class="notice floating row" role={notice.tone === 'bad' ? 'alert' : undefined}>
      <Icon size={16} class={notice.tone === 'info' ? 'muted' : notice.tone} />
      <p class="grow">{notice.text}</p>
      {#if notice.button}<button onclick={() => press(notice)}>{notice.button.title}</button>{/if}
      <button class="icon" aria-label="Dismiss" onclick={() => notices.dismiss(notice)}><X size={14} /></button>
    </div>
  {/each}
</div>

<style>
  .notices {
    position: fixed;
    right: 304px;
    bottom: 10px;
    z-index: 20;
    display: flex;
    flex-direction: column;
    gap: 6px;
    width: 440px;
    pointer-events: none;
  }
  .notice {
    padding: 6px 6px 6px 12px;
    border-color: var(--line-strong);
    overflow-wrap: anywhere;
    pointer-events: auto;
  }
  .notice > :global(svg) {
    flex: none;
  }
</style>
