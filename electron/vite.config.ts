import { resolve } from 'node:path';
import { defineConfig } from 'vite';
import manifest from '../package.json' with { type: 'json' };

const source = (path: string): string => resolve(import.meta.dirname, path);

/** All chunks lie in one folder, so that each finds the workers and the project's root at the same relative path. */
export default defineConfig({
  root: source('..'),
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true, external: ['electron', ...Object.keys(manifest.dependencies)] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    rolldownOptions: {
      input: {
        cli: source('cli/cli.ts'),
        'task-worker': source('jobs/task-worker.ts'),
      },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
