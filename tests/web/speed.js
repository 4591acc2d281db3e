// Measures the play page; it is not among the tests. Run: node --test tests/web/speed.js
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openFile } from "./browser.js";
import { c4lab, folder } from "./lab.js";
import { sitDown } from "./table.js";

c4lab("export", "best", "--out", "play.html");

function summary(times) {
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  return `mean ${mean.toFixed(1)} ms, most ${Math.max(...times).toFixed(1)} ms, of ${times.length}`;
}

/** In the page: the time at which an element next shows this text. */
function timeOfText(id, text) {
  return new Promise((resolve) => {
    const element = document.getElementById(id);
    const check = () => new RegExp(text).test(element.textContent) && resolve(performance.now());
    new MutationObserver(check).observe(element, { childList: true });
    check();
  });
}

test("size, and time from opening to ready and to the model's first answer", async (t) => {
  const ready = [];
  const answered = [];
  for (let turn = 0; turn < 10; turn++) {
    const page = await openFile("play.html", "", { reducedMotion: "reduce" });
    ready.push(await page.evaluate(`(${timeOfText})("status", "to move")`));
    await page.keyboard.press("4");
    answered.push(await page.evaluate(`(${timeOfText})("announcer", "Yellow played")`));
    await page.close();
  }
  t.diagnostic(`${(statSync(join(folder, "play.html")).size / 1e6).toFixed(1)} MB`);
  t.diagnostic(`ready: ${summary(ready)}; first answer: ${summary(answered)}`);
});

for (const [name, level, count, lastPly] of [
  ["Negamax", 11, 300, 38],
  ["best", 600, 300, 38],
  ["Perfect", undefined, 20, 10],
]) {
  test(`${name}: from the Move button to the disc, after 3 to ${lastPly} random moves`, async (t) => {
    const plies = ["--first-ply", "3", "--last-ply", String(lastPly)];
    const { positions } = c4lab("sample", "random", "--count", String(count), ...plies);
    const table = await sitDown("play.html");
    for (const seat of [1, 2]) {
      await table.choose(seat, "Random");
    }
    for (const seat of [1, 2]) {
      await table.seat(seat).getByRole("switch").uncheck();
      await table.choose(seat, name, level);
    }
    await table.page.evaluate(() => {
      window.gaps = [];
      let last = performance.now();
      setInterval(() => window.gaps.push(-last + (last = performance.now())), 5);
    });
    const times = [];
    for (const position of positions) {
      await table.page.evaluate(`location.replace("#${position}")`);
      await table.page.locator(`#board[data-position="${position}"]`).waitFor();
      times.push(
        await table.page.evaluate(async () => {
          const start = performance.now();
          document.getElementById("move").click();
          await new Promise((resolve) => {
            const discs = document.querySelector(".discs");
            new MutationObserver(resolve).observe(discs, { childList: true });
          });
          return performance.now() - start;
        }),
      );
    }
    t.diagnostic(summary(times));
    const longest = await table.page.evaluate("gaps.reduce((a, b) => Math.max(a, b))");
    t.diagnostic(`longest wait of a 5 ms timer in the page: ${longest.toFixed(0)} ms`);
  });
}
