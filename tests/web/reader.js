// A report, as a reader meets it.
import { readFileSync } from "node:fs";

import { openFile } from "./browser.js";

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Its rows as objects, by the heading. */
export function parseCsv(text) {
  const [heading, ...rows] = String(text)
    .trim()
    .split("\r\n")
    .map((line) =>
      [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map(
        ([, words, number]) => words ?? (number ? Number(number) : undefined),
      ),
    );
  return rows.map((row) => Object.fromEntries(heading.map((key, i) => [key, row[i]])));
}

export async function read(file, options = {}) {
  const page = await openFile(file, "", options);
  const drawn = () =>
    page.waitForFunction(() => !document.querySelector(".plot:empty:not(details:not([open]) *)"));
  await drawn();
  const card = (name) =>
    page.locator("figure", { has: page.getByRole("heading", { name, exact: true }) });
  const report = {
    page,
    card,
    legend: (title) => card(title).locator(".legend button").allTextContents(),
    ticks: (title) => card(title).locator(".xtick text").allTextContents(),
    async plotAgainst(name) {
      await page.getByRole("button", { name, exact: true }).click();
      await drawn();
    },
    async save(title, format) {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        card(title).getByRole("button", { name: format }).click(),
      ]);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    },
    numbers: async (title) => parseCsv((await report.save(title, "CSV")).bytes),
    /** The saved SVG, opened in a page of its own. */
    async poster(title) {
      const { bytes } = await report.save(title, "SVG");
      const sheet = await page.context().browser().newPage();
      await sheet.goto(`data:image/svg+xml;base64,${bytes.toString("base64")}`);
      return sheet;
    },
  };
  return report;
}
