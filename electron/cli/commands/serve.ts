import { defineCommand, wholeNumber, withCam } from '../command';

export default defineCommand((command) =>
  withCam(command.description('Serve the app to a browser on this machine, or through an SSH tunnel'))
    .argument('<path>', 'a dataset, split or scene')
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', wholeNumber(0, 65_535))
    .action(async (path: string, options: { port?: number; cam?: string }) => {
      const { serveToBrowser } = await import('../browser');
      await serveToBrowser({ ...options, path, remembers: false });
    }),
);
