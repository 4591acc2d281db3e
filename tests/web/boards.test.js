// The pages on another board. scripts/test has built it.
import assert from "node:assert/strict";
import { test } from "node:test";

import { openFile } from "./browser.js";
import { c4lab, settings } from "./lab.js";
import { sitDown, twoPeople } from "./table.js";

const short = settings("budget.games=64", "compare.games=2", "network.patterns.cells=5");
c4lab("train", "strong", "--board", "9x7", "--connect", "5", ...short, "--out", "run");
c4lab("export", "run", "--out", "model.onnx");
c4lab("export", "run", "model.onnx", "--out", "play.html");

test("five in a row win, on round discs, and what is too hard says so", async () => {
  const table = await twoPeople({ viewport: { width: 360, height: 640 } });
  assert.equal(await table.page.locator("h1").textContent(), "Connect Five");
  await table.press("Hint");
  await table.until("advice", "too hard to solve");
  await table.play("99887766");
  assert.match(await table.text("status"), /to move/);
  await table.page.keyboard.press("5");
  await table.until("status", "wins");
  assert.equal(await table.page.locator(".disc.wins").count(), 5);
  const disc = await table.page.locator(".disc").first().boundingBox();
  assert.ok(Math.abs(disc.width - disc.height) < 1 && disc.x + disc.width <= 360);
});

for (const name of ["strong", "model"]) {
  test(`${name} moves as it does natively`, async () => {
    const table = await sitDown("play.html");
    await table.challenge(name);
    for (const column of "1928") {
      const before = (await table.position()) + column;
      await table.column(column).click();
      await table.until("status", /You \(Red\) to move/);
      const [{ column: reply }] = c4lab("move", "run", before).positions;
      assert.equal(await table.position(), before + String(reply));
    }
  });
}

test("the report names the board and its own scale", async () => {
  const page = await openFile("run/report.html");
  await page.locator(".terms").first().waitFor();
  const text = await page.locator("body").innerText();
  assert.match(text, /on 9x7, 5 in a row/);
  assert.match(text, /random play is 0 and minimax at depth \d is \d+/);
});
