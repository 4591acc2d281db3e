// The frame around each plot and table: its words, and the buttons that save it.

import { button, element, styled } from "../dom";
import { type Cell, saveCsv, savePicture } from "./download";

export interface Caption {
  title: string;
  note: string;
  runs: string[];
  /** The first is what it goes by. */
  axes: string[];
}

/** Both are of the content as it is shown at that moment. */
export interface Saving {
  poster(): Promise<SVGSVGElement> | SVGSVGElement;
  numbers(): Cell[][];
}

export function runsText({ runs }: Caption): string {
  const more = runs.length > 4 ? ` and ${String(runs.length - 3)} more` : "";
  return runs.slice(0, more ? 3 : undefined).join(", ") + more;
}

function fileName(caption: Caption): string {
  const by = caption.axes[0] ? `by ${caption.axes[0].replace(/ \(.*?\)/, "")}` : "";
  return `${runsText(caption).slice(0, 60)} ${caption.title} ${by}`
    .toLowerCase()
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter((word) => word !== "")
    .join("-");
}

export function card(caption: Caption, saving: Saving, ...content: HTMLElement[]): HTMLElement {
  const picture = (format: "svg" | "png"): HTMLElement =>
    button(format.toUpperCase(), () => {
      void Promise.resolve(saving.poster()).then((poster) =>
        savePicture(poster, fileName(caption), format),
      );
    });
  const buttons = element(
    "nav",
    "Save",
    picture("svg"),
    picture("png"),
    button("CSV", () => {
      saveCsv(saving.numbers(), fileName(caption));
    }),
  );
  buttons.ariaLabel = `Save: ${caption.title}`;
  const words = styled("div", "block", element("p", caption.note));
  words.dataset.alsoSays = [caption.title, ...caption.axes].join(". ");
  const heading = element("figcaption", element("h3", caption.title), buttons);
  return element("figure", heading, words, ...content);
}
