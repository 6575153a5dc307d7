// These tests check which files of web/ the binary serves, and with which headers.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { extname } from "node:path";
import { test } from "node:test";

const WEB = new URL("../../web/", import.meta.url);
const MEDIA_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const get = (path) => fetch(process.env.SERVICE_URL + path, { signal: AbortSignal.timeout(30_000) });

test("every file of the page is served as it is, with its type and the security headers", async () => {
  const assets = readdirSync(new URL("assets", WEB), { recursive: true }).filter((name) => extname(name));
  assert.ok(assets.includes("play/view.js"));

  for (const file of ["index.html", ...assets.map((name) => `assets/${name}`)]) {
    const response = await get(file === "index.html" ? "/" : `/${file}`);
    assert.equal(await response.text(), readFileSync(new URL(file, WEB), "utf8"), file);
    assert.equal(response.headers.get("content-type"), MEDIA_TYPES[extname(file)], file);
    assert.equal(response.headers.get("cache-control"), "no-cache", file);
    assert.equal(response.headers.get("x-content-type-options"), "nosniff", file);
    assert.match(response.headers.get("content-security-policy"), /^default-src 'none'; script-src 'self';/);
  }
});

test("nothing else is served", async () => {
  for (const path of ["/types.d.ts", "/package.json", "/assets/", "/assets/missing.js"]) {
    assert.equal((await get(path)).status, 404, path);
  }
});
