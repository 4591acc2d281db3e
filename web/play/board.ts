import { byId, element, find } from "../dom";
import type { Disc, View } from "./engine";
import { colours } from "./words";

export const fallMilliseconds = 450;
const controlsWithArrows = "select, [type=range], [type=number]";

interface Marks {
  /** How many discs nobody chose. */
  opening: number;
  isOpen: boolean;
  animates: boolean;
  hint?: number;
  losingPly?: number | null;
}

/** Draws what the engine says is on the board, and reports the columns that a person picks. */
export class Board {
  private readonly frame = byId("board");
  private readonly discs = find(this.frame, ".discs", HTMLElement);
  private readonly columns: HTMLButtonElement[];
  private shown = "";

  constructor(columnCount: number, onPick: (column: number) => void) {
    this.columns = Array.from({ length: columnCount }, (_, column) => {
      const made = element("button", element("span", String(column + 1)));
      made.addEventListener("click", ({ detail: clicks }) => {
        if (clicks < 2) {
          onPick(column);
        }
      });
      return made;
    });
    find(this.frame, ".columns", HTMLElement).append(...this.columns);
    addEventListener("keydown", (event) => {
      const step = { ArrowLeft: columnCount - 1, ArrowRight: 1 }[event.key];
      const from = this.columns.findIndex((column) => column === event.target);
      const isTaken = event.target instanceof Element && event.target.matches(controlsWithArrows);
      if (step !== undefined && !isTaken && !event.altKey && !event.metaKey) {
        event.preventDefault();
        const next = from < 0 ? Math.floor(columnCount / 2) : (from + step) % columnCount;
        this.columns[next]?.focus();
      }
    });
  }

  show(view: View, { opening, isOpen, animates, hint, losingPly }: Marks): void {
    const isNextMove = view.position !== "" && view.position.slice(0, -1) === this.shown;
    if (isNextMove) {
      this.discs.append(...view.discs.slice(-1).map((disc) => draw(disc, animates)));
    } else if (view.position !== this.shown) {
      this.discs.replaceChildren(...view.discs.map((disc) => draw(disc, false)));
    }
    this.shown = view.position;
    view.discs.forEach(({ wins }, ply) => {
      const classes = this.discs.children[ply]?.classList;
      classes?.toggle("wins", wins);
      classes?.toggle("opening", ply < opening);
      classes?.toggle("lost", ply === losingPly);
    });
    byId("opening-note").hidden = opening === 0;
    this.frame.dataset.position = view.position;
    this.frame.dataset.status = view.status;
    this.frame.dataset.side = String(view.turn);
    this.columns.forEach((column, index) => {
      const stack = view.discs.filter((disc) => disc.column === index);
      const contents = stack.map(({ side }) => colours[side].toLowerCase()).join(", ");
      column.ariaLabel = `Column ${String(index + 1)}: ${contents || "empty"}`;
      // Not `disabled`, which would take the keyboard's focus away on the computer's turn.
      column.ariaDisabled = String(!isOpen || view.legal[index] !== true);
      column.classList.toggle("hinted", index === hint);
    });
  }
}

function draw({ column, row, side }: Disc, falls: boolean): HTMLElement {
  const disc = element("div");
  disc.className = falls ? "disc falls" : "disc";
  disc.dataset.side = String(side);
  disc.style.setProperty("--column", String(column));
  disc.style.setProperty("--row", String(row));
  disc.style.animationDuration = `${String(fallMilliseconds)}ms`;
  return disc;
}
