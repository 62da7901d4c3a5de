<!-- A select that starts with nothing chosen, for what must be stated and not guessed. -->
<script lang="ts" generics="Value extends string">
  import Field from '../../ui/Field.svelte';

  interface Props {
    label: string;
    value: Value | undefined;
    options: readonly Value[];
    textOf?(value: Value): string;
    /** What choosing nothing means. */
    unset?: string;
  }

  let { label, value = $bindable(), options, textOf = String, unset = 'Choose…' }: Props = $props();
</script>

<Field {label}>
  <select class={{ muted: !value }} bind:value={() => value ?? '', (chosen) => (value = chosen || undefined)}>
    <option value="">{unset}</option>
    {#each options as option (option)}<option value={option}>{textOf(option)}</option>{/each}
  </select>
</Field>
