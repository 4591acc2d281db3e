import { button, byId, element, find } from "../dom";
import type { Disc, View } from "./engine";
import { colours } from "./players";

export const fallMilliseconds = 450;
const controlsWithArrows = "select, [type=range], [type=number]";

/** Draws what the engine says is on the board, and reports the columns that a person picks. */
export class Board {
  private readonly frame = byId("board");
  private readonly discs = find(this.frame, ".discs", HTMLElement);
  private readonly columns: HTMLButtonElement[];
  private shown = "";

  constructor(columnCount: number, onPick: (column: number) => void) {
    this.columns = Array.from({ length: columnCount }, (_, column) => {
      const made = button("", () => {
        onPick(column);
      });
      made.append(element("span", String(column + 1)));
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

  show(view: View, isOpen: boolean, animates: boolean): void {
    const isNextMove = view.position !== "" && view.position.slice(0, -1) === this.shown;
    if (isNextMove) {
      this.discs.append(...view.discs.slice(-1).map((disc) => draw(disc, animates)));
    } else if (view.position !== this.shown) {
      this.discs.replaceChildren(...view.discs.map((disc) => draw(disc, false)));
    }
    this.shown = view.position;
    view.discs.forEach(({ wins }, ply) => this.discs.children[ply]?.classList.toggle("wins", wins));
    this.frame.dataset.position = view.position;
    this.frame.dataset.status = view.status;
    this.frame.dataset.side = String(view.turn);
    this.columns.forEach((column, index) => {
      const stack = view.discs.filter((disc) => disc.column === index);
      const contents = stack.map(({ side }) => colours[side].toLowerCase()).join(", ");
      column.ariaLabel = `Column ${String(index + 1)}: ${contents || "empty"}`;
      // Not `disabled`, which would take the keyboard's focus away on the computer's turn.
      column.ariaDisabled = String(!isOpen || view.legal[index] !== true);
    });
    this.markHint(null);
    this.markLosingMove(null);
  }

  markHint(column: number | null): void {
    this.columns.forEach((each, index) => each.classList.toggle("hinted", index === column));
  }

  markLosingMove(ply: number | null): void {
    [...this.discs.children].forEach((disc, index) => disc.classList.toggle("lost", index === ply));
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
