// A table on the page and on a poster.

import { element, styled } from "../dom";
import { type Caption, card } from "./card";
import type { Cell } from "./download";
import { textWidth } from "./drawing";
import { Poster, posterMargin, posterWidth, shape } from "./poster";
import { sum } from "./series";

export interface Table extends Caption {
  /** The first is the heading. */
  rows: string[][];
  /** The headings of the columns that hold words. The others hold figures. */
  words: string[];
}

function isWords({ rows, words }: Table, column: number): boolean {
  return words.includes(rows[0]?.[column] ?? "");
}

function poster(table: Table): SVGSVGElement {
  const [size, lineHeight, leastGap] = [26, 44, 36];
  const widths = (table.rows[0] ?? []).map((_, column) =>
    Math.max(...table.rows.map((row, i) => textWidth(row[column] ?? "", size, i === 0))),
  );
  const filled = sum(widths, (width) => width);
  const needed = Math.ceil(filled + leastGap * (widths.length - 1) + 2 * posterMargin);
  const sheet = new Poster(table, Math.max(posterWidth, needed));
  const gap = (sheet.room - filled) / (widths.length - 1);
  table.rows.forEach((row, i) => {
    let left = 0;
    const cells = row.map((cell, column) => {
      const width = widths[column] ?? 0;
      const [x, anchor] = isWords(table, column) ? [left, "start"] : [left + width, "end"];
      left += width + gap;
      return shape("text", { x, y: 31, "text-anchor": anchor }, cell);
    });
    const d = `M0 ${String(lineHeight)}h${String(sheet.room)}`;
    const rule = shape("path", { d, stroke: i === 0 ? "#555" : "#ddd", "stroke-width": 2 });
    const style = { "font-size": size, "font-weight": i === 0 ? "bold" : "normal" };
    sheet.add(shape("g", style, ...cells, rule), lineHeight);
  });
  return sheet.finish();
}

/** A figure such as "+1,200" is a number to a spreadsheet, and "+1 to +9" must be no formula. */
function figureOf(cell: string): Cell {
  return /^[+-]?\d[\d,]*(\.\d+)?$/.test(cell)
    ? Number(cell.replaceAll(",", ""))
    : cell.replace(/^[+-]/, "from $&");
}

function numbers(table: Table): Cell[][] {
  return table.rows.map((row, i) => [
    i === 0 ? "Run" : table.runs[0],
    ...row.map((cell, column) => (i === 0 || isWords(table, column) ? cell : figureOf(cell))),
  ]);
}

/** None if it has only its heading. */
export function tableCard(table: Table): HTMLElement[] {
  const [heading = [], ...rows] = table.rows;
  const line = (tag: "th" | "td", cells: string[]): HTMLElement =>
    element(
      "tr",
      ...cells.map((cell, column) => {
        const made = styled(tag, isWords(table, column) ? "words" : "figure", cell);
        made.dataset.heading = heading[column];
        return made;
      }),
    );
  const body = element("tbody", ...rows.map((row) => line("td", row)));
  const frame = styled(
    "div",
    "table",
    element("table", element("thead", line("th", heading)), body),
  );
  // Where the columns do not fit side by side, each row becomes a paragraph.
  new ResizeObserver(() =>
    setTimeout(() => {
      frame.classList.remove("stacked");
      frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
    }),
  ).observe(frame);
  const made = card(table, { poster: () => poster(table), numbers: () => numbers(table) }, frame);
  made.className = "wide";
  return rows.length > 0 ? [made] : [];
}
