// A report's posters, numbers and print.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { read } from "./reader.js";
import { experiment, study } from "./runs.js";

const summary = experiment("run", "budget.games=12000", "compare.every=5%");
const dozen = study("study");

async function zoom(report, title) {
  const area = report.card(title).locator(".nsewdrag");
  await area.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await area.boundingBox();
  const before = String(await report.ticks(title));
  await report.page.mouse.move(x + 0.5 * width, y + 0.05 * height);
  await report.page.mouse.down();
  await report.page.mouse.move(x + 0.8 * width, y + 0.7 * height, { steps: 5 });
  await report.page.mouse.up();
  assert.notEqual(String(await report.ticks(title)), before);
}

/** The texts of a poster that lie on another, or past its edge. */
function garbledTexts(poster) {
  return poster.evaluate(() => {
    const sheet = document.documentElement.getBoundingClientRect();
    const texts = [...document.querySelectorAll("text")].map((text) => {
      const { left, top, right, bottom } = text.getBoundingClientRect();
      return { left, top, right, bottom, words: text.textContent };
    });
    const overlap = (a, b) =>
      a !== b &&
      a.left < b.right - 1 &&
      b.left < a.right - 1 &&
      a.top < b.bottom - 1 &&
      b.top < a.bottom - 1;
    const isOutside = (a) =>
      a.left < 0 || a.top < 0 || a.right > sheet.right || a.bottom > sheet.bottom;
    return texts
      .filter((a) => isOutside(a) || texts.some((b) => overlap(a, b)))
      .map((a) => a.words);
  });
}

test("zooming one plot leaves another's poster alone", async () => {
  const report = await read("run/report.html");
  await zoom(report, "Column use");
  const poster = await report.poster("Wins against random");
  const ticks = await poster.locator(".ytick text").allTextContents();
  assert.deepEqual([ticks[0], ticks.at(-1)], ["0", "100"]);
  assert.equal(await poster.locator(".js-line").count(), 2);
});

test("a plot saves with its zoom, and without its hidden lines", async () => {
  const report = await read("run/report.html");
  await report.plotAgainst("Games played");
  await zoom(report, "Rating");
  await report.card("Rating").getByRole("button", { name: "genetic" }).click();
  const poster = await report.poster("Rating");
  assert.equal(await poster.locator(".js-line").count(), 1);
  assert.equal(await poster.getByText("genetic").count(), 0);
  const ticks = await poster.locator(".xtick text").allTextContents();
  const games = ticks.map((tick) => parseFloat(tick) * (tick.endsWith("k") ? 1000 : 1));
  assert.ok(games.length > 1 && games.every((each) => each > 6000 && each < 10_500), String(ticks));
  const rows = await report.numbers("Rating");
  assert.ok(rows.length > 0 && rows.length < 10);
  assert.ok(rows.every((row) => row.Series === "normal" && row["Games played"] > 6000));
});

test("every plot and table of a study saves as a poster with its title, legend and note", async () => {
  const report = await read("study/report.html", { colorScheme: "dark" });
  const titles = await report.page.locator("h3").allInnerTexts();
  assert.ok(titles.includes("Comparisons") && titles.includes("Table of comparisons"));
  for (const title of titles) {
    const poster = await report.poster(title);
    const text = (await poster.locator("text").allTextContents()).join("").replaceAll(" ", "");
    const note = await report.card(title).locator("p").first().innerText();
    const cells = await report.card(title).locator("td").allTextContents();
    for (const words of [title, "dozen", note, ...(await report.legend(title)), ...cells]) {
      assert.ok(text.includes(words.replaceAll(" ", "")), `${title}: ${words}`);
    }
    assert.deepEqual(await garbledTexts(poster), [], title);
    await poster.close();
  }
  assert.match(await report.card("Rating").innerText(), /mean of its 3 seeds, with a band/);
  assert.equal((await report.save("Rating", "PNG")).bytes.readUInt32BE(16), 4500);
  const rows = await report.numbers("Table of comparisons");
  assert.ok(rows.every(({ Run, Interval }) => Run === "dozen" && /^(from|at) /.test(Interval)));
  assert.deepEqual(
    rows.map((row) => row.Elo),
    dozen.comparisons.map(({ elo }) => Math.round(elo) + 0),
  );
});

test("saved files explain themselves", async () => {
  const report = await read("run/report.html");
  assert.equal((await report.save("Rating", "PNG")).name, "quick-rating-by-processor-time.png");
  await report.plotAgainst("Games played");
  assert.equal((await report.save("Rating", "CSV")).name, "quick-rating-by-games-played.csv");

  const members = await report.numbers("Family tree of genetic");
  const children = members.filter(({ Parent }) => Parent !== undefined);
  assert.ok(members.every(({ Member }) => Number.isInteger(Member)));
  assert.ok(children.some((child) => members.some(({ Member }) => Member === child.Parent)));
  const mistakes = await report.numbers("Mistakes against perfect play");
  assert.deepEqual([...new Set(mistakes.map((row) => row.Series))], ["normal", "genetic"]);
  assert.equal(mistakes[0].Band, "the 95% interval");
});

test("the last of 20 comparisons shows, with no scrolling inside its table", async () => {
  const report = await read("run/report.html");
  const rows = report.card("normal against genetic").locator("tbody tr");
  assert.equal(await rows.count(), 20);
  assert.match(
    await rows.last().innerText(),
    new RegExp(`\\+${-Math.round(summary.comparison.elo)}\\s`),
  );
  const frame = report.card("normal against genetic").locator(".table");
  assert.ok(await frame.evaluate((table) => table.scrollHeight <= table.clientHeight));
});

for (const [file, width] of [
  ["run/report.html", 1920],
  ["study/report.html", 390],
]) {
  test(`${file} prints whole on A4 from a window ${width} px wide`, async () => {
    const { page } = await read(file, { viewport: { width, height: 800 }, colorScheme: "dark" });
    const expected = await page.locator("h3, td, .xtitle, .ytitle").allTextContents();
    const pdf = await page.pdf({ preferCSSPageSize: true });
    const boxes = String(execFileSync("pdftotext", ["-raw", "-bbox", "-", "-"], { input: pdf }));
    const words = [...boxes.matchAll(/xMax="([\d.]+)".*>(.*)<\/word>/g)];
    assert.match(boxes, /<page width="59\d.* height="84\d/);
    assert.ok(words.every(([, right]) => right < 595 - 30));
    const printed = words.map(([, , word]) => word.replace("&apos;", "'")).join("");
    for (const text of [...expected, "learner:"]) {
      assert.ok(printed.includes(text.replaceAll(" ", "")), text);
    }
  });
}
