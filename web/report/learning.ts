// What each arm has learned, and how its training went.

import { type Chart, type Point } from "./chart";
import { type Row } from "./data";
import { eloPoint } from "./matches";
import { perArm, percentAxis } from "./series";
import { type Axis, type Entry, grey } from "./view";

type Diagnosis = Row<"diagnosis">;

export function strengthCharts(entries: Entry[], axis: Axis): Chart[] {
  const percent =
    (share: (row: Diagnosis) => number) =>
    (rows: Diagnosis[]): Point[] =>
      rows.map((row) => ({ x: axis.of(row), y: 100 * share(row) }));
  const mistakes = (rows: Diagnosis[]): Point[] =>
    rows.map((row) => {
      const { rate, low, high } = row.grade.of_all;
      return { x: axis.of(row), y: 100 * rate, low: 100 * low, high: 100 * high };
    });
  const ofRandom = perArm(
    entries,
    "diagnosis",
    percent((row) => row.grade.of_all.random),
  )
    .toSorted((one, other) => (other.points.at(-1)?.x ?? 0) - (one.points.at(-1)?.x ?? 0))
    .slice(0, 1)
    .map((series) => ({
      ...series,
      name: "random player",
      colour: grey,
      style: "dashed" as const,
    }));
  const ratings = (rows: Diagnosis[]): Point[] =>
    rows.flatMap(({ rating: y, rating_low: low, rating_high: high, ...row }) =>
      y === undefined ? [] : [{ x: axis.of(row), y, low: low ?? y, high: high ?? y }],
    );
  const helped = entries
    .flatMap((entry) => entry.contenders)
    .filter(({ arm }) => arm.looks_ahead)
    .map(({ arm }) => arm.name);
  const byTheRules =
    helped.length > 0
      ? ` The rules do both for an arm that looks ahead: ${[...new Set(helped)].join(", ")}.`
      : "";
  const x = axis.title;
  return [
    {
      title: "Rating",
      note: "On a fixed scale where random play is 0, so any two runs can be compared. The band is the 95% interval.",
      x,
      y: "Rating (Elo)",
      yAxis: { rangemode: "tozero" },
      series: perArm(entries, "diagnosis", ratings),
    },
    {
      title: "Each arm against its earlier self",
      note: "The champion against that of the comparison before; the first, against an untrained one. Above zero, it is still improving.",
      x,
      y: "Elo",
      yAxis: { rangemode: "tozero" },
      series: perArm(entries, "diagnosis", (rows) =>
        rows.map((row) => eloPoint(axis.of(row), row.against_earlier_self)),
      ),
    },
    {
      title: "Mistakes against perfect play",
      note: "Moves that turn a win into a draw or a loss, or a draw into a loss. Lower is better.",
      x,
      y: "Mistakes (% of positions)",
      yAxis: { rangemode: "tozero" },
      series: [...perArm(entries, "diagnosis", mistakes), ...ofRandom],
    },
    {
      title: "Takes and blocks",
      note: `How often it takes a win that is at hand, and blocks one that threatens.${byTheRules}`,
      x,
      y: "Found (%)",
      yAxis: percentAxis,
      series: [
        ...perArm(
          entries,
          "diagnosis",
          percent((row) => row.takes),
          { suffix: " takes" },
        ),
        ...perArm(
          entries,
          "diagnosis",
          percent((row) => row.blocks),
          {
            suffix: " blocks",
            style: "dashed",
          },
        ),
      ],
    },
    {
      title: "Column use",
      note: "Where the latest champion plays. One tall bar means that it has collapsed.",
      x: "Column",
      y: "Moves (%)",
      xAxis: { dtick: 1, rangemode: "normal" },
      yAxis: percentAxis,
      series: perArm(
        entries,
        "diagnosis",
        (rows) => (rows.at(-1)?.column_use ?? []).map((use, i) => ({ x: i + 1, y: 100 * use })),
        { style: "bars" },
      ),
    },
    {
      title: "The most-used column",
      note: "Its share of the moves. Even use would be 14%.",
      x,
      y: "Moves (%)",
      yAxis: percentAxis,
      series: perArm(
        entries,
        "diagnosis",
        percent((row) => row.top_column_share),
      ),
    },
    {
      title: "Wins against random",
      note: "A low bar: stacking one column already wins about three games in four.",
      x,
      y: "Games won (%)",
      yAxis: percentAxis,
      series: perArm(
        entries,
        "diagnosis",
        percent((row) => row.beats_random),
      ),
    },
  ];
}

export function trainingCharts(entries: Entry[], axis: Axis): Chart[] {
  const speeds = (rows: Row<"training">[]): Point[] => {
    const shortest = (rows.at(-1)?.train_seconds ?? 0) / 200;
    const points: Point[] = [];
    let start = { games: 0, train_seconds: 0 };
    for (const row of rows) {
      const seconds = row.train_seconds - start.train_seconds;
      if (seconds > shortest) {
        points.push({ x: axis.of(row), y: (row.games - start.games) / seconds });
        start = row;
      }
    }
    return points;
  };
  return [
    {
      title: "Loss",
      note: "On the arm's own games. A low loss means predictable play, not strong play.",
      x: axis.title,
      y: "Mean loss",
      series: perArm(entries, "training", (rows) =>
        rows.map((row) => ({ x: axis.of(row), y: row.loss })),
      ),
    },
    {
      title: "Speed",
      note: "Of the whole arm, while it trains.",
      x: axis.title,
      y: "Games a second",
      yAxis: { rangemode: "tozero" },
      series: perArm(entries, "training", speeds),
    },
  ];
}
