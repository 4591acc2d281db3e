import { element, find } from "../dom";
import type { Computer, Side } from "./engine";
import { type Choice, choices, colours, ranges } from "./players";

export type Result = "wins" | "losses" | "draws";

/** One player's card: who plays, how, and their score. It stays put when the colours swap. */
export class Seat {
  private readonly who: HTMLSelectElement;
  private readonly level: HTMLInputElement;
  private readonly automatic: HTMLInputElement;
  private score = { wins: 0, losses: 0, draws: 0 };

  constructor(
    private readonly card: Element,
    first: Choice | undefined,
    onChange: () => void,
  ) {
    this.who = find(card, "select", HTMLSelectElement);
    this.level = find(card, "[type=range]", HTMLInputElement);
    this.automatic = find(card, "[type=checkbox]", HTMLInputElement);
    const names = ["Human", ...choices.map(({ name }) => name)];
    this.who.append(...names.map((name) => element("option", name)));
    this.who.selectedIndex = first ? 1 + choices.indexOf(first) : 0;
    this.showChoice();
    this.who.addEventListener("change", this.showChoice.bind(this));
    this.level.addEventListener("input", this.showLevel.bind(this));
    card.addEventListener("change", onChange);
  }

  /** Undefined for a human. */
  get computer(): Computer | undefined {
    const choice = this.choice;
    return choice && { ...choice, level: ranges[choice.kind] ? this.level.valueAsNumber : 0 };
  }

  get name(): string {
    return this.choice?.name ?? "Human";
  }

  get movesByItself(): boolean {
    return this.choice !== undefined && this.automatic.checked;
  }

  show(side: Side, isToMove: boolean): void {
    this.card.setAttribute("data-side", String(side));
    this.card.classList.toggle("to-move", isToMove);
    this.card.setAttribute("aria-label", colours[side]);
    this.part("h2").textContent = colours[side];
    for (const [result, count] of Object.entries(this.score)) {
      this.part(`.${result}`).textContent = String(count);
    }
  }

  count(result: Result, change: number): void {
    this.score[result] += change;
  }

  resetScore(): void {
    this.score = { wins: 0, losses: 0, draws: 0 };
  }

  private get choice(): Choice | undefined {
    return choices[this.who.selectedIndex - 1];
  }

  private part(selector: string): HTMLElement {
    return find(this.card, selector, HTMLElement);
  }

  private showChoice(): void {
    const choice = this.choice;
    const range = choice && ranges[choice.kind];
    this.part(".computer").hidden = !choice;
    this.part(".level").hidden = !range;
    this.part(".about").textContent = choice?.about ?? "";
    if (range) {
      this.level.min = String(range[0]);
      this.level.max = String(Math.max(range[1], choice.level));
      this.level.step = choice.kind === "model" && choice.level % 10 === 0 ? "10" : "1";
      this.level.valueAsNumber = choice.level;
      this.part(".level span").textContent = choice.kind === "model" ? "Search" : "Depth";
      this.showLevel();
    }
  }

  private showLevel(): void {
    const isOff = this.choice?.kind === "model" && this.level.valueAsNumber === 0;
    const text = isOff ? "off" : this.level.value;
    this.part(".level b").textContent = text;
    this.level.setAttribute("aria-valuetext", text);
  }
}
