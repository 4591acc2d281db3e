// What the page says of a match.

import { levelName } from "./choices";
import {
  computerIn,
  gamesIn,
  isScored,
  type Match,
  other,
  scoreOf,
  type Seat,
  seatOf,
  seatToMove,
  seriesGoesOn,
  sideOf,
  stageOf,
  winningSide,
} from "./match";

export const colours = ["Red", "Yellow"] as const;

function ownName(match: Match, seat: Seat): string {
  const computer = computerIn(match, seat);
  if (!computer) {
    return computerIn(match, other(seat)) ? "You" : "Player";
  }
  const isAsListed = computer.level === match.players[seat].choice?.level;
  return computer.name + (isAsListed ? "" : ` at ${levelName(computer)} ${String(computer.level)}`);
}

/** Two of the same name are numbered by their seats. */
export function nameOf(match: Match, seat: Seat): string {
  const name = ownName(match, seat);
  return name === ownName(match, other(seat)) ? `${name} ${String(seat + 1)}` : name;
}

function isYou(match: Match, seat: Seat): boolean {
  return !computerIn(match, seat) && computerIn(match, other(seat)) !== undefined;
}

function withColour(match: Match, seat: Seat): string {
  return `${nameOf(match, seat)} (${colours[sideOf(match, seat)]})`;
}

function count(number: number): string {
  return number.toLocaleString("en");
}

function standing(match: Match, beats: string, isLevel: string): string {
  const score = scoreOf(match);
  const leader = score[1] > score[0] ? 1 : 0;
  const winner = nameOf(match, leader);
  const rival = isYou(match, other(leader)) ? "you" : nameOf(match, other(leader));
  const outcome =
    score[0] === score[1] ? `${winner} and ${rival} ${isLevel}` : `${winner} ${beats} ${rival}`;
  const draws = score[2] > 0 ? `, with ${count(score[2])} drawn` : "";
  return `${outcome}, ${count(score[leader])} to ${count(score[other(leader)])}${draws}`;
}

function gameResult(match: Match): string {
  const side = winningSide(match);
  if (side === undefined) {
    return "A draw";
  }
  const seat = seatOf(match, side);
  return isScored(match)
    ? `${withColour(match, seat)} ${isYou(match, seat) ? "win" : "wins"}`
    : `${colours[side]} wins`;
}

export function statusOf(match: Match): string {
  const mover = withColour(match, seatToMove(match));
  switch (stageOf(match)) {
    case "person's turn":
      return `${mover} to move: pick a column`;
    case "thinking":
      return `${mover} is thinking`;
    case "waiting":
      return match.pace === "held" && gamesIn(scoreOf(match)) > 0
        ? `Stopped: ${standing(match, "leads", "are level")}`
        : `${mover} waits: press Move`;
    case "over":
      return match.series && !seriesGoesOn(match)
        ? standing(match, "won the series against", "drew the series")
        : gameResult(match);
  }
}

export function progressOf(match: Match): string {
  const score = scoreOf(match);
  const length = match.series?.length ? ` of ${count(match.series.length)}` : "";
  const aside = isScored(match) ? "" : " This game does not count: others played some of it.";
  return `${count(gamesIn(score))}${length} played, ${count(score[2])} drawn.${aside}`;
}

export function lastMoveOf({ game }: Match): string {
  const last = game.view.discs.at(-1);
  return last
    ? `${colours[last.side]} played column ${String(last.column + 1)}, row ${String(last.row + 1)}.`
    : "The board is empty.";
}
