import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { c4lab, folder } from "./browser.js";
import { sitDown } from "./table.js";

const markup = "</script><b>";
const drawn = "455714637617614767242476316455122212535333";
const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
c4lab("export", "best", "--out", "play.html");

async function twoPeople(options) {
  const table = await sitDown("play.html", "", options);
  await table.choose(2, "Human");
  return table;
}

test("it opens on the exported model with search off, which wins as it does natively", async () => {
  assert.ok(statSync(join(folder, "play.html")).size < 20e6);
  const table = await sitDown("play.html");
  assert.deepEqual(await table.page.locator("option:checked").allTextContents(), ["Human", "best"]);
  assert.equal(await table.seat(2).getByRole("slider").getAttribute("aria-valuetext"), "off");
  while ((await table.text("status")) === "Red to move") {
    const before = await table.position();
    await table.page.locator(".columns [aria-disabled=false]").first().click();
    await table.until("status", /to move|wins/);
    const after = await table.position();
    const [{ column }] = c4lab("move", "best", after.slice(0, before.length + 1)).positions;
    assert.equal(after.slice(before.length + 1), String(column));
  }
  assert.equal(await table.text("status"), "Yellow (best) wins");
  assert.deepEqual([...(await table.score(1)), ...(await table.score(2))], [0, 1, 0, 1, 0, 0]);
});

test("a win is marked, announced, counted and reviewed, and undo takes it all back", async () => {
  const table = await twoPeople();
  await table.play("1122334");
  assert.equal(await table.text("announcer"), "Red played column 4, row 1. Red wins");
  assert.equal(await table.page.locator(".disc.wins[data-side='0']").count(), 4);
  assert.equal(await table.column(1).getAttribute("aria-label"), "Column 1: red, yellow");
  await table.until("advice", "Yellow lost the game at move 6, in column 3. Column 4 would have");
  assert.equal(await table.page.locator(".disc:nth-child(6).lost").count(), 1);
  await table.page.keyboard.press("5");
  assert.equal(await table.position(), "1122334");
  assert.deepEqual(await table.score(1), [1, 0, 0]);

  await table.press("Undo");
  assert.equal(await table.page.locator(".disc.wins, .disc.lost").count(), 0);
  assert.deepEqual(await table.score(1), [0, 0, 0]);
  await table.press("Hint");
  await table.until("advice", "Hint: column 4 wins");
  assert.match(await table.column(4).getAttribute("class"), /hinted/);

  await table.play("4");
  await table.press("Reset scores");
  await table.press("Undo");
  assert.deepEqual(await table.score(1), [0, 0, 0]);
  await table.press("Reset board");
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
  assert.deepEqual(await table.score(2), [0, 0, 1]);
});

test("keys work on a fresh page, and while a list of players has the focus", async () => {
  const table = await sitDown("play.html");
  await table.set("Move automatically", false);
  await table.page.evaluate("document.activeElement.blur()");
  for (const key of ["ArrowRight", "ArrowRight", "Enter"]) {
    await table.page.keyboard.press(key);
  }
  assert.equal(await table.position(), "5");
  await table.seat(2).getByRole("combobox").focus();
  await table.page.keyboard.type("r2");
  assert.equal(await table.position(), "2");
  assert.equal(await table.text("status"), "Yellow (best) waits: press Move");
});

test("a win is credited only to the computer that played it", async () => {
  const table = await sitDown("play.html", "#1122334");
  assert.equal(await table.text("status"), "Red wins");
  await table.press("Undo");
  await table.play("4");
  await table.press("Swap sides");
  assert.equal(await table.text("status"), "Red wins");
});

test("a series keeps its course through a reset and an emptied length", async () => {
  const table = await twoPeople();
  await table.set("Restart automatically", true);
  await table.page.getByLabel("Games").fill("");
  await table.play("1122334");
  await table.press("Reset board");
  assert.equal(await table.seat(1).getAttribute("aria-label"), "Yellow");
  await table.page.keyboard.type("1122334r");
  const opening = await table.position();
  assert.match(opening, /^\d\d$/);
  await table.page.keyboard.type("4r");
  assert.equal(await table.position(), opening);
  assert.deepEqual(await table.score(1), [1, 1, 0]);
});

test("exported classical players keep their names and depths", async () => {
  const players = ["minimax:depth=2", "minimax:depth=10", "--name", "Easy", "--name", "Hard"];
  c4lab("export", ...players, "--out", "levels.html");
  const table = await sitDown("levels.html");
  assert.equal(await table.seat(2).getByRole("slider").inputValue(), "2");
  await table.choose(2, "Hard");
  assert.equal(await table.seat(2).getByRole("slider").inputValue(), "10");
});

test("on a phone it takes taps and fits the width", async () => {
  const table = await twoPeople(phone);
  await table.set("Column weights", true);
  await table.set("Heuristic score", true);
  await table.column(7).tap();
  assert.equal(await table.position(), "7");
  assert.equal(await table.page.evaluate("document.documentElement.scrollWidth"), 320);
});

test("a computer can wait for its button, and undo returns to the person's turn", async () => {
  const table = await sitDown("play.html");
  await table.play("44");
  await table.until("status", "Red to move");
  await table.press("Undo");
  assert.equal((await table.position()).length, 2);
  await table.set("Move automatically", false);
  await table.play("1");
  assert.equal(await table.text("status"), "Yellow (best) waits: press Move");
  await table.page.keyboard.press("1");
  assert.equal((await table.position()).length, 3);
  await table.press("Move");
  await table.until("status", "Red to move");
  await table.press("Swap sides");
  assert.equal(await table.text("status"), "Red (best) waits: press Move");
});

test("the switches show the heuristic and let discs fall", async () => {
  const table = await twoPeople({ reducedMotion: "no-preference" });
  assert.ok(await table.page.locator("#heuristic").isHidden());
  await table.set("Heuristic score", true);
  await table.play("4");
  assert.equal(await table.page.locator("#lead").innerText(), "Red +7");
  await table.set("Falling discs", false);
  await table.play("4");
  assert.equal(await table.page.locator("#lead").innerText(), "Yellow +3");
  const falls = (discs) => discs.map((disc) => getComputedStyle(disc).animationName);
  assert.deepEqual(await table.page.locator(".disc").evaluateAll(falls), ["fall", "none"]);
});

test("a series plays each opening from both sides, and stops at its length", async () => {
  const table = await sitDown("play.html");
  await table.page.evaluate(() => {
    window.games = [];
    const { dataset } = document.querySelector("#board");
    new MutationObserver(() => {
      const game = `${document.querySelector("#seat-1").ariaLabel} ${dataset.position}`;
      if (dataset.status !== "playing" && window.games.at(-1) !== game) {
        window.games.push(game);
      }
    }).observe(document.querySelector("#status"), { childList: true });
  });
  await table.page.getByLabel("Games").fill("6");
  await table.set("Restart automatically", true);
  await table.choose(2, "best", 50);
  await table.choose(1, "Random");
  await table.until("progress", "6 of 6 played");
  await table.until("advice", /lost the game|no way out/);
  assert.deepEqual(await table.score(2), [6, 0, 0]);
  const games = (await table.page.evaluate("games")).map((game) => game.split(" "));
  assert.equal(games.map(([colour]) => colour[0]).join(""), "RYRYRY");
  const [first, again, second, secondAgain] = games.slice(2).map(([, moves]) => moves.slice(0, 2));
  assert.deepEqual([first, second], [again, secondAgain]);
  assert.notEqual(first, second);

  await table.page.getByLabel("Games").fill("-1");
  await table.page.keyboard.press("Tab");
  await table.until("progress", "Give a whole number");
  await table.page.getByLabel("Games").fill("0");
  await table.page.keyboard.press("Tab");
  await table.until("progress", /^\d\d played/);
});

test("the perfect player wins as Red, and the review says that there was no way out", async () => {
  const table = await sitDown("play.html");
  await table.choose(2, "Lookahead", 2);
  await table.choose(1, "Perfect");
  await table.until("advice", "Yellow had no way out");
  assert.equal(await table.text("status"), "Red (Perfect) wins");
});

test("a reset cancels a search that would take hours", async () => {
  c4lab("export", "minimax:depth=42", "--out", "slow.html");
  const table = await sitDown("slow.html");
  await table.play("4");
  assert.equal(await table.text("status"), "Yellow (Minimax) is thinking");
  await table.press("Reset board");
  assert.equal(await table.text("status"), "Red to move");
  await table.choose(2, "Negamax");
  await table.play("1");
  await table.until("status", "Red to move");
  assert.match(await table.position(), /^1.$/);
});

test("the address holds the position, and the visitor gets the side to move", async () => {
  const table = await sitDown("play.html", "#445");
  assert.equal(await table.text("status"), "Yellow to move");
  await table.play("3");
  await table.until("status", "Yellow to move");
  assert.equal(new URL(table.page.url()).hash, `#${await table.position()}`);
  assert.match(await table.position(), /^4453.$/);
});

for (const [fragment, cause] of [
  ["4480", 'move 3 is "8", not a column'],
  ["1111111", "which is full"],
  ["12121212", "after the game has ended"],
  ["<img src=x>é", "not a column"],
  ["4".repeat(100_000), "which is full"],
]) {
  test(`the address #${fragment.slice(0, 12)} gives a message and an empty board`, async () => {
    const table = await sitDown("play.html", `#${fragment}`);
    assert.ok((await table.page.getByRole("alert").innerText()).includes(cause));
    assert.equal(await table.page.locator(".disc").count(), 0);
    await table.play("4");
    assert.equal(await table.text("alert"), "");
  });
}

test("names stay text, and two exported models play each other", async () => {
  const sets = [`name=${markup}`, "budget.games=100", "compare.games=2"];
  c4lab("train", "normal", "--out", "run", ...sets.flatMap((set) => ["--set", set]));
  c4lab("export", "run", "best:search=25", "run", "--out", "both.html");
  const table = await sitDown("both.html");
  const names = await table.seat(1).locator("option").allTextContents();
  assert.deepEqual(names.slice(1, 4), [markup, "best", `${markup} (2)`]);
  assert.equal(await table.page.title(), `Connect Four against ${markup}`);
  await table.choose(1, "best");
  assert.equal(await table.seat(1).getByRole("slider").inputValue(), "25");
  await table.until("status", "Red (best) wins");
  assert.ok((await table.seat(2).locator(".about").innerText()).includes(markup));
});
