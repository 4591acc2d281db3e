// How arms and compute are shown, the same in every plot.

import { type Arm, type Run, runs, type Spent } from "./data";

/** They read on white and on dark. Most colour-blind readers can tell the first four apart. */
const colours = [
  ...["#1f83d1", "#e06c00", "#009e73", "#cc79a7", "#8363d6", "#c9a000"],
  ...["#2cb5c9", "#d9344a", "#7fa832", "#9c6644", "#66779c", "#e040d8"],
];
export const grey = "#808080";
export const marks = ["circle", "square", "diamond", "triangle-up"] as const;

export interface Look {
  colour: string;
  mark: (typeof marks)[number];
}

/** An arm as the plots show it. */
export interface Contender extends Look {
  run: Run;
  arm: Arm;
  label: string;
}

/** The name, with its run's if the page has several. */
export function labelled(run: Run, name: string): string {
  return runs.length > 1 ? `${run.name}: ${name}` : name;
}

export const contenders: Contender[] = runs
  .flatMap((run) => run.arms.map((arm) => ({ run, arm, label: labelled(run, arm.name) })))
  .map((contender, index) => ({
    ...contender,
    colour: colours[index] ?? `hsl(${String((index * 137) % 360)},60%,${index % 2 ? "42" : "58"}%)`,
    mark: marks[(index + Math.floor(index / colours.length)) % marks.length] ?? "circle",
  }));

export function lookOf(run: Run, name: string): Look {
  const found = contenders.find((each) => each.run === run && each.arm.name === name);
  return { colour: found?.colour ?? grey, mark: found?.mark ?? "circle" };
}

export interface Axis {
  name: string;
  /** With the unit. */
  title: string;
  of: (spent: Spent) => number;
}

function timeAxis(name: string, clock: "train_seconds" | "cpu_seconds"): Axis {
  const longest = contenders
    .flatMap(({ arm }) => arm.seeds.flat())
    .reduce((most, row) => Math.max(most, row[clock]), 0);
  const units: [string, number][] = [
    ["days", 86400],
    ["hours", 3600],
    ["minutes", 60],
  ];
  const [unit, seconds] = units.find(([, size]) => longest >= 3 * size) ?? ["seconds", 1];
  return { name, title: `${name} (${unit})`, of: (spent) => spent[clock] / seconds };
}

const processorTime = timeAxis("Processor time", "cpu_seconds");
const trainingTime = timeAxis("Training time", "train_seconds");
const games: Axis = { name: "Games played", title: "Games played", of: (spent) => spent.games };
export const axes = [processorTime, trainingTime, games];

/** A processor's clock does not see a card's work. */
export const firstAxis = contenders.some(({ arm }) => arm.is_on_gpu) ? trainingTime : processorTime;

/** The label of what a study shows for only one of its seeds. */
export function withFirstSeed({ arm, label }: Contender): string {
  return arm.first_seed === undefined ? label : `${label}, seed ${String(arm.first_seed)}`;
}
