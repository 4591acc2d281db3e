// The two arms of an experiment against each other.

import { type Chart, type Point, type Series } from "./chart";
import { type Elo, type Match, type Run, runs, type Spent } from "./data";
import type { Table } from "./table";
import { type Axis, grey, labelled, lookOf } from "./view";

export function eloPoint(x: number, { elo, elo_low: low, elo_high: high }: Elo): Point {
  return { x, y: elo, low: low ?? elo, high: high ?? elo };
}

export function signed(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 0, signDisplay: "exceptZero" });
}

/** 1 or -1 after a sweep, which sets no bound on that side, and otherwise 0. */
export function openEnd({ elo_low: low, elo_high: high }: Elo): number {
  return Number(high === null) - Number(low === null);
}

export function intervalText(elo: Elo): string {
  const [low, high] = [signed(elo.elo_low ?? 0), signed(elo.elo_high ?? 0)];
  return [`at most ${high}`, `${low} to ${high}`, `at least ${low}`][openEnd(elo) + 1] ?? "";
}

function count(value: number): string {
  if (Number.isNaN(value)) return "";
  return value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 2 : 0 });
}

/** Arms spend differently, so a moment has no one place on the axis. */
function spentBy(name: string, arms: Record<string, Spent>, axis: Axis): number {
  const spent = arms[name];
  return spent ? axis.of(spent) : NaN;
}

function seriesOf(make: (run: Run, a: string, b: string) => Omit<Series, "run">[]): Series[] {
  return runs.flatMap((run) => {
    const first = run.matches[0];
    return (first ? make(run, first.a, first.b) : []).map((series) => ({
      ...series,
      run: run.name,
      name: labelled(run, series.name),
    }));
  });
}

export function matchCharts(axis: Axis): Chart[] {
  const at = (name: string, { arms }: Match): number => spentBy(name, arms, axis);
  return [
    {
      title: "The lead",
      note: "Above zero, the arm that is named first is ahead, and each point is at what that arm had spent.",
      band: "the 95% interval; where it includes zero, the match was inconclusive",
      x: axis.title,
      y: "Lead (Elo)",
      yAxis: { rangemode: "tozero" },
      series: seriesOf((run, a, b) => [
        {
          name: `${a} over ${b}`,
          ...lookOf(run, a),
          points: run.matches.map((match) => eloPoint(at(a, match), match)),
        },
      ]),
    },
    {
      title: "Wins and draws at each comparison",
      note: "The champions play each opening from both sides. Each arm's wins are at what it had spent itself, and the draws are at the first arm's.",
      x: axis.title,
      y: "Games",
      yAxis: { rangemode: "tozero", isWhole: true },
      series: seriesOf((run, a, b) => {
        const points = (name: string, key: "wins" | "draws" | "losses"): Point[] =>
          run.matches.map((match) => ({ x: at(name, match), y: match[key] }));
        return [
          { name: `${a} wins`, ...lookOf(run, a), points: points(a, "wins") },
          {
            name: "draws",
            colour: grey,
            mark: "circle",
            style: "dashed",
            points: points(a, "draws"),
          },
          { name: `${b} wins`, ...lookOf(run, b), points: points(b, "losses") },
        ];
      }),
    },
  ];
}

export function matchTable(run: Run, axis: Axis): Table {
  const { matches } = run;
  const { a, b } = matches[0] ?? { a: "", b: "" };
  const step = Math.ceil(matches.length / 50);
  const shown = matches.filter((_, i) => (matches.length - 1 - i) % step === 0);
  const thinned = step > 1 ? ` This is one in ${String(step)}; the plots have more.` : "";
  return {
    title: labelled(run, `${a} against ${b}`),
    note: `A row for each comparison, with the latest last.${thinned}`,
    runs: [run.name],
    axes: [axis.title],
    words: [],
    rows: [
      [
        ...[a, b].map((name) => `${axis.title}, ${name}`),
        ...[`${a} wins`, "Draws", `${b} wins`, `Elo of ${a}`, "95% interval"],
      ],
      ...shown.map((match) => [
        ...[a, b].map((name) => count(spentBy(name, match.arms, axis))),
        ...[match.wins, match.draws, match.losses].map(count),
        signed(match.elo),
        intervalText(match),
      ]),
    ],
  };
}

export function changeTable(run: Run, axis: Axis): Table {
  const names = [...new Set(run.changes.flatMap(({ arms }) => Object.keys(arms)))];
  const words = ["Changed", "From", "To"];
  return {
    title: labelled(run, "Settings that changed on the way"),
    note: "With what each arm had spent by then.",
    runs: [run.name],
    axes: [axis.title],
    words,
    rows: [
      [...words, ...names.map((name) => `${axis.title}, ${name}`)],
      ...run.changes.map(({ key, from, to, arms }) => [
        ...[key, from, to],
        ...names.map((name) => count(spentBy(name, arms, axis))),
      ]),
    ],
  };
}
