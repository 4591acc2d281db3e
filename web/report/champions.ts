// Whether training goes forward, or round in circles.

import { type Table } from "./table";
import { contenders, withFirstSeed } from "./view";

export function championTables(): Table[] {
  return contenders.map((contender) => ({
    title: `Champions of ${withFirstSeed(contender)}`,
    ...contender.arm.champions,
    runs: [contender.run.name],
    axes: [],
    words: [],
  }));
}
