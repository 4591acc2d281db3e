// Opens reports in a real browser. $CHROMIUM is the browser, and $C4LAB the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "c4lab-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function c4lab(...words) {
  const binary = resolve(process.env.C4LAB ?? "build/c4lab");
  return JSON.parse(execFileSync(binary, [...words, "--json"], { cwd: folder, stdio: "pipe" }));
}

function experiment(out, name) {
  const sets = [`name=${name}`, "budget.games=3600", "genetic.population=4", "compare.games=100"];
  return c4lab("experiment", "quick", "--out", out, ...sets.flatMap((set) => ["--set", set]));
}

/** The page must load with no error and no request but for itself. */
async function open(file) {
  const page = await browser.newPage({ offline: true });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  await page.goto(pathToFileURL(join(folder, file)).href);
  await page.locator(".plot .main-svg").last().waitFor({ state: "attached" });
  assert.deepEqual(troubles, []);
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
  assert.equal(await page.locator(".plot.js-plotly-plot").count(), 15);

  await page.getByRole("button", { name: "Plot against processor time" }).click();
  await page.getByText("Processor time (seconds)").first().waitFor();
  await page.getByRole("button", { name: "Plot against games played" }).click();
  assert.ok(String(await saved(page, "CSV")).includes(`"'=1+1","genetic wins",3600,${wins},,`));
  assert.match(String(await saved(page, "SVG")), /^<svg.*Wins and draws at each comparison/s);
  assert.equal((await saved(page, "PNG")).readUInt32BE(16), 4500);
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
