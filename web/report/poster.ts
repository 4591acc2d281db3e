// A plot or a table as one picture that explains itself: title, run, legend, content and note.

import { type Caption, runsText } from "./card";
import { fontFamily, ink, type Key, textWidth, wrapped } from "./drawing";

export const posterWidth = 1500;
export const posterMargin = 40;
/** Of the type and the lines, against the page's. */
export const posterScale = 2.2;

const gap = 16;

export function shape<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
  made.append(...children);
  return made;
}

const outlines: Record<Key["mark"], string> = {
  circle: "M8 6a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M8 2h8v8h-8z",
  diamond: "M12 1l5 5l-5 5l-5-5z",
  "triangle-up": "M12 1l5 9h-10z",
};

/** For the page's legends too. It is twice as wide as high. */
export function swatch({ colour, mark, style }: Key, height: number): SVGSVGElement {
  const dashes = style === "dashed" ? "5 2" : style === "dotted" ? "2 2" : "none";
  const line = { d: "M0 6h24", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes };
  const outline = style === "bars" ? "M4 0h16v12h-16z" : outlines[mark];
  return shape(
    "svg",
    { viewBox: "0 0 24 12", width: 2 * height, height },
    style === "dots" ? "" : shape("path", line),
    style === "links" ? "" : shape("path", { d: outline, fill: colour }),
  );
}

/** Parts are set down from the top, one below another. */
export class Poster {
  private readonly parts: SVGElement[] = [];
  private bottom = posterMargin;
  readonly room: number;

  constructor(
    private readonly caption: Caption,
    private readonly width = posterWidth,
  ) {
    this.room = width - 2 * posterMargin;
    this.addText(caption.title, 44, true);
    this.addText(`${caption.runs.length > 1 ? "Runs" : "Run"}: ${runsText(caption)}`, 28);
    this.bottom += gap;
  }

  /** What is left of a sheet of 3 by 2, but enough for a plot. */
  get heightLeft(): number {
    const note = this.lines(this.caption.note, 26).length * 26 * 1.3 + gap;
    return Math.max(600, Math.floor((this.width * 2) / 3 - this.bottom - note - posterMargin));
  }

  add(part: SVGElement, height: number): void {
    const transform = `translate(${String(posterMargin)} ${String(this.bottom)})`;
    this.parts.push(shape("g", { transform }, part));
    this.bottom += height;
  }

  addLegend(keys: Key[]): void {
    const [size, lineHeight] = [26, 36];
    const legend = shape("g", { "font-size": size });
    let [x, y] = [0, 0];
    for (const key of keys) {
      const lines = wrapped(key.name, this.room - 100, size);
      const width = 90 + textWidth(key.name, size);
      [x, y] = x > 0 && x + width > this.room ? [0, y + lineHeight] : [x, y];
      legend.append(
        shape("svg", { x, y: y + 5 }, swatch(key, 24)),
        ...lines.map((line, i) => shape("text", { x: x + 56, y: y + size + i * lineHeight }, line)),
      );
      [x, y] = [x + width, y + (lines.length - 1) * lineHeight];
    }
    this.add(legend, keys.length > 0 ? y + lineHeight + 8 : 0);
  }

  finish(): SVGSVGElement {
    this.bottom += gap;
    this.addText(this.caption.note, 26);
    const [width, height] = [this.width, Math.ceil(this.bottom + posterMargin)];
    const viewBox = [0, 0, width, height].join(" ");
    return shape(
      "svg",
      { width, height, viewBox, "font-family": fontFamily, fill: ink },
      shape("title", {}, this.caption.title),
      shape("rect", { width, height, fill: "#fff" }),
      ...this.parts,
    );
  }

  /** With room to spare for another machine's fonts. */
  private lines(text: string, size: number, isBold = false): string[] {
    return wrapped(text, 0.96 * this.room, size, isBold);
  }

  private addText(text: string, size: number, isBold = false): void {
    const style = { y: size, "font-size": size, "font-weight": isBold ? "bold" : "normal" };
    for (const line of this.lines(text, size, isBold)) {
      this.add(shape("text", style, line), 1.3 * size);
    }
  }
}
