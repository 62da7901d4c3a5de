/** The review grid with 50 labels and with 10,000, while the check runs behind it. */
import { launchWindow } from '../e2e/support/launch';
import { ensureDisplay, windowObstacle } from '../e2e/support/machine';
import { timeEvents } from './in-page';
import { LABELS_IN_FRAME, repeatedScene } from './repeated-scene';

async function untilDrawn({ page }, position, act) {
  const from = performance.now();
  await act();
  const tile = `#tile-${position} [data-drawn=true]`;
  await page.waitForFunction((wanted) => !!document.querySelector(wanted), tile, { polling: 10 });
  return performance.now() - from;
}

async function measure(labels) {
  const window = await (await launchWindow(repeatedScene(labels / LABELS_IN_FRAME))).ready();
  try {
    const opening = await untilDrawn(window, 0, () => window.press('Shift+R'));
    const jumping = await untilDrawn(window, labels - 1, () => window.press('End'));
    await window.press('Home');
    const { own: accepting } = await timeEvents(window, 'keydown', async (nextFrame) => {
      for (let i = 0; i < 15; i++) await window.press('Enter').then(nextFrame);
    });
    return { opening, jumping, accepting };
  } finally {
    await window.close();
  }
}

export default async (report) => {
  const obstacle = windowObstacle();
  if (obstacle) return report({ measure: 'Review', ours: `skipped: ${obstacle}` });
  const stop = await ensureDisplay();
  try {
    const [few, many] = [await measure(50), await measure(10_000)];
    const row = (measure, key, atMost) =>
      report({
        measure: `Review of 10,000 labels: ${measure}`,
        ours: many[key],
        unit: 'ms',
        baseline: few[key],
        against: '50 labels',
        atMost,
      });
    row('opening, to the first crop', 'opening');
    row('a jump to the end, to its crop', 'jumping');
    row('handling Accept', 'accepting', 16.7);
  } finally {
    stop();
  }
};
