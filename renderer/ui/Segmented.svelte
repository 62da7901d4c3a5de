<script lang="ts" generics="Value">
  interface Props {
    label: string;
    value: Value;
    /** Each a value and its text. */
    options: readonly (readonly [Value, string])[];
  }

  let { label, value = $bindable(), options }: Props = $props();
</script>

<div role="group" aria-label={label} title={label}>
  {#each options as [option, text] (option)}
    <button type="button" class="quiet" aria-pressed={option === value} onclick={() => (value = option)}>{text}</button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    width: fit-content;
    padding: 1px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--raised);
  }
  button {
    min-height: 24px;
    padding: 0 9px;
    border-radius: 5px;
    font-size: 12px;
  }
  button[aria-pressed='false'] {
    color: var(--muted);
  }
</style>
