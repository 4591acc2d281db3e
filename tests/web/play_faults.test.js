// The ways in which a play page can lose track, or lose a visitor.
import assert from "node:assert/strict";
import { test } from "node:test";

import { c4lab } from "./lab.js";
import { sitDown, twoPeople } from "./table.js";

c4lab("export", "best", "--out", "play.html");

async function assertAddsUp(table, played) {
  const wins = (await table.scores()).map((row) => Number(row.split(": ")[1]));
  const [count, draws] = /^(\d+).* (\d+) drawn/.exec(await table.text("progress")).slice(1);
  assert.deepEqual([Number(count), wins[0] + wins[1] + Number(draws)], [played, played]);
}

async function seriesOfTwoPeople(games) {
  const table = await twoPeople();
  await table.setGames(games);
  await table.openSettings();
  await table.press("Play a series");
  return table;
}

/** Red stacks a column that the opening left alone, and Yellow another. */
async function winForRed(table) {
  const opening = await table.position();
  const [red, yellow] = [..."1234567"].filter((column) => !opening.includes(column));
  await table.page.keyboard.type((red + yellow).repeat(3) + red);
}

/** Keeps the topics that the page puts to its worker. */
function listenToWorker(table) {
  return table.page.evaluate(() => {
    window.topics = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      window.topics.push(...(request.topic ? [request.topic] : []));
      post.call(this, request);
    };
  });
}

test("the results add up to the count, whenever a series begins", async () => {
  const table = await sitDown("play.html");
  await table.choose(2, "Careless");
  await table.choose(1, "Random");
  await table.until("status", /wins|draw/);
  await assertAddsUp(table, 1);
  await table.setGames(0);
  await table.press("Play a series");
  await table.until("progress", /^\d\d+ played/);
  await table.press("Stop");
  await table.setGames(10);
  for (let again = 0; again < 2; again++) {
    await table.press("Play a series");
    await table.until("status", /the series/);
    await assertAddsUp(table, 10);
  }
});

test("results belong to those who played them", async () => {
  const table = await sitDown("play.html");
  await table.watch("best", "best", 2);
  await table.until("status", "best 1 and best 2 drew the series, 1 to 1");
  await table.set("Falling discs", true);
  await table.choose(2, "Human");
  await assertAddsUp(table, 0);
  await table.choose(2, "best");
  await assertAddsUp(table, 2);
  await table.choose(2, "best", 10);
  await assertAddsUp(table, 0);
});

test("no button makes a series count a game twice, drop one, or part a pair", async () => {
  const table = await seriesOfTwoPeople(10);
  const type = (keys) => table.page.keyboard.type(keys);
  await type("44sr");
  await winForRed(table);
  await type("srrs");
  assert.deepEqual(await table.scores(), ["Player 1, Yellow: 1", "Player 2, Red: 0"]);
  await winForRed(table);
  await type("r");
  const opening = await table.position();
  assert.match(opening, /^\d\d$/);
  await type("4suuu4r");
  assert.equal(await table.position(), opening);
  await winForRed(table);
  await table.setGames(200);
  await table.until("status", "Player 2 (Red) to move");
  assert.equal(await table.position(), opening);
  await assertAddsUp(table, 3);
  await table.setGames(2);
  assert.match(await table.text("progress"), /^3 of 4 played/);
  await table.press("Reset scores");
  assert.deepEqual(await table.scores(), ["Player 1, Red: 0", "Player 2, Yellow: 0"]);
  assert.match(await table.text("progress"), /^0 of 4 played/);
});

test("through 800 random presses, the scores add up and the colours agree", async () => {
  c4lab("export", "gauge", "--out", "small.html");
  const table = await sitDown("small.html");
  await table.challenge("A friend");
  await table.openSettings();
  const screens = await table.page.evaluate(async () => {
    let state = 1;
    const below = (count) => (state = (state * 48271) % 2147483647) % count;
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map(({ textContent }) => textContent);
    const seen = [];
    while (seen.length < 800) {
      const controls = all(below(3) ? ".columns button" : "button, select, input");
      const control = controls[below(controls.length)];
      if (seen.length % 10 === 0) {
        // Between two people this wins a game, however slowly the computers think.
        [0, 1, 0, 1, 0, 1, 0].forEach((column) => all(".columns button")[column].click());
      } else if (control.matches("button, [type=checkbox]")) {
        control.hidden || control.click();
      } else {
        // Not the last of a list, the solver, which would keep the rest waiting.
        const value = below(control.options ? control.options.length - 1 : 5);
        control[control.options ? "selectedIndex" : "value"] = value;
        control.dispatchEvent(new Event("change"));
      }
      await new Promise((resolve) => setTimeout(resolve));
      const [status, progress] = texts("#status, #progress");
      const colours = all(".scores .chip").map(({ ariaLabel }) => ariaLabel);
      const [names, wins, seats] = [".scores .name", ".scores b", ".seat h3"].map(texts);
      seen.push({ status, progress, colours, names, wins, seats });
    }
    return seen;
  });
  for (const { status, progress, colours, names, wins, seats } of screens) {
    const [, played, draws] = /^(\d+).* (\d+) drawn/.exec(progress).map(Number);
    assert.equal(Number(wins[0]) + Number(wins[1]) + draws, played);
    assert.deepEqual(seats, colours);
    const [, name, colour] = /^(.*) \((Red|Yellow)\)/.exec(status) ?? [];
    assert.equal(name, names[colours.indexOf(colour)]);
  }
  assert.ok(screens.some(({ wins }) => wins[0] > 0 || wins[1] > 0));
});

test("a series ends with its result, by name", async () => {
  const table = await sitDown("play.html");
  await table.watch("Random", "best", 2);
  await table.until("status", "best won the series against Random, 2 to 0");
  await assertAddsUp(table, 2);
});

test("an opening's discs are marked, and it takes the blame for a game that it lost", async () => {
  const table = await sitDown("play.html", "#41&a=Perfect&b=Perfect&opening=2");
  await table.until("advice", "The random opening lost this game: Yellow had no way out");
  assert.equal(await table.page.locator(".disc.opening").count(), 2);
  assert.equal(await table.page.locator(".disc.lost").count(), 0);
  assert.ok(await table.page.getByText("Striped discs").isVisible());
});

test("the message about a bad address stays, over an empty board", async () => {
  const table = await sitDown("play.html", "#445");
  await table.page.evaluate("location.hash = '4458'");
  await table.until("alert", 'move 4 is "8"');
  await table.page.waitForTimeout(1000);
  assert.match(await table.text("alert"), /move 4 is "8"/);
  assert.equal(await table.position(), "");
  assert.equal(await table.text("status"), "You (Red) to move: pick a column");
});

test("a reload keeps the players, sides and scores", async () => {
  const table = await twoPeople();
  await table.page.keyboard.type("1122334s44");
  await table.reload();
  assert.deepEqual(await table.scores(), ["Player 1, Yellow: 1", "Player 2, Red: 0"]);
  assert.equal(await table.position(), "44");

  const slow = await sitDown("play.html", "#44");
  await slow.choose(2, "Minimax", 16);
  await slow.play("1");
  await slow.reload();
  assert.deepEqual(await slow.scores(), ["You, Red: 0", "Minimax at depth 16, Yellow: 0"]);
});

test("a double click or a held Enter drops one disc", async () => {
  const table = await twoPeople();
  await table.column(4).dblclick();
  assert.equal(await table.position(), "4");
  await table.column(2).focus();
  for (let repeat = 0; repeat < 5; repeat++) {
    await table.page.keyboard.down("Enter");
  }
  assert.equal(await table.position(), "42");
});

test("a list of players takes the letters that are typed in it", async () => {
  for (const [name, chosen] of [
    ["Random", /^Random/],
    ["Human", /^Player 2/],
  ]) {
    const table = await sitDown("play.html", "#4453");
    await table.openSettings();
    await table.seat(2).getByRole("combobox").pressSequentially(name);
    assert.match((await table.scores())[1], chosen);
    assert.equal(await table.position(), "4453");
  }
});

test("undo brings back a game that a new one swept away", async () => {
  const table = await sitDown("play.html", "#445");
  await table.press("New game");
  await table.until("status", "You (Yellow) to move");
  await table.press("New game");
  await table.press("Undo");
  assert.equal(await table.position(), "445");
});

test("choosing an opponent starts a game that counts, and only that can be undone", async () => {
  const table = await sitDown("play.html", "#445");
  await table.challenge("Random");
  assert.deepEqual(
    [await table.position(), await table.text("progress")],
    ["", "0 played, 0 drawn."],
  );
  await table.press("Undo");
  assert.deepEqual(await table.scores(), ["You, Yellow: 0", "best, Red: 0"]);
  await table.press("Swap sides");
  await table.press("New game");
  await table.challenge("Random");
  assert.equal(await table.page.locator("#undo").getAttribute("aria-disabled"), "true");
});

test("after an undo and a swap, the computer moves by itself", async () => {
  const table = await sitDown("play.html", "#4453");
  await table.press("Undo");
  await table.press("Swap sides");
  await table.until("status", "You (Yellow) to move");
  assert.match(await table.position(), /^44.$/);
});

test("after a loss and a swap, the status, scores and settings agree on the colours", async () => {
  const table = await sitDown("play.html", "#212131");
  await table.play("7");
  await table.until("status", "best (Yellow) wins");
  await table.press("Swap sides");
  await table.until("status", "You (Yellow) to move");
  assert.deepEqual(await table.scores(), ["You, Yellow: 0", "best, Red: 1"]);
  assert.deepEqual(await table.page.locator(".seat h3").allTextContents(), ["Yellow", "Red"]);
});

const longName = "quick genetic-population-40-selection-tournament";
c4lab("export", "gauge", "--name", longName, "--out", "long.html");
for (const [width, height] of [
  [320, 568],
  [390, 844],
  [568, 320],
  [667, 375],
  [844, 340],
  [768, 1024],
  [1366, 657],
  [1920, 1080],
]) {
  test(`the whole status and the whole board show at ${width} by ${height}`, async () => {
    const isMobile = Math.min(width, height) < 500;
    const screen = { viewport: { width, height }, isMobile, hasTouch: isMobile };
    const table = await sitDown("long.html", "", screen);
    const assertWhole = async () => {
      const faults = await table.page.evaluate(() => {
        const [status, board] = ["status", "board"].map((id) => document.getElementById(id));
        const isWhole = (part) => {
          const { left, top, right, bottom } = part.getBoundingClientRect();
          const isOnScreen = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
          const onTop = document.elementFromPoint((left + right) / 2, bottom - 2);
          return isOnScreen && part.contains(onTop) && part.scrollWidth <= part.clientWidth;
        };
        return [
          ...[status, board].filter((part) => !isWhole(part)).map(({ id }) => `${id} is cut`),
          ...(board.clientWidth < 230 ? ["the board is small"] : []),
        ];
      });
      assert.deepEqual(faults, []);
      assert.equal(await table.page.evaluate("document.documentElement.scrollWidth"), width);
    };
    await assertWhole();
    await table.set("Move automatically", false);
    await table.set("Column weights", true);
    await table.set("Discs in open lines", true);
    await table.column(7)[isMobile ? "tap" : "click"]();
    await table.page.evaluate("scrollTo(0, 0)");
    assert.equal(await table.text("status"), `${longName} (Yellow) waits: press Move`);
    await assertWhole();
    await table.watch(longName, "Random", 2);
    await table.until("status", "the series");
    await assertWhole();
  });
}

test("every player's weights are on one scale, with wins and losses in words", async () => {
  const table = await sitDown("play.html");
  await table.set("Column weights", true);
  const shown = async (position) => {
    await table.page.evaluate(`location.replace("#${position}")`);
    await table.page.locator(`#board[data-position="${position}"]`).waitFor();
    await table.until("weights-caption", "from 0 to 100");
    return table.page.locator("#weights li").allTextContents();
  };
  for (const name of ["best", "Random", "Lookahead", "Negamax", "Minimax", "Perfect"]) {
    await table.choose(2, name);
    const threatened = await shown("11223");
    assert.deepEqual(threatened.toSpliced(3, 1), Array(6).fill("loses"), name);
    assert.equal((await shown("112233"))[3], "wins", name);
    for (const cell of await shown("4444445")) {
      assert.match(cell, /^(\d\d?|100|wins|draws|loses|full)$/, name);
    }
  }
  const [{ scores }] = c4lab("move", "perfect", "44", "--scores").positions;
  const words = scores.map((score) => ["loses", "draws", "wins"][Math.sign(score) + 1]);
  assert.deepEqual(await shown("44"), words);
  await table.choose(2, "best");
  const withWins = await shown("4455");
  assert.ok(withWins.includes("wins") && !withWins.includes("100"));
  const close = await shown("443");
  assert.equal(close.filter((cell) => cell === "100").length, 1);
  assert.equal(await table.page.locator("#weights .top").innerText(), "100");
});

test("with the weights shown, Move plays their best without another search", async () => {
  const table = await sitDown("play.html");
  await table.choose(2, "best", 200);
  await table.set("Move automatically", false);
  await table.set("Column weights", true);
  await table.play("3");
  await table.until("weights-caption", "Yellow's moves");
  await listenToWorker(table);
  await table.press("Move");
  await table.until("weights-caption", "Red's moves");
  assert.deepEqual(await table.page.evaluate("topics"), ["weights"]);
  const [{ column }] = c4lab("move", "best:search=200", "3").positions;
  assert.equal(await table.position(), `3${column}`);
});

test("the page says who is easy and who is hard, what Search is, and which keys work", async () => {
  const table = await sitDown("play.html");
  const rows = await table.page.locator("#opponents button").allTextContents();
  const ratings = rows.slice(0, -1).map((row) => Number(row.split(" ").at(-1)));
  assert.deepEqual(
    ratings,
    ratings.toSorted((one, other) => one - other),
  );
  assert.equal(rows[0], "Random Very easy 0");
  assert.match(rows.at(-3), /^best network Very hard 11\d\d$/);
  assert.equal(rows.at(-2), "Perfect Flawless 1252");
  const text = () => table.page.locator("aside").innerText();
  assert.match(await text(), /R new game, U undo, H hint, S swap sides, M move/);
  await table.openSettings();
  assert.match(await text(), /Search is how many positions/);
});

test("a press of Move outlasts a change of depth, and a depth a change of player", async () => {
  c4lab("export", "minimax:depth=42", "--out", "slow.html");
  const table = await sitDown("slow.html");
  await table.set("Move automatically", false);
  await table.play("4");
  await table.press("Move");
  await table.seat(2).getByRole("slider").fill("3");
  await table.until("status", "You (Red) to move");
  await table.choose(2, "Negamax");
  await table.choose(2, "Minimax");
  assert.equal(await table.seat(2).getByRole("slider").inputValue(), "3");
});
