// The play page's ordinary use. play_faults.test.js has the corners.
import assert from "node:assert/strict";
import { test } from "node:test";

import { c4lab, settings } from "./lab.js";
import { sitDown, twoPeople } from "./table.js";

const markup = "</script><b>&a=%";
const drawn = "455714637617614767242476316455122212535333";
c4lab("export", "best", "--out", "play.html");

test("it opens on the exported model with search off, which wins as it does natively", async () => {
  const table = await sitDown("play.html");
  assert.match(await table.page.locator("[aria-pressed=true]").innerText(), /^best/);
  assert.ok(await table.page.getByRole("slider").isHidden());
  while ((await table.text("status")).startsWith("You (Red) to move")) {
    const before = await table.position();
    await table.page.locator(".columns [aria-disabled=false]").first().click();
    await table.until("status", /to move|wins/);
    const after = await table.position();
    const [{ column }] = c4lab("move", "best", after.slice(0, before.length + 1)).positions;
    assert.equal(after.slice(before.length + 1), String(column));
  }
  assert.equal(await table.text("status"), "best (Yellow) wins");
  assert.deepEqual(await table.scores(), ["You, Red: 0", "best, Yellow: 1"]);
});

test("a win is marked, announced, counted and reviewed, and undo takes it all back", async () => {
  const table = await twoPeople();
  await table.play("1122334");
  assert.equal(await table.text("announcer"), "Red played column 4, row 1. Player 1 (Red) wins");
  assert.equal(await table.page.locator(".disc.wins[data-side='0']").count(), 4);
  assert.equal(await table.column(1).getAttribute("aria-label"), "Column 1: red, yellow");
  await table.until("advice", "Yellow lost the game at move 6, in column 3. Column 4 would have");
  assert.equal(await table.page.locator(".disc:nth-child(6).lost").count(), 1);
  await table.page.keyboard.press("5");
  assert.equal(await table.position(), "1122334");
  assert.deepEqual(await table.scores(), ["Player 1, Red: 1", "Player 2, Yellow: 0"]);

  await table.press("Undo");
  assert.equal(await table.page.locator(".disc.wins, .disc.lost").count(), 0);
  assert.equal(await table.text("progress"), "0 played, 0 drawn.");
  await table.press("Hint");
  await table.until("advice", "Hint: column 4 wins");
  assert.match(await table.column(4).getAttribute("class"), /hinted/);

  await table.play("4");
  await table.openSettings();
  await table.press("Reset scores");
  assert.equal(await table.text("progress"), "0 played, 0 drawn.");
  assert.equal(await table.page.locator(".disc").count(), 0);
});

test("the keyboard plays a draw, and a full column takes nothing", async () => {
  const table = await twoPeople();
  await table.column(1).focus();
  for (const key of ["ArrowLeft", "Enter", "u", "0", "8", ..."4444444"]) {
    await table.page.keyboard.press(key);
    assert.ok(key !== "Enter" || (await table.position()) === "7");
  }
  assert.equal(await table.position(), "444444");
  await table.page.keyboard.type(`r${drawn}`);
  assert.equal(await table.text("status"), "A draw");
  assert.equal(await table.text("progress"), "1 played, 1 drawn.");
});

test("the arrows work on a fresh page", async () => {
  const table = await sitDown("play.html");
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) {
    await table.page.keyboard.press(key);
  }
  assert.match(await table.position(), /^5/);
});

test("a game that others began does not count, until it is back in their hands", async () => {
  const table = await sitDown("play.html", "#1122334");
  assert.equal(await table.text("status"), "Red wins");
  assert.match(await table.text("progress"), /^0 played.*does not count/);
  await table.challenge("A friend");
  await table.page.keyboard.type("112233s4");
  assert.equal(await table.text("status"), "Red wins");
  assert.match(await table.text("progress"), /^0 played.*does not count/);
  await table.page.keyboard.type("us4");
  assert.equal(await table.text("status"), "Player 1 (Red) wins");
});

test("exported classical players keep their names and depths", async () => {
  const players = ["minimax:depth=2", "minimax:depth=10", "--name", "Easy", "--name", "Hard"];
  c4lab("export", ...players, "--out", "levels.html");
  const table = await sitDown("levels.html");
  await table.openSettings();
  assert.equal(await table.seat(2).getByRole("slider").inputValue(), "2");
  await table.choose(2, "Hard");
  assert.equal(await table.seat(2).getByRole("slider").inputValue(), "10");
  assert.match(await table.seat(2).locator(".about").innerText(), /rates 828 at depth 8/);
});

test("a computer can wait for its button, and undo returns to the person's turn", async () => {
  const table = await sitDown("play.html");
  for (const move of "44") {
    await table.play(move);
    await table.until("status", "to move");
  }
  await table.press("Undo");
  assert.equal((await table.position()).length, 2);
  await table.set("Move automatically", false);
  await table.play("1");
  assert.equal(await table.text("status"), "best (Yellow) waits: press Move");
  await table.page.keyboard.press("1");
  assert.equal((await table.position()).length, 3);
  await table.press("Move");
  await table.until("status", "You (Red) to move");
  await table.press("Swap sides");
  assert.equal(await table.text("status"), "best (Red) waits: press Move");
});

test("the switches show the heuristic and let discs fall", async () => {
  const table = await twoPeople({ reducedMotion: "no-preference" });
  assert.ok(await table.page.locator("#heuristic").isHidden());
  await table.set("Discs in open lines", true);
  await table.play("4");
  assert.equal(await table.page.locator("#lead").innerText(), "Red +7");
  await table.set("Falling discs", false);
  await table.play("4");
  assert.equal(await table.page.locator("#lead").innerText(), "Yellow +3");
  const falls = (discs) => discs.map((disc) => getComputedStyle(disc).animationName);
  assert.deepEqual(await table.page.locator(".disc").evaluateAll(falls), ["fall", "none"]);
});

test("one press watches a series, which can be sped up and ends in a result by name", async () => {
  const table = await sitDown("play.html", "", { reducedMotion: "no-preference" });
  await table.press("Watch");
  await table.press("Speed up");
  await table.until("status", /^best won the series against Weighted minimax, \d+ to \d/);
  assert.match(await table.text("progress"), /^10 of 10 played/);
});

test("a series with no end goes on until it is stopped, and a wrong length starts none", async () => {
  const table = await sitDown("play.html");
  await table.watch("Random", "Careless", -1);
  assert.ok(await table.page.getByText("Give a whole number").isVisible());
  assert.match(await table.text("status"), /^You/);
  await table.watch("Random", "Careless", 0);
  await table.until("progress", /^\d{3} played/);
  await table.press("Stop");
  assert.match(
    await table.text("status"),
    /Careless (leads|won the series against) Random, \d+ to/,
  );
  const stopped = [await table.position(), await table.scores()];
  await table.reload();
  assert.deepEqual([await table.position(), await table.scores()], stopped);
});

test("the perfect player wins as Red, and the review says that there was no way out", async () => {
  const table = await sitDown("play.html");
  await table.choose(2, "Lookahead", 2);
  await table.choose(1, "Perfect");
  await table.until("advice", "Yellow had no way out");
  assert.equal(await table.text("status"), "Perfect (Red) wins");
});

test("a new game cancels a search that would take hours", async () => {
  c4lab("export", "minimax:depth=42", "--out", "slow.html");
  const table = await sitDown("slow.html");
  await table.play("4");
  assert.equal(await table.text("status"), "Minimax (Yellow) is thinking");
  await table.press("New game");
  await table.challenge("Negamax");
  await table.play("1");
  await table.until("status", "to move");
  assert.match(await table.position(), /^1.$/);
});

test("the address holds the position, and the visitor gets the side to move", async () => {
  const table = await sitDown("play.html", "#445");
  assert.equal(await table.text("status"), "You (Yellow) to move: pick a column");
  await table.play("3");
  await table.until("status", "to move");
  assert.equal(new URL(table.page.url()).hash, `#${await table.position()}`);
  assert.match(await table.position(), /^4453.$/);
});

for (const [fragment, cause] of [
  ["4480", 'move 3 is "8", not a column'],
  ["1111111", "which is full"],
  ["12121212", "after the game has ended"],
  ["<img src=x>é", "not a column"],
  ["4".repeat(100_000), "which is full"],
  ["4&a=&b=nobody", "bad player"],
  ["4&a=&b=Minimax&b-level=42", "bad level"],
  ["4&a=&b=&score=1-x-0", "bad score"],
  ["4&a=&b=&score=3-2-0&series=5", "more games than the series"],
]) {
  test(`the address #${fragment.slice(0, 28)} gives a message and an empty board`, async () => {
    const table = await sitDown("play.html", `#${fragment}`);
    assert.ok((await table.text("alert")).includes(cause));
    assert.equal(await table.page.locator(".disc").count(), 0);
    await table.play("4");
    assert.equal(await table.text("alert"), "");
  });
}

test("names stay text, also in the address, and two exported models play each other", async () => {
  const sets = [`name=${markup}`, "budget.games=100", "compare.games=2"];
  c4lab("train", "normal", "--out", "run", ...settings(...sets));
  c4lab("export", "run", "best:search=25", "run", "--out", "both.html");
  const table = await sitDown("both.html");
  const names = await table.page.locator("#opponents .name:has(small)").allTextContents();
  assert.deepEqual(names, [`${markup} network`, `${markup} (2) network`, "best network"]);
  assert.equal(await table.page.title(), `Connect Four against ${markup}`);
  await table.choose(1, "best");
  assert.equal(await table.seat(1).getByRole("slider").inputValue(), "25");
  await table.until("status", "best (Red) wins");
  assert.ok((await table.seat(2).locator(".about").innerText()).includes(markup));
  await table.reload();
  assert.deepEqual(await table.scores(), ["best, Red: 1", `${markup}, Yellow: 0`]);
});
