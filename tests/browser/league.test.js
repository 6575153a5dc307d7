// This test takes a class of 40 through a term, and then opens the league's site and an entrant's private page.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import axe from "axe-core";
import { folder, pageTest, press, shows } from "./harness.js";

const checkout = new URL("../..", import.meta.url);

async function assertLooksRight(page) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), page.url());
  await page.evaluate(axe.source);
  // Axe would fetch the style sheets again, which a browser forbids for a page that is opened as a file.
  const options = { resultTypes: ["violations"], preload: false };
  const { violations } = await page.evaluate((options) => window.axe.run(options), options);
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  assert.deepEqual(serious, [], page.url());
}

pageTest(
  "a class of 40 goes from its submissions to the site and the private pages",
  { address: "about:blank", service: "null", viewport: { width: 360, height: 740 } },
  async (page) => {
    await promisify(execFile)("python3", ["-m", "scripts.checks.league", folder], { cwd: checkout });
    const open = (...path) => page.goto(pathToFileURL(join(folder, "league", ...path)).href);

    await open("site", "index.html");
    assert.equal(await page.locator(".standings tbody tr").count(), 38);
    await shows(page, "p", "on the game's own scale");
    await page.locator(".standings").getByRole("link", { name: "Student 00" }).click();
    assert.equal(await page.locator('[aria-labelledby="versions"] tbody svg').count(), 3);
    await assertLooksRight(page);

    await open("private", "hog", "index.html");
    await shows(page, ".fault", "It went over its limit on memory, which is 512 MB (json protocol).");
    assert.ok((await page.locator(".fault svg").first().locator("circle").count()) > 4);
    await assertLooksRight(page);

    await open("private", "Student 00", "index.html");
    await page.locator('[aria-labelledby="games"] a').first().click();
    await shows(page, ".beside pre", ", out of ");
    await press(page, "First");
    await shows(page, "#status", "The start");
    await assertLooksRight(page);
  },
);
