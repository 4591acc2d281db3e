// What a report says and plots. report_saving.test.js has what it saves and prints.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { c4lab, folder, settings } from "./lab.js";
import { phone, read } from "./reader.js";
import { experiment, study } from "./runs.js";

const markup = "<script>alert(1)</script><b>x</b>";
const summary = experiment("a", "name==1+1");
const second = experiment("b", `name=${markup}`, "seed=2");
const dozen = study("study");

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);
}

test("it opens with the caveats, who won, how surely, and how good each is", async () => {
  const { page } = await read("a/report.html");
  const texts = await page.locator("header .block > :not(.terms)").allInnerTexts();
  const [verdict, sureness, ...arms] = texts.splice(summary.caveats.length);
  assert.ok(summary.caveats.length > 0);
  assert.deepEqual(
    texts,
    summary.caveats.map((caveat) => `Caveat: ${caveat}`),
  );
  assert.equal(verdict, summary.verdict_text);
  assert.match(sureness, /^Allowing for luck, the true score of normal is/);
  for (const [i, [name, { diagnosis }]] of Object.entries(summary.arms).entries()) {
    assert.ok(arms[i].startsWith(`${name} rates ${Math.round(diagnosis.rating)}`));
    assert.ok(arms[i].includes(diagnosis.rating_text));
  }
  assert.equal(await page.locator("h3").first().innerText(), "Rating");
});

test("a trainer's own numbers get a plot, for its arms alone", async () => {
  experiment("climb", "arms.genetic.trainer=climbing");
  const report = await read("climb/report.html");
  const points = await report.numbers("The best copy's score");
  const logged = readFileSync(join(folder, "climb/genetic/metrics.jsonl"), "utf8")
    .split("\n")
    .filter((line) => line.includes("best_score"))
    .map((line) => JSON.parse(line).best_score);
  assert.ok(logged.length > 1);
  const losses = await report.numbers("Loss");
  assert.ok(losses.length > 0 && losses.every((point) => point["Mean loss"] !== 0));
  assert.deepEqual(
    points.map((point) => point["The best copy's score"]),
    logged,
  );
});

test("it shows the schedule that pbt found, and champions against earlier ones", async () => {
  experiment("pbt", "arms.genetic.trainer=pbt", "pbt.rounds=2", "series.games=20");
  const report = await read("pbt/report.html");
  const { ancestry } = JSON.parse(readFileSync(join(folder, "pbt/genetic/lineage.json"), "utf8"));
  const schedule = await report.numbers("The schedule found for learner.rate");
  assert.ok(ancestry.length > 1);
  assert.deepEqual(
    schedule
      .filter((_, i) => i % 2 === 0)
      .map((point) => [point.Generation, point["learner.rate"]]),
    ancestry.map(({ born, values }) => [born, values["learner.rate"]]),
  );
  assert.ok((await report.numbers("Diversity of play")).length > 1);
  const [first] = summary.arms.normal.diagnosis.against_earlier_champions;
  const table = await (await read("a/report.html")).numbers("Champions of normal");
  assert.equal(table.length, 4);
  assert.ok(Math.abs(table[3]["v 1"] - first.wins - first.draws / 2) <= 0.5);
});

test("the table and the curve are about the arm that the headline is about", async () => {
  const { comparison } = summary;
  assert.deepEqual([comparison.a, summary.verdict], ["genetic", "normal"]);
  const last = (await (await read("a/report.html")).numbers("normal against genetic")).at(-1);
  assert.equal(last["Elo of normal"], -Math.round(comparison.elo));
  assert.deepEqual(
    [last["normal wins"], last["genetic wins"]],
    [comparison.losses, comparison.wins],
  );

  const [pair] = experiment("pair", "seeds=3").comparisons;
  assert.ok(pair.a === "genetic" && pair.elo < 0);
  const report = await read("pair/report.html");
  const [row] = await report.numbers("Comparisons");
  assert.deepEqual([row.Arm, row.Elo, row.Low], ["normal", -pair.elo, -pair.elo_high]);
  const ahead = pair.by_seed.filter(({ elo }) => elo < 0).length;
  assert.equal((await report.numbers("Table of comparisons"))[0]["Seeds ahead"], `${ahead} of 3`);
  const curve = await report.numbers("Comparisons, over the budget");
  assert.deepEqual(
    curve.map((point) => point["Lead (Elo)"]),
    pair.curve.map(({ elo }) => -elo),
  );
});

test("each term is explained once, in the block that first uses it", async () => {
  for (const file of ["a/report.html", "study/report.html"]) {
    const { page } = await read(file);
    const blocks = await page.locator("header, figure").allInnerTexts();
    for (const term of ["Elo", "arm", "champion", "seed", "rating", "interval", "generation"]) {
      const uses = blocks.findIndex((text) => new RegExp(`\\b${term}s?\\b`, "i").test(text));
      const explained = page.locator("dfn", { hasText: new RegExp(`\\b${term}$`) });
      assert.equal(await explained.count(), 1, term);
      assert.equal(
        await page.locator("header, figure").nth(uses).filter({ has: explained }).count(),
        1,
        term,
      );
    }
  }
});

test("in a study an arm is one colour: the mean of its seeds, in a band", async () => {
  const report = await read("study/report.html");
  const colourOf = new Map();
  for (const title of ["Rating", "Loss", "Diversity", "Comparisons, over the budget"]) {
    const names = await report.legend(title);
    const colours = await report
      .card(title)
      .locator(".js-line")
      .evaluateAll((lines) => lines.map(({ style }) => style.stroke));
    assert.equal(colours.length, names.length);
    assert.equal(await report.card(title).locator(".js-fill").count(), names.length);
    names.forEach((name, i) => {
      assert.equal(colourOf.get(name) ?? colours[i], colours[i]);
      colourOf.set(name, colours[i]);
    });
  }
  assert.deepEqual([...colourOf.keys()], Object.keys(dozen.means));
  assert.equal(new Set(colourOf.values()).size, 12);

  const rows = await report.numbers("Rating");
  for (const [name, means] of Object.entries(dozen.means)) {
    const own = rows.filter((row) => row.Series === name);
    const { Rating, Low, High, Seeds } = own.at(-1);
    assertNear(Rating, means.rating);
    assertNear(own.at(-1)["Processor time (seconds)"], means.cpu_seconds);
    assert.deepEqual(
      [own.length, Low, High, Seeds],
      [4, means.lowest_rating, means.highest_rating, 3],
    );
  }
  assert.equal(await report.page.locator("header li").count(), 12);
});

test("each of a study's comparisons has its curve over the budget", async () => {
  const rows = await (await read("study/report.html")).numbers("Comparisons, over the budget");
  assert.deepEqual(
    rows.map((row) => [row.Series, row["Share of the budget (%)"], row["Lead (Elo)"], row.Low]),
    dozen.comparisons.flatMap(({ a, curve }) =>
      curve.map(({ share, elo, elo_low: low }) => [a, 100 * share, elo, low]),
    ),
  );
});

test("every interval is drawn whole, and one with an open end has an arrow", async () => {
  const { card } = await read("study/report.html");
  const frame = await card("Comparisons").locator(".nsewdrag, .ewdrag").first().boundingBox();
  const bars = await card("Comparisons")
    .locator(".js-line")
    .evaluateAll((lines) => lines.map((line) => line.getBoundingClientRect().toJSON()));
  const lengths = dozen.comparisons.map(({ elo_low: low, elo_high: high }) => high - low);
  assert.equal(bars.length, 11);
  bars.forEach(({ left, right, width }, i) => {
    assert.ok(left > frame.x && right < frame.x + frame.width);
    assert.ok(Math.abs(width - (bars[0].width * lengths[i]) / lengths[0]) < 1);
  });

  study(
    "swept",
    "seeds=1",
    "budget.games=200",
    "compare.games=4",
    "compare.against=[normal, best]",
  );
  const swept = await read("swept/report.html");
  const opening = await swept.page.locator("header li", { hasText: /^normal/ }).innerText();
  assert.match(opening, /95% interval.* of 11 comparisons with other arms/);
  assert.match(await swept.card("Against best").locator(".plot").textContent(), /at most [+-]\d+/);
  const marks = await swept.page.evaluate(() =>
    [...document.querySelectorAll(".plot")].flatMap(({ data }) =>
      data.map((each) => each.marker?.symbol),
    ),
  );
  assert.ok(marks.includes("triangle-left"));
});

test("a plot against an arm has all of that arm's comparisons", async () => {
  const { comparisons } = study("all", "seeds=2", "budget.games=100", "compare.against=[]");
  assert.equal(comparisons.length, 66);
  const report = await read("all/report.html");
  await report.page.getByText("18 more plots").click();
  const rival = "genetic-population-5-selection-best";
  const leads = comparisons.flatMap(({ a, b, elo }) =>
    b === rival ? [[a, elo]] : a === rival ? [[b, 0 - elo]] : [],
  );
  const rows = await report.numbers(`Against ${rival}`);
  assert.equal(rows.length, 11);
  assert.deepEqual(
    rows.map((row) => [row.Arm, row.Elo]),
    leads,
  );
});

test("against games, each arm is at its own count", async () => {
  const { arms } = c4lab(
    "experiment",
    "quick",
    "--out",
    "timed",
    ...settings("budget.cpu=0.5s", "compare.games=20"),
  );
  const [normal, genetic] = [arms.normal.games, arms.genetic.games];
  assert.notEqual(normal, genetic);
  const report = await read("timed/report.html");
  await report.plotAgainst("Games played");
  const title = await report.page
    .locator("h3", { hasText: /^\w+ against \w+$/ })
    .first()
    .innerText();
  const last = (await report.numbers(title)).at(-1);
  assert.deepEqual(
    [last["Games played, normal"], last["Games played, genetic"]],
    [normal, genetic],
  );
  const wins = await report.numbers("Wins and draws at each comparison");
  const endOf = (name) => wins.findLast(({ Series }) => Series === name)["Games played"];
  assert.deepEqual([endOf("normal wins"), endOf("genetic wins")], [normal, genetic]);
});

test("column use has the line that a collapse must pass", async () => {
  const { card } = await read("a/report.html");
  const line = await card("Column use").locator(".shapelayer path").boundingBox();
  const tick = await card("Column use").locator(".ytick", { hasText: "60" }).boundingBox();
  assert.ok(Math.abs(line.y - (tick.y + tick.height / 2)) < 3);
  assert.match(await card("Column use").innerText(), /only if one column passes the dashed line/);
});

test("an overlay names each run in its headline, legends and labels, as text", async () => {
  const report = await read(c4lab("report", "a", "b", "--out", "both.html").report);
  assert.deepEqual(await report.page.locator("h1").allInnerTexts(), [
    `Run =1+1: ${summary.verdict_text}`,
    `Run ${markup}: ${second.verdict_text}`,
  ]);
  assert.ok((await report.legend("Rating")).includes(`${markup}: genetic`));
  await report.card("Rating").locator(".point").last().hover({ force: true });
  await report
    .card("Rating")
    .locator(".hovertext", { hasText: `${markup}:genetic` })
    .waitFor();
  const rows = await report.numbers("Rating");
  assert.deepEqual([...new Set(rows.map(({ Run }) => Run))], ["'=1+1", markup]);

  const twice = await read(c4lab("report", "a", "a/normal", "--out", "twice.html").report);
  assert.deepEqual(await twice.page.locator(".about b").allInnerTexts(), ["a", "a (2)"]);
  assert.match(await twice.page.locator("h1").last().innerText(), /^Run a \(2\): normal rates/);
});

test("generations are whole, even if there was only one", async () => {
  const { arms } = experiment("once", "budget.games=600");
  assert.equal(arms.genetic.generations, 1);
  const report = await read("once/report.html");
  for (const title of [
    "Fitness spread",
    "Diversity",
    "The champions' ages",
    "Family tree of genetic",
  ]) {
    const ticks = await report.ticks(title);
    assert.ok(ticks.includes("1") && ticks.every((tick) => /^\d$/.test(tick)), String(ticks));
    assert.equal(new Set(ticks).size, ticks.length);
  }
});

test("a report has the run's name, and nothing of the home folder", async () => {
  const place = join(folder, "private/run");
  const against = `compare.against=${join(folder, "a/normal")}`;
  c4lab(
    "train",
    "normal",
    "--out",
    place,
    ...settings("budget.games=100", "compare.games=2", against),
  );
  c4lab("report", place, "a", "--out", "passed-on.html");
  for (const file of ["private/run/report.html", "passed-on.html"]) {
    const text = readFileSync(join(folder, file), "utf8");
    assert.ok(!text.includes(folder) && !text.includes("private/run"));
    const { page } = await read(file);
    assert.match(await page.locator(".about").first().innerText(), /^normal: finished/);
  }
});

test("on a phone, a swipe on a plot scrolls the page", async () => {
  const report = await read("a/report.html", phone);
  const plot = report.card("Rating").locator(".plot");
  await plot.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await plot.boundingBox();
  const [ticks, top] = [await report.ticks("Rating"), await report.page.evaluate("scrollY")];
  const device = await report.page.context().newCDPSession(report.page);
  const touch = (type, ...touchPoints) =>
    device.send("Input.dispatchTouchEvent", { type, touchPoints });
  const along = (step) => ({ x: x + width / 2 + 3 * step, y: y + height / 2 - 10 * step });
  await touch("touchStart", along(0));
  for (let step = 1; step <= 10; step++) {
    await touch("touchMove", along(step));
  }
  await touch("touchEnd");
  await report.page.waitForFunction((before) => scrollY > before + 50, top);
  assert.deepEqual(await report.ticks("Rating"), ticks);
});

for (const width of [320, 390]) {
  test(`a study is legible at ${width} px, with each answer beside its pair`, async () => {
    const report = await read("study/report.html", { ...phone, viewport: { width, height: 700 } });
    await report.page.locator(".stacked").first().waitFor();
    const faults = await report.page.evaluate(() => {
      const box = (part) => part.getBoundingClientRect();
      const texts = [...document.querySelectorAll(".plot text, td, .legend button, p")];
      const isSmall = (text) => parseFloat(getComputedStyle(text).fontSize) < 12;
      const isCut = (text) => box(text).right > box(text.closest("figure, header")).right + 1;
      const isCrowded = (legend) => box(legend).height > box(legend.nextElementSibling).height;
      return [
        ...texts.filter((text) => isSmall(text) || isCut(text)),
        ...[...document.querySelectorAll(".legend")].filter(isCrowded),
      ].map(({ textContent }) => textContent);
    });
    assert.deepEqual(faults, []);
    assert.equal(await report.page.evaluate("document.documentElement.scrollWidth"), width);
    const labels = await report.card("Comparisons").locator(".annotation").allTextContents();
    assert.equal(labels.length, 11);
    assert.ok(
      labels.every((label) =>
        /against ?normal.*\(.* to .*\):.*(stronger|inconclusive)/.test(label),
      ),
    );
  });
}

for (const stored of ["run-v1", "study-v1", "pair-study-v1"]) {
  test(`the stored ${stored} has its plots`, async () => {
    c4lab("report", resolve("tests/stored", stored), "--out", "stored.html");
    const report = await read("stored.html");
    assert.ok((await report.legend("Wins against random")).length >= 2);
  });
}
