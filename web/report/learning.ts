// What each arm has learned, and how its training went.

import { type Chart, type Point, type Series } from "./chart";
import { landmarks, type Row, rowsOf } from "./data";
import { eloPoint } from "./matches";
import { perArm, percentAxis, type Sample } from "./series";
import { type Axis, contenders } from "./view";

type Diagnosis = Row<"diagnosis">;

const band = "the 95% interval";

function overTime(axis: Axis, value: (row: Diagnosis) => Omit<Point, "x"> | undefined): Series[] {
  return perArm("diagnosis", (rows) =>
    rows.flatMap((row) => {
      const point = value(row);
      return point ? [{ ...point, x: axis.of(row), at: row.share }] : [];
    }),
  );
}

/** The reference players up to the first above this rating, where their names have room. */
function ratingGuides(top: number): typeof landmarks.players {
  const guides: typeof landmarks.players = [];
  for (const player of landmarks.players) {
    const below = guides.at(-1)?.y ?? -Infinity;
    if (below < top && player.y - below > 100) {
      guides.push(player);
    }
  }
  return guides;
}

export function ratingChart(axis: Axis): Chart {
  const series = overTime(axis, ({ rating: y, rating_low: low, rating_high: high }) =>
    y === undefined ? undefined : { y, low: low ?? y, high: high ?? y },
  );
  const points = series.flatMap((each) => each.points);
  const least = points.reduce((lowest, point) => Math.min(lowest, point?.low ?? 0), 0);
  const top = points.reduce((highest, point) => Math.max(highest, point?.high ?? 0), 0);
  const guides = ratingGuides(top);
  const most = Math.max(top, guides.at(-1)?.y ?? 0, 100);
  return {
    title: "Rating",
    note: "How strong each arm became for the compute that it spent. Higher is stronger, and the dashed lines are fixed opponents.",
    band,
    x: axis.title,
    y: "Rating",
    yAxis: { range: [least - 0.02 * most, 1.08 * most] },
    series,
    guides,
  };
}

export function playCharts(axis: Axis): Chart[] {
  const x = axis.title;
  const percent = (share: (row: Diagnosis) => number): Pick<Chart, "x" | "yAxis" | "series"> => ({
    x,
    yAxis: percentAxis,
    series: overTime(axis, (row) => ({ y: 100 * share(row) })),
  });
  const helped = new Set(contenders.filter(({ arm }) => arm.looks_ahead).map(({ label }) => label));
  const byTheRules =
    helped.size > 0
      ? ` The rules do it for an arm that looks ahead: ${[...helped].join(", ")}.`
      : "";
  const [graded] = contenders.flatMap(({ arm }) => rowsOf(arm.seeds.flat(), "diagnosis"));
  const collapse = [{ name: "risk of collapse", y: 100 * landmarks.collapsed_share }];
  return [
    {
      title: "Mistakes against perfect play",
      note: "Moves that turn a win into a draw or a loss, or a draw into a loss. Lower is better.",
      band,
      x,
      y: "Mistakes (% of positions)",
      yAxis: { rangemode: "tozero" },
      series: overTime(axis, (row) => {
        const { rate, low, high } = row.grade.of_all;
        return { y: 100 * rate, low: 100 * low, high: 100 * high };
      }),
      guides: [{ name: "random play", y: 100 * (graded?.grade.of_all.random ?? 0) }],
    },
    {
      title: "Each arm against its earlier self",
      note: "The champion against that of the comparison before; the first, against an untrained one. Above zero, it is still improving.",
      band,
      x,
      y: "Lead (Elo)",
      yAxis: { rangemode: "tozero" },
      series: overTime(axis, (row) => eloPoint(0, row.against_earlier_self)),
    },
    {
      title: "Wins taken",
      note: `How often it completes a line when it can.${byTheRules}`,
      y: "Taken (%)",
      ...percent((row) => row.takes),
    },
    {
      title: "Threats blocked",
      note: `How often it stops the opponent from completing a line.${byTheRules}`,
      y: "Blocked (%)",
      ...percent((row) => row.blocks),
    },
    {
      title: "Column use",
      note: "Where the latest champion plays. It has collapsed only if one column passes the dashed line and it also fails to block most threats.",
      x: "Column",
      y: "Moves (%)",
      xAxis: { isWhole: true },
      yAxis: percentAxis,
      style: contenders.length <= 4 ? "bars" : undefined,
      series: perArm("diagnosis", (rows) =>
        (rows.at(-1)?.column_use ?? []).map((use, i) => ({ x: i + 1, y: 100 * use })),
      ),
      guides: collapse,
    },
    {
      title: "The most-used column",
      note: "Its share of the moves. Even use would be 14%.",
      y: "Moves (%)",
      ...percent((row) => row.top_column_share),
      guides: collapse,
    },
    {
      title: "Wins against random",
      note: "An easy test: stacking one column already wins most games.",
      y: "Games won (%)",
      ...percent((row) => row.beats_random),
    },
  ];
}

export function trainingCharts(axis: Axis): Chart[] {
  const sample = (row: Row<"training">, y: number): Sample => ({
    x: axis.of(row),
    at: row.share,
    y,
  });
  const speeds = (rows: Row<"training">[]): Sample[] => {
    const shortest = (rows.at(-1)?.train_seconds ?? 0) / 200;
    const samples: Sample[] = [];
    let start = { games: 0, train_seconds: 0 };
    for (const row of rows) {
      const seconds = row.train_seconds - start.train_seconds;
      if (seconds > shortest) {
        samples.push(sample(row, (row.games - start.games) / seconds));
        start = row;
      }
    }
    return samples;
  };
  const own = new Map(contenders.flatMap(({ arm }) => arm.plots).map((plot) => [plot.key, plot]));
  return [
    {
      title: "Loss",
      note: "On the arm's own games. A low loss means predictable play, not strong play.",
      x: axis.title,
      y: "Mean loss",
      series: perArm("training", (rows) =>
        rows.filter(({ loss }) => loss !== 0).map((row) => sample(row, row.loss)),
      ),
    },
    {
      title: "Speed",
      note: "Of the whole arm, while it trains.",
      x: axis.title,
      y: "Games a second",
      yAxis: { rangemode: "tozero" },
      series: perArm("training", speeds),
    },
    ...[...own.values()].map(({ key, title, note }) => ({
      title,
      note,
      x: axis.title,
      y: title,
      series: perArm("training", (rows) =>
        rows.flatMap((row) => {
          const value: unknown = Reflect.get(row, key);
          return typeof value === "number" ? [sample(row, value)] : [];
        }),
      ),
    })),
  ];
}
