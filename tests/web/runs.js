// Small runs to write reports of.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { c4lab, folder, settings } from "./lab.js";

export function experiment(out, ...more) {
  const small = ["budget.games=3600", "genetic.population=4", "compare.games=100"];
  return c4lab("experiment", "quick", "--out", out, ...settings(...small, ...more));
}

/** Twelve arms, each against the first, in three seeds and four stages. */
export function study(out, ...more) {
  const config = `
    name: dozen
    seeds: 3
    budget: {games: 2400}
    compare: {every: 25%, games: 40, against: normal}
    network: {hidden: [16]}
    series: {games: 20}
    learner: {moves: sampled}
    arms:
      normal: {learner.rate: 0.02}
      other: {sweep: {learner.rate: [0.00001, 0.001, 0.003, 0.01, 0.03]}}
      genetic:
        sweep: {genetic.population: [4, 5, 6], genetic.selection: [best, tournament]}`;
  writeFileSync(join(folder, "study.yaml"), config);
  return c4lab("experiment", "study.yaml", "--out", out, ...settings(...more));
}
