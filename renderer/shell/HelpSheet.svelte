<script lang="ts">
  import { MENUS } from '../actions/action';
  import { keyLabel } from '../actions/keys';
  import { allActions } from '../actions/registry';
  import Dialog from '../ui/Dialog.svelte';

  const MOUSE = [
    ['Make a pin', 'Click mesh, click photo'],
    ['Pin in one move', 'Drag the overlay'],
    ['Move a pin finely', 'Shift+drag'],
    ['Pick without snapping', 'Alt+click'],
    ['Turn the mesh', 'Drag'],
    ['Roll the mesh', keyLabel('Mod+drag')],
    ['Pan', 'Right drag'],
    ['Zoom', 'Wheel'],
  ];

  const groups = [
    { name: 'Mouse', rows: MOUSE.map(([title, keys]) => ({ title, keys: [keys] })) },
    ...MENUS.map((name) => ({
      name,
      rows: allActions().flatMap(({ menu, title, keys }) =>
        menu === name && keys ? { title, keys: keys.map(keyLabel) } : [],
      ),
    })),
  ].filter(({ rows }) => rows.length > 0);
</script>

<Dialog
  title="Keys and gestures"
  lead="There is no Save: every change is written at once, and can be undone."
  width={1120}
>
  <div class="sheet">
    {#each groups as { name, rows } (name)}
      <h3>{name}</h3>
      {#each rows as { title, keys }, index (index)}
        <p class="row small">
          <span class="grow">{title.replace('…', '')}</span>{#each keys as key (key)}<kbd>{key}</kbd>{/each}
        </p>
      {/each}
    {/each}
  </div>
</Dialog>

<style>
  .sheet {
    columns: 300px;
    column-gap: 32px;
  }
  h3 {
    padding: 12px 0 3px;
    break-after: avoid;
  }
  h3:first-child {
    padding-top: 0;
  }
  p {
    gap: 3px;
    padding: 2px 0;
    break-inside: avoid;
  }
</style>
