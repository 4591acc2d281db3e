// The arms of an experiment against each other.

import { type Chart, type Point, type Series } from "./chart";
import { type Comparison, type Match, meanSpent } from "./data";
import { table } from "../dom";
import { type Axis, type Entry, grey } from "./view";

export function eloPoint(x: number, match: Match): Point {
  return { x, y: match.elo, low: match.elo_low, high: match.elo_high };
}

function seriesOf(
  entries: Entry[],
  make: (entry: Entry, first: Comparison) => Omit<Series, "run">[],
): Series[] {
  return entries.flatMap((entry) => {
    const first = entry.run.comparisons[0];
    const prefix = entries.length > 1 ? `${entry.label}: ` : "";
    return (first ? make(entry, first) : []).map((series) => ({
      ...series,
      run: entry.label,
      name: prefix + series.name,
    }));
  });
}

function colourOf(entry: Entry, name: string): string {
  return entry.contenders.find(({ arm }) => arm.name === name)?.colour ?? grey;
}

export function resultsChart(entries: Entry[], axis: Axis): Chart {
  return {
    title: "Wins and draws at each comparison",
    note: "The champions play each opening from both sides.",
    x: axis.title,
    y: "Games",
    yAxis: { rangemode: "tozero" },
    series: seriesOf(entries, (entry, { a, b }) => {
      const points = (key: "wins" | "draws" | "losses"): Point[] =>
        entry.run.comparisons.map((row) => ({ x: axis.of(meanSpent(row.arms)), y: row[key] }));
      return [
        { name: `${a} wins`, colour: colourOf(entry, a), points: points("wins") },
        { name: "draws", colour: grey, style: "dashed", points: points("draws") },
        { name: `${b} wins`, colour: colourOf(entry, b), points: points("losses") },
      ];
    }),
  };
}

export function resultsTable(comparisons: Comparison[], axis: Axis): HTMLElement {
  const { a, b } = comparisons[0] ?? { a: "", b: "" };
  const count = (value: number): string =>
    value.toLocaleString("en", { maximumFractionDigits: value < 1000 ? 2 : 0 });
  const signed = (value: number): string =>
    value.toLocaleString("en", { maximumFractionDigits: 0, signDisplay: "exceptZero" });
  const interval = (row: Comparison): string => {
    if (row.score === 0 || row.score === 1) {
      return row.score === 1
        ? `at least ${signed(row.elo_low)}`
        : `at most ${signed(row.elo_high)}`;
    }
    return `${signed(row.elo_low)} to ${signed(row.elo_high)}`;
  };
  return table(
    [axis.title, `${a} wins`, "Draws", `${b} wins`, `Elo of ${a}`, "95% interval"],
    comparisons.map((row) => [
      ...[axis.of(meanSpent(row.arms)), row.wins, row.draws, row.losses].map(count),
      signed(row.elo),
      interval(row),
    ]),
  );
}

export function eloChart(entries: Entry[], axis: Axis): Chart {
  return {
    title: "Elo difference",
    note: "The band is the 95% interval. Where it includes zero, the match was inconclusive.",
    x: axis.title,
    y: "Elo",
    yAxis: { rangemode: "tozero" },
    series: seriesOf(entries, (entry, { a, b }) => [
      {
        name: `${a} minus ${b}`,
        colour: colourOf(entry, a),
        points: entry.run.comparisons.map((row) => eloPoint(axis.of(meanSpent(row.arms)), row)),
      },
    ]),
  };
}
