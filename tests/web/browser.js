// A real browser, and a folder to run c4lab in. $CHROMIUM is the browser, and $C4LAB the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "c4lab-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const troubles = [];

/** No test's page may log an error or a warning, or ask for anything but itself. */
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(troubles.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function c4lab(...words) {
  const binary = resolve(process.env.C4LAB ?? "build/c4lab");
  return JSON.parse(execFileSync(binary, [...words, "--json"], { cwd: folder, stdio: "pipe" }));
}

export async function openFile(file, fragment = "", options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (note) => /error|warning/.test(note.type()) && troubles.push(note.text()));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) {
      troubles.push(request.url());
    }
  });
  await page.goto(pathToFileURL(join(folder, file)).href + fragment);
  return page;
}
