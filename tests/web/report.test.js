import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { c4lab, openFile } from "./browser.js";

function experiment(out, name) {
  const sets = [`name=${name}`, "budget.games=3600", "genetic.population=4", "compare.games=100"];
  return c4lab("experiment", "quick", "--out", out, ...sets.flatMap((set) => ["--set", set]));
}

async function open(file) {
  const page = await openFile(file);
  await page.locator(".plot .main-svg").last().waitFor({ state: "attached" });
  return page;
}

async function saved(page, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: format }).first().click(),
  ]);
  return readFileSync(await download.path());
}

const markup = "<script>alert(1)</script><b>x</b>";
const summary = experiment("a", "=1+1");
experiment("b", markup);

test("a report opens with the verdict, the results and every plot", async () => {
  const page = await open("a/report.html");
  assert.equal(await page.locator("h1").innerText(), summary.verdict_text);
  assert.equal(await page.locator("h3").first().innerText(), "Wins and draws at each comparison");
  const { wins, draws, losses } = summary.comparison;
  const cells = await page.locator("tbody tr").nth(3).locator("td").allInnerTexts();
  assert.deepEqual(cells.slice(1, 4).map(Number), [wins, draws, losses]);
  assert.equal(await page.locator(".plot.js-plotly-plot").count(), 16);

  await page.getByRole("button", { name: "Plot against processor time" }).click();
  await page.getByText("Processor time (seconds)").first().waitFor();
  await page.getByRole("button", { name: "Plot against games played" }).click();
  assert.ok(String(await saved(page, "CSV")).includes(`"'=1+1","genetic wins",3600,${wins},,`));
  assert.match(String(await saved(page, "SVG")), /^<svg.*Wins and draws at each comparison/s);
  assert.equal((await saved(page, "PNG")).readUInt32BE(16), 4500);
});

test("caveats come before the verdict, and ratings after it", async () => {
  const page = await open("a/report.html");
  const texts = await page.locator("header > *").allInnerTexts();
  assert.ok(summary.caveats.length > 0);
  assert.deepEqual(texts.slice(0, summary.caveats.length + 1), [
    ...summary.caveats.map((caveat) => `Caveat: ${caveat}`),
    summary.verdict_text,
  ]);
  const { rating, rating_text: words } = summary.arms.normal.diagnosis;
  assert.ok(
    texts.some((text) => text.includes(`rates ${Math.round(rating)}`) && text.includes(words)),
  );
  const plot = page.locator("figure", { has: page.getByRole("heading", { name: "Rating" }) });
  assert.deepEqual(await plot.locator(".legendtext").allTextContents(), ["normal", "genetic"]);
});

test("overlaid runs keep their names as text", async () => {
  const page = await open(c4lab("report", "a", "b", "--out", "both.html").report);
  assert.deepEqual(await page.locator(".about b").allInnerTexts(), ["=1+1", markup]);
  const legend = await page.locator(".plot").first().locator(".legendtext").allTextContents();
  assert.ok(legend.includes(`${markup}: draws`) && legend.includes("=1+1: draws"));
  const lines = String(await saved(page, "CSV"))
    .trim()
    .split("\r\n");
  assert.equal(lines.length, 1 + 2 * 3 * 4);
  assert.ok(lines.every((line) => !/(^|,)"?=/.test(line)));
});
