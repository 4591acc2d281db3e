// What every plot is, and the parts that they share.

import type { Data, Layout } from "plotly.js";

import type { Caption } from "./card";
import type { Cell } from "./download";
import type { Look } from "./view";

export const fontFamily = "Helvetica, Arial, sans-serif";
export const fontSize = 13;
export const ink = "#1a1a1a";

export interface Key extends Look {
  name: string;
  style?: "dashed" | "dotted" | "bars" | "dots" | "links";
}

export type Range = [number, number];

export interface Figure {
  data: Data[];
  /** With a height, if it needs one of its own. */
  layout: Partial<Layout>;
}

export interface Drawing extends Caption {
  /** Its legend, by which a reader can hide parts. */
  keys: Key[];
  /** `scale` thickens the lines and enlarges the type. */
  figure(hidden: ReadonlySet<Key>, width: number, scale: number): Figure;
  /** With a heading. */
  numbers(hidden: ReadonlySet<Key>, x: Range): Cell[][];
}

/** Plotly reads a few HTML tags in any text. */
export function plain(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

export function axisStyle(title: string, scale: number): Partial<Layout["xaxis"]> {
  return {
    title: { text: plain(title), standoff: 8 * scale },
    automargin: true,
    ticks: "outside",
    ticklen: 4 * scale,
    gridcolor: "#e8e8e8",
    zerolinecolor: "#999999",
    zerolinewidth: scale,
  };
}

export function layoutStyle(scale: number): Partial<Layout> {
  return {
    font: { family: fontFamily, size: fontSize * scale, color: ink },
    margin: { l: 10 * scale, r: 12 * scale, t: 8 * scale, b: 44 * scale },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    hovermode: "closest",
  };
}

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text: string, size: number, isBold = false): number {
  Object.assign(ruler ?? {}, { font: `${isBold ? "bold " : ""}${String(size)}px ${fontFamily}` });
  return ruler?.measureText(text).width ?? 0;
}

/** Lines break after a space or a hyphen, or within a word that is longer than a line. */
export function wrapped(text: string, width: number, size: number, isBold = false): string[] {
  const fits = (line: string): boolean => textWidth(line.trimEnd(), size, isBold) <= width;
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(/(?<=[ -])/)) {
    for (const piece of fits(word) ? [word] : Array.from(word)) {
      if (line !== "" && !fits(line + piece)) {
        lines.push(line.trimEnd());
        line = "";
      }
      line += piece;
    }
  }
  return line === "" ? lines : [...lines, line];
}
