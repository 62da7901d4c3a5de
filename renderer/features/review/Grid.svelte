<!-- Only the rows in view exist, so the number of labels costs nothing. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import { Crops } from './crops';
  import { queue } from './queue.svelte';
  import Tile from './Tile.svelte';

  interface Props {
    /** The least width of a tile, in CSS pixels. */
    least: number;
    bare: boolean;
    open(): void;
  }

  const CAPTION = 40;
  const { least, bare, open }: Props = $props();
  const crops = new Crops();
  let view: HTMLElement;
  let width = $state(0);
  let height = $state(0);
  let top = $state(0);

  const columns = $derived(Math.max(1, Math.floor(width / least)));
  const pitch = $derived(Math.floor(width / columns));
  const rowHeight = $derived(pitch + CAPTION);
  const first = $derived(Math.floor(top / rowHeight) * columns);
  const tiles = $derived(
    width > 0 ? queue.shown.slice(first, first + (Math.ceil(height / rowHeight) + 1) * columns) : [],
  );
  // More than the screen shows, so that scaling down smooths the lines.
  const side = $derived(Math.round(least * Math.max(1.5, devicePixelRatio)));

  /** How far a key moves the cursor, if it does. */
  export function stepOf(key: string): number | undefined {
    const page = Math.max(1, Math.floor(height / rowHeight)) * columns;
    return {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    }[key];
  }

  export const focus = () => view.focus();

  $effect(() => {
    void queue.shown;
    const rowTop = Math.floor(queue.cursor / columns) * rowHeight;
    untrack(() => (top = view.scrollTop = Math.min(rowTop, Math.max(view.scrollTop, rowTop + rowHeight - height))));
  });
  onDestroy(() => crops.close());
</script>

<div
  class="view"
  role="listbox"
  aria-label="Labels to review"
  aria-multiselectable="true"
  aria-activedescendant={tiles[queue.cursor - first] && `tile-${queue.cursor}`}
  tabindex="0"
  style:--overlay={bare ? 0 : 1}
  bind:this={view}
  bind:clientWidth={width}
  bind:clientHeight={height}
  onscroll={() => (top = view.scrollTop)}
>
  <div role="presentation" style:height="{Math.ceil(queue.shown.length / columns) * rowHeight}px">
    {#each tiles as item, offset (item)}
      {const position = $derived(first + offset)}
      <div
        id="tile-{position}"
        class={['tile', { current: position === queue.cursor }]}
        role="option"
        tabindex="-1"
        aria-selected={(position - queue.anchor) * (position - queue.cursor) <= 0}
        aria-posinset={position + 1}
        aria-setsize={queue.shown.length}
        style:width="{pitch - 4}px"
        style:translate="{(position % columns) * pitch}px {Math.floor(position / columns) * rowHeight}px"
        onmousedown={(event) => {
          event.preventDefault();
          queue.moveTo(position, event.shiftKey);
          view.focus();
        }}
        ondblclick={open}
      >
        <Tile {item} {crops} {side} />
      </div>
    {/each}
  </div>
</div>

<style>
  .view {
    position: relative;
    flex: 1;
    min-height: 0;
    margin: 0 -12px -12px -6px;
    overflow: hidden scroll;
    outline: none;
  }
  .tile {
    position: absolute;
    top: 0;
    padding: 4px;
    border: 2px solid transparent;
    border-radius: 9px;
    cursor: default;
    user-select: none;
    contain: content;
  }
  .tile:hover {
    background: var(--hover);
  }
  .tile[aria-selected='true'] {
    background: var(--accent-soft);
  }
  .current {
    border-color: var(--line-strong);
  }
  .view:focus .current {
    border-color: var(--accent);
  }
</style>
