// Its presence stops svelte-check from loading the Vite configuration.
export default {};
