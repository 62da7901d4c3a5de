import { test as base, expect } from '@playwright/test';
import { removeScratch } from '../../support/data';
import { launchBrowser, launchWindow } from './launch';

/** Windows close when the test ends, and an uncaught error in a page fails it. */
const opener =
  (launch, obstacle) =>
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async ({}, use, info) => {
    info.skip(!!process.env[obstacle], process.env[obstacle]);
    const windows = [];
    await use(async (...args) => {
      windows.push(await launch(...args));
      return windows.at(-1);
    });
    for (const window of windows) {
      if (info.status !== info.expectedStatus)
        await window.page.screenshot({ path: info.outputPath('last.png') }).catch(() => {});
      await window.close();
    }
    removeScratch();
    expect(windows.flatMap(({ errors }) => errors)).toEqual([]);
  };

export const test = base.extend({
  openWindow: opener(launchWindow, 'POSEPIN_NO_WINDOW'),
  openBrowser: opener(launchBrowser, 'POSEPIN_NO_BROWSER'),
});

export { expect };
