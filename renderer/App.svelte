<script lang="ts">
  import { onKeyDown, onKeyUp, releaseKeys } from './actions/keys';
  import { connectNativeMenu } from './actions/native-menu';
  import DropZone from './shell/DropZone.svelte';
  import Notices from './shell/Notices.svelte';
  import SaveProblem from './shell/SaveProblem.svelte';
  import StartScreen from './shell/StartScreen.svelte';
  import TopBar from './shell/TopBar.svelte';
  import Workspace from './shell/Workspace.svelte';
  import { dialogs } from './state/dialogs.svelte';
  import { editor } from './state/editor.svelte';
  import { report } from './state/notices.svelte';
  import { saves } from './state/saves.svelte';
  import { session } from './state/session.svelte';

  connectNativeMenu();
</script>

<svelte:head><title>{editor.dataset ? `${editor.dataset.name} – PosePin` : 'PosePin'}</title></svelte:head>

<svelte:window
  onkeydown={onKeyDown}
  onkeyup={onKeyUp}
  onblur={releaseKeys}
  onbeforeunload={(event) => saves.pending && event.preventDefault()}
  onunhandledrejection={(event) => report(event.reason)}
/>

<div class="app">
  <TopBar />
  <SaveProblem />
  {#if editor.dataset}
    {#key editor.dataset.root}<Workspace />{/key}
  {:else if session.started}
    <StartScreen />
  {/if}
</div>

<DropZone />
{#each dialogs.current ? [dialogs.current] : [] as dialog (dialog)}
  <dialog.component {...dialog.props} />
{:else}
  <Notices />
{/each}

<style>
  .app {
    display: flex;
    flex-direction: column;
    height: 100vh;
  }
</style>
