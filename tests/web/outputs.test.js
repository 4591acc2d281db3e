// The page's engine against the native one.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";

import { c4lab, settings } from "./lab.js";
import { sitDown } from "./table.js";

const sampled = ["random", "--count", "1000", "--first-ply", "3", "--last-ply", "41"];
const { positions } = c4lab("sample", ...sampled);

function trained(preset, ...sets) {
  const name = [preset, ...sets].join("-").replaceAll(/\W/g, "-");
  const all = ["budget.games=256", "compare.games=2", "series.games=32", ...sets];
  return c4lab("train", preset, "--out", name, ...settings(...all)).folder;
}

async function shownFor(player, some) {
  c4lab("export", player, "--out", "play.html");
  const table = await sitDown("play.html");
  await table.set("Column weights", true);
  return table.readWeights(some);
}

function largestGap(shown, native) {
  const blanks = (numbers) => numbers.map((number) => number === null);
  assert.deepEqual(blanks(shown), blanks(native));
  return Math.max(...shown.map((number, i) => Math.abs(number - native[i])));
}

for (const [kind, model] of Object.entries({
  perceptron: () => trained("normal"),
  "perceptron with two heads": () => trained("alphazero", "network.kind=perceptron"),
  residual: () => trained("normal", "network.kind=residual", "network.channels=8"),
  pattern: () => "best",
  "user's": () => resolve("tests/stored/module-v2"),
  "user's plain": () => resolve("tests/stored/perceptron-v2.safetensors"),
  "re-imported": () => c4lab("export", "gauge", "--out", "gauge.onnx").file,
})) {
  test(`a ${kind} network gives the native outputs on 1,000 positions`, async (t) => {
    const player = model();
    const shown = await shownFor(player, positions);
    const moves = c4lab("move", player, ...positions, "--scores").positions;
    const outputs = c4lab("evaluate", player, ...positions).positions;
    const gap = largestGap(
      shown.flatMap(({ scores, value }) => [...scores, value]),
      moves.flatMap(({ scores }, i) => [...scores, outputs[i].value ?? null]),
    );
    t.diagnostic(`largest difference: ${gap}`);
    assert.ok(gap < 1e-4);
  });
}

for (const player of ["minimax:depth=5,heuristic=weighted", "negamax", "lookahead", "perfect"]) {
  test(`${player} gives the native scores`, async () => {
    const some = positions.filter(({ length }) => length > 16).slice(0, 50);
    const shown = await shownFor(player, some);
    const native = c4lab("move", player, ...some, "--scores").positions;
    const scoresOf = (answers) => answers.flatMap(({ scores }) => scores);
    assert.ok(largestGap(scoresOf(shown), scoresOf(native)) < 1e-12);
  });
}
