import { type Arm, type Run, type Spent } from "./data";

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const colours = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#000000"];
export const grey = "#767676";

export interface Axis {
  title: string;
  of: (spent: Spent) => number;
}

/** An arm as the plots show it. */
export interface Contender {
  arm: Arm;
  label: string;
  colour: string;
}

export interface Entry {
  run: Run;
  /** Tells the run from the others on the page. */
  label: string;
  contenders: Contender[];
}

export function entriesOf(runs: Run[]): Entry[] {
  let count = 0;
  return runs.map((run) => {
    const namesakes = runs.filter((other) => other.name === run.name).length;
    const label = namesakes > 1 ? run.folder : run.name;
    const contenders = run.arms.map((arm) => ({
      arm,
      label: runs.length > 1 ? `${label}: ${arm.name}` : arm.name,
      colour: colours[count++ % colours.length] ?? grey,
    }));
    return { run, label, contenders };
  });
}

export const gamesAxis: Axis = { title: "Games played", of: (spent) => spent.games };

export function timeAxis(runs: Run[], name: string, clock: "train_seconds" | "cpu_seconds"): Axis {
  const longest = runs
    .flatMap((run) => run.arms.flatMap((arm) => arm.rows as unknown as Spent[]))
    .reduce((most, row) => Math.max(most, row[clock]), 0);
  const units: [string, number][] = [
    ["days", 86400],
    ["hours", 3600],
    ["minutes", 60],
  ];
  const [unit, seconds] = units.find(([, size]) => longest >= 3 * size) ?? ["seconds", 1];
  return { title: `${name} (${unit})`, of: (spent) => spent[clock] / seconds };
}
