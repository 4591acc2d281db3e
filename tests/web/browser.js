// Chromium's headless shell, which $CHROMIUM_SHELL names. It opens a page with half the work of the
// whole browser, which browsers.test.js drives.
import assert from "node:assert/strict";
import { after, afterEach } from "node:test";

import { chromium } from "playwright-core";

import { addressOf } from "./lab.js";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_SHELL });
const troubles = [];

/** No test's page may log an error or a warning, or ask for anything but itself. */
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(troubles.splice(0), []);
});
after(() => browser.close());

export async function openFile(file, fragment = "", options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  // Other checks share the machine.
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (note) => /error|warning/.test(note.type()) && troubles.push(note.text()));
  page.on("request", (request) => {
    if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) {
      troubles.push(request.url());
    }
  });
  await page.goto(addressOf(file) + fragment);
  return page;
}
