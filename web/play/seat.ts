import { byId, find } from "../dom";
import { seatPlayer, setAutomatic } from "./actions";
import { type Choice, type Choices, levelName, levelsOf, ratingText } from "./choices";
import type { Listener } from "./controls";
import { ChoiceList } from "./lists";
import { computerIn, type Match, type Seat, sideOf } from "./match";
import { colours } from "./words";

const meanings = {
  search: "Search is how many positions it explores before it moves. More is stronger and slower.",
  depth: "Depth is how many moves it looks ahead. More is stronger and slower.",
};

/** The settings of one seat: who plays there, and how. */
export class SeatSettings {
  private readonly card: HTMLElement;
  private readonly who: ChoiceList;
  private readonly level: HTMLInputElement;
  private readonly automatic: HTMLInputElement;
  private shownLevel = "";

  constructor(
    private readonly seat: Seat,
    choices: Choices,
    listener: Listener,
  ) {
    this.card = byId(`seat-${String(seat + 1)}`);
    this.card.append(find(document, "template", HTMLTemplateElement).content.cloneNode(true));
    const select = find(this.card, "select", HTMLSelectElement);
    this.who = new ChoiceList(select, choices, "Human");
    this.level = find(this.card, "[type=range]", HTMLInputElement);
    this.automatic = find(this.card, "[type=checkbox]", HTMLInputElement);
    select.addEventListener("change", () => {
      listener.apply((match) => seatPlayer(match, seat, this.who.choice));
    });
    this.level.addEventListener("input", this.showLevel.bind(this));
    this.level.addEventListener("change", () => {
      listener.apply((match) => seatPlayer(match, seat, this.who.choice, this.level.valueAsNumber));
    });
    this.automatic.addEventListener("change", () => {
      listener.apply((match) => setAutomatic(match, seat, this.automatic.checked));
    });
  }

  show(match: Match): void {
    const { choice, isAutomatic } = match.players[this.seat];
    const side = sideOf(match, this.seat);
    this.card.dataset.side = String(side);
    this.part("h3").textContent = this.card.ariaLabel = colours[side];
    this.who.choice = choice;
    this.automatic.checked = isAutomatic;
    this.part(".computer").hidden = !choice;
    const level = computerIn(match, this.seat)?.level ?? 0;
    // Left alone otherwise, since it may be dragged while the computers play.
    if (choice && this.shownLevel !== `${String(level)} ${choice.name}`) {
      this.shownLevel = `${String(level)} ${choice.name}`;
      this.setUpSlider(choice, level);
    }
  }

  private part(selector: string): HTMLElement {
    return find(this.card, selector, HTMLElement);
  }

  private setUpSlider(choice: Choice, level: number): void {
    const [lowest, highest] = levelsOf(choice);
    this.part(".level").hidden = this.part(".meaning").hidden = lowest === highest;
    this.level.min = String(lowest);
    this.level.max = String(highest);
    this.level.step = choice.kind === "model" && level % 10 === 0 ? "10" : "1";
    this.level.valueAsNumber = level;
    this.part(".level span").textContent = levelName(choice) === "search" ? "Search" : "Depth";
    this.part(".meaning").textContent = meanings[levelName(choice)];
    this.showLevel();
  }

  private showLevel(): void {
    const { choice } = this.who;
    const level = this.level.valueAsNumber;
    const text = choice?.kind === "model" && level === 0 ? "off" : String(level);
    this.part(".level b").textContent = this.level.ariaValueText = text;
    this.part(".about").textContent = choice
      ? `${choice.about} It rates ${ratingText(choice, level)}.`
      : "";
  }
}
