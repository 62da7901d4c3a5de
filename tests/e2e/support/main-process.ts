/** For work that may be repeated: while the main process is busy, its inspector can lose a call's answer. */
export async function inMain(app, work, argument) {
  for (let tries = 1; ; tries++) {
    try {
      return await app.evaluate(work, argument);
    } catch (error) {
      if (tries === 5 || !/garbage collected/.test(error.message)) throw error;
    }
  }
}
