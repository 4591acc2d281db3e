import { byId, inputById } from "../dom";
import { writeAddress } from "./address";
import { Board, fallMilliseconds } from "./board";
import { type Computer, type Engine, randomSeed, type Side, type View } from "./engine";
import { choices, colours } from "./players";
import { clearWeights, showAlert, showHeuristic, showWeights } from "./readouts";
import { type Result, Seat } from "./seat";
import { Series } from "./series";
import { Thinker } from "./thinker";

/** The course of play. Each change ends in `goOn`, which drops whatever was under way. */
export class Game {
  private readonly board: Board;
  private readonly series: Series;
  private readonly thinker = new Thinker((cause) => {
    showAlert(`The computer has stopped: ${cause}`);
  });
  /** Red's, then Yellow's. */
  private readonly seats: [Seat, Seat];
  private view: View;
  /** What the finished game on the board added to the scores, for an undo to take back. */
  private counted: [Seat, Result][] = [];
  /** The computer that made the last move, if it was made on this page. */
  private lastMover: string | undefined;
  /** For this one move, whether a computer makes it by itself, whatever its card says. */
  private override: boolean | undefined;
  private timer: number | undefined;

  constructor(private readonly engine: Engine) {
    this.view = engine.ask("view", { position: "" });
    this.board = new Board(this.view.legal.length, this.pick.bind(this));
    this.series = new Series(engine);
    const reconsider = (): void => {
      this.override = undefined;
      this.goOn();
    };
    this.seats = [
      new Seat(byId("seat-1"), undefined, reconsider),
      new Seat(byId("seat-2"), choices[0], reconsider),
    ];
    this.thinker.load(choices[0].model);
  }

  /** A person who plays a computer gets the side that is to move. */
  open(position: string): void {
    this.setUp(position);
    const { turn, fault } = this.view;
    const isUnderWay = this.view.position !== "" && !this.isOver;
    if (isUnderWay && this.mover.computer && !this.seatAfter(turn).computer) {
      this.seats.reverse();
    }
    this.goOn();
    showAlert(fault && `The address has a bad ${fault}. The board is empty instead.`);
  }

  pick(column: number): void {
    if (!this.mover.computer && this.view.legal[column]) {
      this.play(column);
    }
  }

  letComputerMove(): void {
    if (this.waitsForButton) {
      this.override = true;
      this.goOn();
    }
  }

  /** Back to the last turn that did not pass by itself; between two such computers, one move. */
  undo(): void {
    if (this.view.position === "") {
      return;
    }
    if (this.counted.length > 0) {
      this.count(-1);
      this.series.takeGameBack();
    }
    this.setUp(this.view.position.slice(0, -1));
    if (this.mover.movesByItself && !this.seatAfter(this.view.turn).movesByItself) {
      this.setUp(this.view.position.slice(0, -1));
    }
    this.override = false;
    this.goOn();
  }

  hint(): void {
    if (this.isOver || this.isThinking) {
      return;
    }
    byId("advice").textContent = "Looking for the best move…";
    void this.thinker.ask("hint", { position: this.view.position }).then(({ column, text }) => {
      this.board.markHint(column);
      byId("advice").textContent = text;
    });
  }

  /** In a series it keeps to the turn of sides and openings. */
  resetBoard(): void {
    const inSeries = this.series.goesOn && this.series.hasBegun;
    if (inSeries && this.isOver) {
      this.seats.reverse();
      this.series.chooseOpening();
    }
    this.setUp(inSeries ? this.series.opening : "");
    this.goOn();
  }

  resetScores(): void {
    for (const seat of this.seats) {
      seat.resetScore();
    }
    this.counted = [];
    this.beginSeries();
  }

  swapSides(): void {
    this.seats.reverse();
    this.goOn();
  }

  beginSeries(): void {
    this.series.begin();
    this.goOn();
  }

  resizeSeries(): void {
    this.series.readLength();
    this.goOn();
  }

  goOn(): void {
    this.thinker.cancel();
    clearTimeout(this.timer);
    this.show();
    void (this.isOver ? this.finish() : this.takeTurn());
  }

  private get isOver(): boolean {
    return this.view.status !== "playing";
  }

  private get mover(): Seat {
    return this.seats[this.view.turn];
  }

  private seatAfter(side: Side): Seat {
    return this.seats[side === 0 ? 1 : 0];
  }

  private get waitsForButton(): boolean {
    const goes = this.override ?? this.mover.movesByItself;
    return !this.isOver && this.mover.computer !== undefined && !goes;
  }

  private get isThinking(): boolean {
    return !this.isOver && this.mover.computer !== undefined && !this.waitsForButton;
  }

  private setUp(position: string): void {
    this.view = this.engine.ask("view", { position });
    this.counted = [];
    this.lastMover = undefined;
    this.override = undefined;
    showAlert("");
  }

  private play(column: number): void {
    const mover = this.mover;
    const other = this.seatAfter(this.view.turn);
    this.setUp(this.view.position + String(column + 1));
    this.lastMover = mover.computer && mover.name;
    if (this.isOver) {
      const isDraw = this.view.status === "draw";
      this.counted = [
        [mover, isDraw ? "draws" : "wins"],
        [other, isDraw ? "draws" : "losses"],
      ];
      this.count(1);
      this.series.countGame();
    }
    this.goOn();
  }

  private count(change: number): void {
    for (const [seat, result] of this.counted) {
      seat.count(result, change);
    }
  }

  /** Like a question to the thinker, it never ends if the game goes another way first. */
  private pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => (this.timer = setTimeout(resolve, milliseconds)));
  }

  private async takeTurn(): Promise<void> {
    const { position } = this.view;
    const animates = inputById("animation").checked;
    const showsWeights = inputById("show-weights").checked;
    if (showsWeights) {
      const [name, player] = this.scorer();
      showWeights(await this.thinker.ask("weights", { position, player }), this.view, name);
    }
    const player = this.mover.computer;
    if (player && this.isThinking) {
      // Long enough to see the last disc land, or to read the weights.
      const wait = animates && !this.override ? fallMilliseconds * (showsWeights ? 2 : 1) : 0;
      const question = { position, player, seed: randomSeed() };
      const [column] = await Promise.all([this.thinker.ask("move", question), this.pause(wait)]);
      this.play(column);
    }
  }

  /** The computer that is to move, or else the other, or else the first on the list. */
  private scorer(): [string, Computer] {
    const seat = this.mover.computer ? this.mover : this.seatAfter(this.view.turn);
    return seat.computer ? [seat.name, seat.computer] : [choices[0].name, choices[0]];
  }

  private async finish(): Promise<void> {
    const isWatched = inputById("animation").checked || this.seats.some((seat) => !seat.computer);
    if (this.series.goesOn) {
      void this.pause(isWatched ? 2500 : 100).then(this.resetBoard.bind(this));
    }
    if (this.view.status !== "draw" && (isWatched || !this.series.goesOn)) {
      byId("advice").textContent = "Looking for where the game was lost…";
      const { ply, text } = await this.thinker.ask("review", { position: this.view.position });
      this.board.markLosingMove(ply);
      byId("advice").textContent = text;
    }
  }

  private show(): void {
    const { view, isOver, isThinking } = this;
    this.board.show(view, !this.mover.computer, inputById("animation").checked);
    this.seats[0].show(0, !isOver && view.turn === 0);
    this.seats[1].show(1, !isOver && view.turn === 1);
    this.series.show();
    showHeuristic(view);
    clearWeights(isOver);
    byId("advice").textContent = "";
    byId("status").textContent = this.statusText();
    byId("status").classList.toggle("thinking", isThinking);
    byId("move").ariaDisabled = String(!this.waitsForButton);
    byId("undo").ariaDisabled = String(view.position === "");
    byId("hint").ariaDisabled = String(isOver || isThinking);
    byId("announcer").textContent = this.lastMoveText() + this.statusText();
    // Computers that play on by themselves would change the address faster than browsers allow.
    if (!this.seats.every((seat) => seat.movesByItself) || !(isThinking || this.series.goesOn)) {
      writeAddress(view.position);
    }
  }

  private lastMoveText(): string {
    const last = this.view.discs.at(-1);
    const place = last && `column ${String(last.column + 1)}, row ${String(last.row + 1)}`;
    return last ? `${colours[last.side]} played ${place ?? ""}. ` : "The board is empty. ";
  }

  private statusText(): string {
    const { status, turn } = this.view;
    const called = (side: Side, name?: string): string =>
      colours[side] + (name ? ` (${name})` : "");
    if (this.isOver) {
      const winner = called(status === "first_won" ? 0 : 1, this.lastMover);
      return status === "draw" ? "A draw" : `${winner} wins`;
    }
    const mover = called(turn, this.mover.computer && this.mover.name);
    if (this.waitsForButton) {
      return `${mover} waits: press Move`;
    }
    return `${mover} ${this.isThinking ? "is thinking" : "to move"}`;
  }
}
