import type { Data, Layout } from "plotly.js";

import { button, element } from "../dom";
import { type Cell, download, downloadCsv } from "./download";

declare const Plotly: typeof import("plotly.js");

export interface Point {
  x: number;
  y: number;
  low?: number;
  high?: number;
}

export interface Series {
  run: string;
  name: string;
  colour: string;
  /** A null breaks the line. */
  points: (Point | null)[];
  style?: "dashed" | "bars" | "dots" | "links";
}

export interface Chart {
  title: string;
  note: string;
  x: string;
  y: string;
  series: Series[];
  xAxis?: Partial<Layout["xaxis"]>;
  yAxis?: Partial<Layout["yaxis"]>;
}

/** Plotly reads a few HTML tags in any text. */
function plain(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function pointsOf(series: Series): Point[] {
  return series.points.filter((point) => point !== null);
}

function traces(series: Series, index: number, scale: number): Data[] {
  const { colour, style } = series;
  const points = pointsOf(series);
  const shared = { name: plain(series.name), legendgroup: index.toString() };
  const x = series.points.map((point) => point?.x ?? null);
  const y = series.points.map((point) => point?.y ?? null);
  if (style === "bars") {
    return [{ ...shared, type: "bar", x, y, marker: { color: colour } }];
  }
  const isSparse = points.length <= 40 && style !== "links";
  const hasBand = points.some((point) => point.low !== undefined);
  const line: Data = {
    ...shared,
    type: "scatter",
    x,
    y,
    mode: style === "dots" ? "markers" : isSparse ? "lines+markers" : "lines",
    line: {
      color: colour,
      width: (style === "links" ? 0.8 : 2) * scale,
      dash: style === "dashed" ? "dash" : "solid",
    },
    marker: { color: colour, size: 6 * scale, symbol: style === "dashed" ? "diamond" : "circle" },
    // A band through one point has no width.
    error_y: {
      type: "data",
      visible: hasBand && points.length === 1,
      array: points.map((point) => (point.high ?? point.y) - point.y),
      arrayminus: points.map((point) => point.y - (point.low ?? point.y)),
    },
  };
  const back = points.toReversed();
  const band: Data = {
    ...shared,
    type: "scatter",
    x: [...points, ...back].map((point) => point.x),
    y: [...points.map((point) => point.high ?? null), ...back.map((point) => point.low ?? null)],
    mode: "none",
    fill: "toself",
    fillcolor: `${colour}30`,
    showlegend: false,
    hoverinfo: "skip",
  };
  return hasBand ? [band, line] : [line];
}

/** `scale` thickens the lines and enlarges the type. */
function figure(chart: Chart, scale: number): { data: Data[]; layout: Partial<Layout> } {
  const axis = (title: string): Partial<Layout["xaxis"]> => ({
    title: { text: plain(title), standoff: 10 * scale },
    automargin: true,
    ticks: "outside",
    ticklen: 4 * scale,
    gridcolor: "#e8e8e8",
    zerolinecolor: "#999999",
  });
  return {
    data: chart.series.flatMap((series, index) => traces(series, index, scale)),
    layout: {
      font: { family: "Helvetica, Arial, sans-serif", size: 13 * scale, color: "#1a1a1a" },
      margin: { l: 60 * scale, r: 16 * scale, t: 30 * scale, b: 50 * scale },
      showlegend: true,
      legend: {
        orientation: "h",
        x: 0,
        y: 1.01,
        yanchor: "bottom",
        itemwidth: 30 * scale,
        traceorder: "normal",
      },
      xaxis: { ...axis(chart.x), rangemode: "tozero", ...chart.xAxis },
      yaxis: { ...axis(chart.y), ...chart.yAxis },
    },
  };
}

async function saveForAPoster(chart: Chart, format: "svg" | "png"): Promise<void> {
  const { data, layout } = figure(chart, 2.4);
  const title = { text: plain(chart.title), y: 0.97, yanchor: "top" as const };
  const poster = { ...layout, title, margin: { ...layout.margin, t: 190 } };
  const size = { width: 1500, height: 1000, scale: format === "png" ? 3 : 1 };
  download(
    await Plotly.toImage({ data, layout: poster }, { format, ...size }),
    chart.title,
    format,
  );
}

function numbers(chart: Chart): Cell[][] {
  const rows = chart.series.flatMap((series) =>
    pointsOf(series).map(({ x, y, low, high }) => [series.run, series.name, x, y, low, high]),
  );
  return [["Run", "Series", chart.x, chart.y, "Low", "High"], ...rows];
}

/** Adds the chart, with its buttons, unless it has nothing to show. */
export function addChart(parent: HTMLElement, chart: Chart): void {
  if (chart.series.every((series) => series.points.length === 0)) {
    return;
  }
  const plot = element("div");
  plot.className = "plot";
  const buttons = element(
    "nav",
    button("SVG", () => void saveForAPoster(chart, "svg")),
    button("PNG", () => void saveForAPoster(chart, "png")),
    button("CSV", () => {
      downloadCsv(numbers(chart), chart.title);
    }),
  );
  buttons.ariaLabel = `Save: ${chart.title}`;
  const caption = element("figcaption", element("h3", chart.title), buttons);
  parent.append(element("figure", caption, element("p", chart.note), plot));
  const { data, layout } = figure(chart, 1);
  // Drawn once its neighbours are in place, which settles its width.
  queueMicrotask(() => {
    void Plotly.newPlot(plot, data, layout, { responsive: true, displayModeBar: false });
  });
}

export function removeCharts(parent: HTMLElement): void {
  for (const plot of parent.querySelectorAll<HTMLElement>(".plot")) {
    Plotly.purge(plot);
  }
  parent.replaceChildren();
}
