// A study's comparisons as bars, each below its own names and answer, so that any width will do.

import type { Annotations, Data } from "plotly.js";

import type { Caption } from "./card";
import type { Comparison } from "./data";
import {
  axisStyle,
  type Drawing,
  type Figure,
  fontSize,
  layoutStyle,
  plain,
  wrapped,
} from "./drawing";
import { intervalText, openEnd, signed } from "./matches";
import { grey } from "./view";

export type Interval = Comparison & { colour: string };

function answerOf(row: Interval): string {
  const answer = row.verdict === "inconclusive" ? row.verdict : `${row.verdict} is stronger`;
  return `${signed(row.elo)} (${intervalText(row)}): ${answer}`;
}

function bar(row: Interval, y: number, scale: number): Data[] {
  const color = row.verdict === "inconclusive" ? grey : row.colour;
  const open = openEnd(row);
  const symbol = ["triangle-left", "diamond", "triangle-right"][open + 1];
  const shared = { type: "scatter", hoverinfo: "x" } as const;
  const x = row.by_seed.map(({ elo }) => elo);
  return [
    {
      ...shared,
      mode: "markers",
      x,
      y: x.map(() => y + 8 * scale),
      marker: { color: grey, opacity: 0.6, size: 5 * scale },
    },
    {
      ...shared,
      mode: "lines+markers",
      marker: { color, symbol: "line-ns-open", size: 8 * scale, line: { width: 2 * scale } },
      x: [row.elo_low ?? row.elo, row.elo_high ?? row.elo],
      y: [y, y],
      line: { color, width: 4 * scale },
    },
    {
      ...shared,
      mode: "markers",
      x: [row.elo],
      y: [y],
      marker: { color, symbol, size: (open ? 16 : 11) * scale },
    },
  ];
}

/** The y axis counts pixels from the top. */
function figure(rows: Interval[], width: number, scale: number): Figure {
  const layout = layoutStyle(scale);
  const { l = 0, r = 0, t = 0, b = 0 } = layout.margin ?? {};
  const size = fontSize * scale;
  // An unseen mark keeps zero clear of the edge.
  const data: Data[] = [{ x: [0], y: [0], mode: "markers", opacity: 0, hoverinfo: "skip" }];
  const annotations: Partial<Annotations>[] = [];
  let y = 0;
  for (const row of rows) {
    const when = row.share < 1 ? ` at ${String(Math.round(100 * row.share))}% of the budget` : "";
    const lines = (text: string, isBold: boolean): string[] =>
      wrapped(text, width - l - r - size, size, isBold).map((line) =>
        isBold ? `<b>${plain(line)}</b>` : plain(line),
      );
    const text = [
      ...lines(`${row.a} against ${row.b}${when}`, true),
      ...lines(answerOf(row), false),
    ];
    annotations.push({
      ...{ xref: "paper", x: 0, xanchor: "left", y, yanchor: "top", align: "left" },
      text: text.join("<br>"),
      showarrow: false,
      bgcolor: "#fff",
    });
    y += 1.3 * size * text.length + 12 * scale;
    data.push(...bar(row, y, scale));
    y += 24 * scale;
  }
  return {
    data,
    layout: {
      ...layout,
      height: Math.ceil(y + t + b),
      annotations,
      xaxis: { ...axisStyle("Lead of the first (Elo)", scale), automargin: false },
      yaxis: { range: [y, 0], visible: false, fixedrange: true },
    },
  };
}

export function intervalDrawing(caption: Caption, rows: Interval[]): Drawing {
  return {
    ...caption,
    keys: [],
    figure: (_, width, scale) => figure(rows, width, scale),
    numbers: () => [
      ["Run", "Arm", "Against", "Share of the budget", "Seeds", "Elo", "Low", "High", "Stronger"],
      ...rows.map((row) => [
        ...[caption.runs[0], row.a, row.b, row.share, row.by_seed.length, row.elo],
        row.elo_low ?? undefined,
        row.elo_high ?? undefined,
        row.verdict,
      ]),
    ],
  };
}
