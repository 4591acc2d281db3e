import { byId, inputById } from "../dom";
import { type Engine, randomSeed } from "./engine";

/** Games that restart by themselves. Each opening is played twice, so that sides can swap. */
export class Series {
  /** Of the game under way. */
  opening = "";
  private readonly switch = inputById("restart");
  private readonly length = inputById("games");
  private limit = Infinity;
  private played = 0;
  private openings: string[] = [];
  private countedLastGame = false;

  constructor(private readonly engine: Engine) {
    this.readLength();
  }

  get goesOn(): boolean {
    return this.switch.checked && this.played < this.limit;
  }

  get hasBegun(): boolean {
    return this.played > 0;
  }

  /** While the field is empty or wrong, the length stays as it was. */
  readLength(): void {
    if (this.length.validity.valid) {
      this.limit = this.length.valueAsNumber || Infinity;
    }
  }

  /** Counts from nothing again. */
  begin(): void {
    this.played = 0;
    this.countedLastGame = false;
    this.opening = "";
    this.openings = [];
  }

  countGame(): void {
    this.countedLastGame = this.goesOn;
    this.played += Number(this.countedLastGame);
  }

  takeGameBack(): void {
    this.played -= Number(this.countedLastGame);
  }

  /** For the next game. */
  chooseOpening(): void {
    if (this.played % 2 === 0) {
      if (this.openings.length === 0) {
        // The fewer are wanted, the shorter they are. There are 49 of two moves.
        const count = Math.min(Math.max(49, Math.ceil(this.limit / 2)), 1000);
        this.openings = this.engine.ask("openings", { count, seed: randomSeed() });
      }
      this.opening = this.openings.pop() ?? "";
    }
  }

  show(): void {
    const of = Number.isFinite(this.limit) ? ` of ${String(this.limit)}` : "";
    const progress = this.switch.checked ? `${String(this.played)}${of} played` : "";
    byId("progress").textContent = this.length.validity.valid
      ? progress
      : "Give a whole number from 0 to 1,000,000";
  }
}
