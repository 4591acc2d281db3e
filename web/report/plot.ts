// A drawing on the page, where it can be zoomed, thinned out, printed and saved.

import type { Layout, PlotlyHTMLElement } from "plotly.js";

import { button, find, styled } from "../dom";
import { card, type Saving } from "./card";
import type { Drawing, Key, Range } from "./drawing";
import { Poster, posterScale, swatch } from "./poster";

declare const Plotly: typeof import("plotly.js");

/** What a card leaves of an A4 page. */
const printWidth = 660;
const plots = new Set<Plot>();
let isPrinting = false;

export class Plot implements Saving {
  readonly card: HTMLElement;
  private readonly canvas = styled("div", "plot");
  private readonly hidden = new Set<Key>();
  private readonly observer = new ResizeObserver(() => setTimeout(this.fit.bind(this)));
  private width = 0;

  constructor(private readonly drawing: Drawing) {
    this.card = card(drawing, this, this.legend(), this.canvas);
    // Plotly would take a swipe for a zoom. It still gets a tap, as a mouse's.
    for (const type of ["touchstart", "touchmove", "touchend"]) {
      const keepFromPlotly = (event: Event): void => {
        event.stopPropagation();
      };
      this.canvas.addEventListener(type, keepFromPlotly, { capture: true, passive: true });
    }
    this.observer.observe(this.canvas);
    plots.add(this);
  }

  static removeAll(): void {
    for (const plot of plots) {
      plot.observer.disconnect();
      Plotly.purge(plot.canvas);
    }
    plots.clear();
  }

  fit(): void {
    const width = isPrinting ? printWidth : this.canvas.clientWidth;
    if (width > 0 && width !== this.width && plots.has(this)) {
      this.width = width;
      this.draw();
    }
  }

  async poster(): Promise<SVGSVGElement> {
    const poster = new Poster(this.drawing);
    poster.addLegend(this.drawing.keys.filter((key) => !this.hidden.has(key)));
    const { data, layout } = this.drawing.figure(this.hidden, poster.room, posterScale);
    const zoomed: Partial<Layout> = {
      ...layout,
      xaxis: { ...layout.xaxis, range: this.range("xaxis") },
      yaxis: layout.yaxis?.fixedrange
        ? layout.yaxis
        : { ...layout.yaxis, range: this.range("yaxis") },
    };
    const height = layout.height ?? poster.heightLeft;
    const options = { format: "svg", width: poster.room, height, imageDataOnly: true } as const;
    const text = await Plotly.toImage({ data, layout: zoomed }, options);
    poster.add(
      find(new DOMParser().parseFromString(text, "image/svg+xml"), "svg", SVGElement),
      height,
    );
    return poster.finish();
  }

  numbers(): ReturnType<Saving["numbers"]> {
    return this.drawing.numbers(this.hidden, this.range("xaxis"));
  }

  private range(axis: "xaxis" | "yaxis"): Range {
    this.fit();
    const { layout } = this.canvas as HTMLElement as PlotlyHTMLElement;
    return [...(layout[axis].range as Range)];
  }

  private draw(): void {
    const { data, layout } = this.drawing.figure(this.hidden, this.width, 1);
    const crowd = 8 * this.drawing.keys.length;
    const height = layout.height ?? Math.min(480, Math.max(300 + crowd, 0.42 * this.width));
    // With a `uirevision` that stays the same, so does the reader's zoom.
    const sized = { ...layout, width: this.width, height, uirevision: 1 };
    void Plotly.react(this.canvas, data, sized, { displayModeBar: false });
  }

  private legend(): HTMLElement {
    const entries = this.drawing.keys.map((key) => {
      const entry = button(key.name, () => {
        if (!this.hidden.delete(key)) {
          this.hidden.add(key);
        }
        entry.ariaPressed = String(!this.hidden.has(key));
        this.draw();
      });
      entry.ariaPressed = "true";
      entry.title = "Hide or show";
      entry.prepend(swatch(key, 12));
      return entry;
    });
    return styled("div", "legend", ...entries);
  }
}

for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    isPrinting = type === "beforeprint";
    plots.forEach((plot) => {
      plot.fit();
    });
  });
}
