import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '#shared/errors';
import { defineCommand, withCam } from '../command';

export default defineCommand((command) =>
  withCam(command.description('Open the window (the default command)'))
    .argument('[path]', 'a dataset, split or scene')
    .option('--demo', 'open your copy of the demo dataset')
    .action(async (path: string | undefined, { demo, cam }: { demo?: boolean; cam?: string }) => {
      if (path && !existsSync(path)) throw new InputError(`${path}: there is no such file or folder`);
      const { hasDisplay, showWindow } = await import('../window');
      const hindrance = await showWindow(
        [path && resolve(path), demo && '--demo', cam && `--cam=${cam}`].filter((arg) => typeof arg === 'string'),
      );
      if (!hindrance) return;
      console.error(`${hindrance}, so PosePin runs in a browser instead.`);
      const { serveToBrowser } = await import('../browser');
      await serveToBrowser({ path, cam, demo: true, remembers: true, launch: hasDisplay() });
    }),
);
