// Lines, bands, bars and dots on two axes.

import type { Data, Layout } from "plotly.js";

import type { Cell } from "./download";
import {
  axisStyle,
  type Drawing,
  type Figure,
  type Key,
  layoutStyle,
  plain,
  wrapped,
} from "./drawing";
import { grey } from "./view";

export interface Point {
  x: number;
  y: number;
  low?: number;
  high?: number;
  /** For its label, and as more columns of the CSV. */
  facts?: Record<string, Cell>;
}

export interface Series extends Key {
  run: string;
  /** A null breaks the line. */
  points: (Point | null)[];
  /** With several, it is their mean, in a band from the lowest to the highest. */
  seeds?: number;
}

type AxisOptions = Partial<Layout["xaxis"]> & { isWhole?: boolean };

export interface Chart {
  title: string;
  note: string;
  /** What the band around a single seed's line is. */
  band?: string;
  x: string;
  y: string;
  series: Series[];
  /** Levels to measure the lines by. */
  guides?: { name: string; y: number }[];
  style?: Key["style"];
  xAxis?: AxisOptions;
  yAxis?: AxisOptions;
}

function pointsOf(series: Series): Point[] {
  return series.points.filter((point) => point !== null);
}

function hasBand(series: Series): boolean {
  return pointsOf(series).some(({ low }) => low !== undefined);
}

function band(series: Series, opacity: number): Data {
  const points = pointsOf(series);
  const back = points.toReversed();
  return {
    type: "scatter",
    x: [...points, ...back].map(({ x }) => x),
    y: [...points.map(({ high, y }) => high ?? y), ...back.map(({ low, y }) => low ?? y)],
    mode: "none",
    fill: "toself",
    fillcolor: series.colour,
    opacity,
    hoverinfo: "skip",
  };
}

function trace(series: Series, scale: number): Data {
  const { colour, style } = series;
  const points = pointsOf(series);
  const label = (point: Point | null): string =>
    [
      series.name.replace(/: /, ":\n"),
      ...Object.entries(point?.facts ?? {}).map((fact) => fact.join(": ")),
    ]
      .map((line) => plain(line).replace("\n", "<br>"))
      .join("<br>");
  const shared = {
    x: series.points.map((point) => point?.x ?? null),
    y: series.points.map((point) => point?.y ?? null),
    hovertext: series.points.map(label),
    hoverinfo: style === "links" ? "skip" : "x+y+text",
    // A band through one point has no width.
    error_y: {
      type: "data",
      visible: hasBand(series) && (points.length === 1 || style === "bars"),
      array: points.map(({ high, y }) => (high ?? y) - y),
      arrayminus: points.map(({ low, y }) => y - (low ?? y)),
      color: style === "bars" ? grey : colour,
      thickness: 1.5 * scale,
      width: 3 * scale,
    },
  } satisfies Data;
  if (style === "bars") {
    return { ...shared, type: "bar", marker: { color: colour } };
  }
  const isSparse = points.length <= 24 && style !== "links";
  return {
    ...shared,
    type: "scatter",
    mode: style === "dots" ? "markers" : isSparse ? "lines+markers" : "lines",
    line: {
      color: colour,
      width: (style === "links" ? 0.8 : 2) * scale,
      dash: style === "dashed" ? "dash" : style === "dotted" ? "dot" : "solid",
    },
    marker: { color: colour, size: 6.5 * scale, symbol: series.mark },
  };
}

/** Their names stand in the margin, where no line crosses them. */
function guides(levels: NonNullable<Chart["guides"]>, scale: number): Partial<Layout> {
  const [width, size] = [62 * scale, 12 * scale];
  const line = { color: grey, width: 1.6 * scale, dash: "dash" } as const;
  const across = { type: "line", layer: "below", xref: "paper", x0: 0, x1: 1, line } as const;
  const beside = { xref: "paper", x: 1, xanchor: "left", align: "left", showarrow: false } as const;
  return {
    margin: { ...layoutStyle(scale).margin, r: width + 6 * scale },
    shapes: levels.map(({ y }) => ({ ...across, y0: y, y1: y })),
    annotations: levels.map(({ name, y }) => {
      return { ...beside, y, text: wrapped(name, width, size).join("<br>"), font: { size } };
    }),
  };
}

function axis(title: string, options: AxisOptions, values: number[], scale: number): AxisOptions {
  // Plotly writes into the range that it is given, which other charts share.
  const { isWhole, ...rest } = structuredClone(options);
  const isShort = values.every((value) => Math.abs(value - (values[0] ?? 0)) < 10);
  return {
    ...axisStyle(title, scale),
    ...(isWhole && { tickformat: ",d", ...(isShort && { dtick: 1, rangemode: "normal" }) }),
    ...rest,
  };
}

function figure(chart: Chart, shown: Series[], scale: number): Figure {
  const points = shown.flatMap(pointsOf);
  const values = (key: "x" | "y"): number[] =>
    points.flatMap((point) =>
      key === "x" ? point.x : [point.low ?? point.y, point.high ?? point.y],
    );
  const banded = shown.filter((series) => hasBand(series) && series.style !== "bars");
  return {
    data: [
      ...banded.map((series) => band(series, banded.length > 4 ? 0.1 : 0.2)),
      ...shown.map((series) => trace(series, scale)),
    ],
    layout: {
      ...layoutStyle(scale),
      xaxis: { rangemode: "tozero", ...axis(chart.x, chart.xAxis ?? {}, values("x"), scale) },
      yaxis: axis(chart.y, chart.yAxis ?? {}, values("y"), scale),
      ...(chart.guides && guides(chart.guides, scale)),
    },
  };
}

function bandOf(chart: Chart, { seeds = 1 }: Series): string {
  return seeds > 1 ? "the lowest to the highest seed" : (chart.band ?? "");
}

function bandNote(chart: Chart): string {
  const banded = chart.series.filter(hasBand);
  const counts = banded.map(({ seeds = 1 }) => seeds).filter((seeds) => seeds > 1);
  const ofOne = counts.length < banded.length ? (chart.band ?? "") : "";
  if (counts.length === 0) {
    return ofOne && ` The band is ${ofOne}.`;
  }
  const span = [...new Set([Math.min(...counts), Math.max(...counts)])].join(" to ");
  const shape = chart.style === "bars" ? "whiskers" : "a band";
  return (
    ` Each arm is the mean of its ${span} seeds, with ${shape} from the lowest to the highest.` +
    (ofOne && ` With one seed, the band is ${ofOne}.`)
  );
}

function numbers(chart: Chart, shown: Series[], [from, to]: [number, number]): Cell[][] {
  const points = shown
    .filter(({ style }) => style !== "links")
    .flatMap((series) => pointsOf(series).map((point) => ({ series, point })))
    .filter(({ point }) => point.x >= from && point.x <= to);
  const facts = [...new Set(points.flatMap(({ point }) => Object.keys(point.facts ?? {})))];
  const isBanded = shown.some(hasBand);
  return [
    ["Run", "Series", chart.x, chart.y, ...(isBanded ? ["Low", "High", "Band"] : []), ...facts],
    ...points.map(({ series, point }) => [
      ...[series.run, series.name, point.x, point.y],
      ...(isBanded ? [point.low, point.high, hasBand(series) ? bandOf(chart, series) : ""] : []),
      ...facts.map((fact) => point.facts?.[fact]),
    ]),
  ];
}

/** None if it has nothing to show. */
export function chartDrawing(given: Chart): Drawing[] {
  const series = given.series
    .filter(({ points }) => points.length > 0)
    .map((each) => ({ style: given.style, ...each }));
  const chart = { ...given, series };
  const shown = (hidden: ReadonlySet<Key>): Series[] => series.filter((each) => !hidden.has(each));
  const drawing: Drawing = {
    title: chart.title,
    note: chart.note + bandNote(chart),
    runs: [...new Set(series.map(({ run }) => run))],
    axes: [chart.x, chart.y],
    keys: series,
    figure: (hidden, _, scale) => figure(chart, shown(hidden), scale),
    numbers: (hidden, x) => numbers(chart, shown(hidden), x),
  };
  return series.length > 0 ? [drawing] : [];
}
