<script lang="ts">
  import { ROTATION_NAMES, ROTATIONS, type RotationName } from '#shared/formats/poses/convention';
  import { MODEL_UNITS, type ModelUnit } from '#shared/mesh/units';
  import Choice from './Choice.svelte';

  interface Props {
    labels: readonly [unit: string, rotation: string];
    unset: readonly [unit: string, rotation: string];
    unit: ModelUnit | undefined;
    rotation: RotationName | undefined;
  }

  let { labels, unset, unit = $bindable(), rotation = $bindable() }: Props = $props();
</script>

<div class="columns">
  <Choice label={labels[0]} options={MODEL_UNITS} unset={unset[0]} bind:value={unit} />
  <Choice
    label={labels[1]}
    options={ROTATION_NAMES}
    textOf={(name) => ROTATIONS[name].title}
    unset={unset[1]}
    bind:value={rotation}
  />
</div>
