// This script measures how long the page keeps a user waiting in a tournament of 5,000 games.
// It needs a server:
// SERVICE_URL=http://localhost:8080 node tests/browser/arena.bench.js

import { fillArenaForm, pageTest, press, shows } from "./harness.js";

pageTest("5,000 games of Reversi", { address: "/#arena" }, async (page) => {
  const watchTasks = () => {
    window.longestTask = 0;
    const note = ({ duration }) => (window.longestTask = Math.max(window.longestTask, duration));
    new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "longtask" });
  };
  await page.evaluate(watchTasks);
  await page.addInitScript(watchTasks);
  const secondsOf = async (work) => {
    const began = performance.now();
    await work();
    return ((performance.now() - began) / 1000).toFixed(1);
  };

  await fillArenaForm(page, 500, ...["a", "b", "c", "d", "e"].map((name) => `${name}=elo:0`));
  await press(page, "Start");
  const playing = await secondsOf(() => shows(page, "#arena-status", "Finished"));
  console.log(
    `Played in ${playing} s; the longest task took ${await page.evaluate(() => window.longestTask)} ms`,
  );

  const listing = await secondsOf(() => page.reload().then(() => shows(page, "#arena-count", "5000 of")));
  const ranking = await secondsOf(() => page.locator(".standings").waitFor());
  console.log(`A reload has the games in ${listing} s, and the standings ${ranking} s later`);
  console.log(`Its longest task took ${await page.evaluate(() => window.longestTask)} ms`);
});
