import { byId, find, inputById } from "../dom";
import {
  challenge,
  letComputerMove,
  newGame,
  pick,
  resetScores,
  resizeSeries,
  startSeries,
  stopSeries,
  swapSides,
  undo,
  watch,
} from "./actions";
import { type Choices, rivalOf } from "./choices";
import { randomSeed } from "./engine";
import { ChoiceList, OpponentList } from "./lists";
import { type Match, movesByItself, seats, type Series, seriesGoesOn, stageOf } from "./match";
import { SeatSettings } from "./seat";

export type Action = (match: Match) => Match;

export interface Listener {
  apply(action: Action): void;
  refresh(): void;
  askForHint: () => void;
  skipAhead: () => void;
}

interface Button {
  id: string;
  key?: string;
  press: () => void;
  isShown?: (match: Match) => boolean;
  isEnabled?: (match: Match) => boolean;
}

/** Everything but the board that a person can press. */
export class Controls {
  private readonly buttons: Button[];
  private readonly opponents: OpponentList;
  private readonly seats: SeatSettings[];
  private readonly games = inputById("games");

  constructor(
    choices: Choices,
    private readonly listener: Listener,
  ) {
    this.opponents = new OpponentList(byId("opponents"), choices, (choice) => {
      this.begin((match) => challenge(match, choice));
    });
    this.seats = seats.map((seat) => new SeatSettings(seat, choices, listener));
    this.buttons = [...this.gameButtons(), ...this.seriesButtons(choices)];
    for (const { id, press } of this.buttons) {
      byId(id).addEventListener("click", () => {
        if (byId(id).ariaDisabled !== "true") {
          press();
        }
      });
    }
    addEventListener("keydown", this.readKey.bind(this));
    this.games.addEventListener("input", this.showGamesFault.bind(this));
    this.games.addEventListener("change", () => {
      if (this.games.validity.valid) {
        listener.apply((match) => resizeSeries(match, this.games.valueAsNumber));
      }
    });
    inputById("animation").checked = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    byId("display").addEventListener("change", listener.refresh.bind(listener));
  }

  show(match: Match): void {
    for (const { id, isShown, isEnabled } of this.buttons) {
      byId(id).hidden = isShown?.(match) === false;
      // Not `disabled`, which would take the keyboard's focus away.
      byId(id).ariaDisabled = String(isEnabled?.(match) === false);
    }
    this.opponents.show(match);
    for (const seat of this.seats) {
      seat.show(match);
    }
  }

  private gameButtons(): Button[] {
    const { listener } = this;
    const acting = (id: string, action: Action, key?: string): Button => ({
      id,
      key,
      press: listener.apply.bind(listener, action),
    });
    const isWatched = (match: Match): boolean =>
      seriesGoesOn(match) && match.players.every(movesByItself);
    return [
      {
        ...acting("move", letComputerMove, "m"),
        isShown: ({ pace, players }) =>
          pace !== undefined || players.some((each) => each.choice && !each.isAutomatic),
        isEnabled: (match) => stageOf(match) === "waiting",
      },
      acting("new-game", newGame, "r"),
      { ...acting("undo", undo, "u"), isEnabled: (match) => undo(match) !== match },
      {
        id: "hint",
        key: "h",
        press: listener.askForHint,
        isShown: (match) => !isWatched(match),
        isEnabled: (match) => ["person's turn", "waiting"].includes(stageOf(match)),
      },
      { ...acting("swap", swapSides, "s"), isShown: (match) => !seriesGoesOn(match) },
      {
        id: "skip",
        press: listener.skipAhead,
        isShown: (match) => isWatched(match) && !match.pace,
      },
      { ...acting("stop", stopSeries), isShown: seriesGoesOn },
      acting("reset-scores", resetScores),
    ];
  }

  private seriesButtons(choices: Choices): Button[] {
    const first = new ChoiceList(find(document, "#watch-first", HTMLSelectElement), choices);
    const second = new ChoiceList(find(document, "#watch-second", HTMLSelectElement), choices);
    first.choice = choices[0];
    second.choice = rivalOf(choices);
    const starting = (id: string, start: (match: Match, series: Series) => Match): Button => ({
      id,
      press: () => {
        if (this.games.validity.valid) {
          const series = { length: this.games.valueAsNumber, seed: randomSeed() };
          this.begin((match) => start(match, series));
        } else {
          this.games.focus();
        }
      },
    });
    return [
      starting("series", startSeries),
      starting("watch", (match, series) =>
        watch(match, first.choice ?? choices[0], second.choice ?? choices[0], series),
      ),
    ];
  }

  /** On a phone, the board is a screen above these controls. */
  private begin(action: Action): void {
    this.listener.apply(action);
    scrollTo(0, 0);
    find(document, "aside", HTMLElement).scrollTo(0, 0);
  }

  private showGamesFault(): void {
    byId("games-fault").hidden = this.games.validity.valid;
  }

  private readKey(event: KeyboardEvent): void {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (key === "Enter" && repeat) {
      event.preventDefault();
    }
    const takesText = target instanceof HTMLSelectElement || target === this.games;
    if (takesText || repeat || ctrlKey || metaKey || altKey) {
      return;
    }
    const button = this.buttons.find((each) => each.key === key.toLowerCase());
    if (/^\d$/.test(key)) {
      this.listener.apply((match) => pick(match, Number(key) - 1));
    } else if (button && !byId(button.id).hidden) {
      byId(button.id).click();
    }
  }
}
