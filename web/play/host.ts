import { byId, inputById } from "../dom";
import { newGame, pick, play } from "./actions";
import { addressOf, matchAt } from "./address";
import { Board, fallMilliseconds } from "./board";
import { Controls } from "./controls";
import type { Computer } from "./engine";
import {
  computerIn,
  type Match,
  movesByItself,
  openingLength,
  other,
  seatToMove,
  seriesGoesOn,
  stageOf,
  winningSide,
} from "./match";
import { showAlert, showHeuristic, showStanding, showWeights } from "./readouts";
import { type Answers, type Questions, Thinker } from "./thinker";

/** Holds the match, shows it, and lets its computers move in their own time. */
export class Host {
  private readonly board: Board;
  private readonly controls: Controls;
  private readonly thinker = new Thinker(this.refresh.bind(this), (cause) => {
    showAlert(`The computer has stopped: ${cause}`);
  });
  private wantsHint = false;
  private skipsAhead = false;
  private boardChangedAt = 0;
  private nextStep: number | undefined;
  private nextAddress: number | undefined;

  constructor(private match: Match) {
    this.board = new Board(match.game.view.legal.length, (column) => {
      this.apply((present) => pick(present, column));
    });
    this.controls = new Controls(match.choices, {
      apply: this.apply.bind(this),
      refresh: this.refresh.bind(this),
      askForHint: () => {
        this.wantsHint = true;
        this.refresh();
      },
      skipAhead: () => {
        this.skipsAhead = true;
        this.refresh();
      },
    });
    this.thinker.load(match.choices[0].model);
  }

  openAddress(): void {
    const { match, fault } = matchAt(location.hash.slice(1), this.match);
    this.apply(() => match);
    showAlert(fault);
  }

  private apply(action: (match: Match) => Match): void {
    const next = action(this.match);
    if (next.game.view !== this.match.game.view) {
      this.wantsHint = false;
      this.boardChangedAt = performance.now();
      showAlert("");
    }
    this.skipsAhead &&= seriesGoesOn(next) && next.series?.seed === this.match.series?.seed;
    this.match = next;
    this.refresh();
    this.writeAddress();
  }

  private get animates(): boolean {
    return inputById("animation").checked && !this.skipsAhead;
  }

  /** Whether anybody is following the games of a series. */
  private get isFollowed(): boolean {
    return this.animates || this.match.players.some(({ choice }) => !choice);
  }

  /** The computer that is to move, or else the other, or else the first that was exported. */
  private get weigher(): Computer & { name: string } {
    const { match } = this;
    const mover = seatToMove(match);
    return computerIn(match, mover) ?? computerIn(match, other(mover)) ?? match.choices[0];
  }

  private questions(): Questions {
    const { match } = this;
    const { position } = match.game.view;
    const stage = stageOf(match);
    if (stage === "over") {
      const isRead = winningSide(match) !== undefined && (this.isFollowed || !seriesGoesOn(match));
      return isRead ? { review: { position, opening: openingLength(match) } } : {};
    }
    // The weights come with the move that they lead to.
    const topic = inputById("show-weights").checked ? "weights" : stage === "thinking" && "move";
    return {
      ...(topic && { [topic]: { position, player: this.weigher } }),
      ...(this.wantsHint && stage !== "thinking" && { hint: { position } }),
    };
  }

  private refresh(): void {
    const { match } = this;
    const questions = this.questions();
    const answers = this.thinker.want(questions);
    const { hint, review, weights } = answers;
    this.board.show(match.game.view, {
      opening: openingLength(match),
      isOpen: stageOf(match) === "person's turn",
      animates: this.animates,
      hint: hint?.column ?? undefined,
      losingPly: review?.ply,
    });
    this.controls.show(match);
    showStanding(match);
    showHeuristic(match.game.view);
    showWeights(weights, match.game.view, this.weigher.name);
    byId("advice").textContent =
      (hint ?? review)?.text ??
      (questions.hint && "Looking for the best move…") ??
      (questions.review && "Looking for where the game was lost…") ??
      "";
    this.planNextStep(answers);
  }

  private planNextStep({ move, weights }: Answers): void {
    clearTimeout(this.nextStep);
    const after = (pause: number, action: (match: Match) => Match): void => {
      const left = this.boardChangedAt + pause - performance.now();
      this.nextStep = setTimeout(this.apply.bind(this, action), left);
    };
    const stage = stageOf(this.match);
    const column = move ?? weights?.column;
    if (stage === "over" && seriesGoesOn(this.match)) {
      after(this.isFollowed ? 2500 : 0, newGame);
    } else if (stage === "thinking" && column !== undefined) {
      // Long enough to see the last disc land, or to read the weights.
      const pause = this.animates && !this.match.pace ? fallMilliseconds * (weights ? 2 : 1) : 0;
      after(pause, (match) => play(match, column));
    }
  }

  private writeAddress(): void {
    const write = (): void => {
      clearTimeout(this.nextAddress);
      this.nextAddress = undefined;
      const address = new URL(location.href);
      address.hash = addressOf(this.match);
      try {
        if (address.href !== location.href) {
          history.replaceState(null, "", address);
        }
      } catch {
        // Safari refuses many changes in a short time. The next one catches up.
      }
    };
    const runsOn = stageOf(this.match) === "thinking" || seriesGoesOn(this.match);
    if (runsOn && this.match.players.every(movesByItself)) {
      // Two computers would change it faster than browsers allow.
      this.nextAddress ??= setTimeout(write, 400);
    } else {
      write();
    }
  }
}
