// The one model of what is being played. Scores, the status and the address are all read from it,
// and actions.ts has the ways to get from one match to the next. None of this touches the page.

import { type Choice, type Choices } from "./choices";
import type { Side, View } from "./engine";

/** A player keeps its seat when the colours swap. */
export type Seat = 0 | 1;
export const seats = [0, 1] as const;

export interface Player {
  /** None for a person. */
  choice?: Choice;
  /** The levels that were set in this seat. */
  levels: ReadonlyMap<Choice, number>;
  isAutomatic: boolean;
}

/** The first seat's wins, the second's, and the draws. */
export type Score = readonly [number, number, number];

export interface Game {
  view: View;
  red: Seat;
  /** For each disc, the `identity` of whoever played it, or one of the two below. */
  authors: readonly string[];
}

export const byTheOpening = "opening";
export const bySomeoneElse = "someone else";

export const longestSeries = 1_000_000;

/** Each opening is played twice, so that both players get each colour. */
export interface Series {
  /** 0 for no end. */
  length: number;
  seed: number;
}

export interface Rules {
  view(position: string): View;
  /** Of a series' pairs of games, counted from 0. */
  opening(seed: number, pair: number): string;
}

export interface Match {
  rules: Rules;
  choices: Choices;
  players: readonly [Player, Player];
  /** The games before the one in hand, by the `pairing` that played them. */
  earlier: ReadonlyMap<string, Score>;
  game: Game;
  series?: Series;
  /** For this one move, whether a computer waits for Move, whatever its setting says. */
  pace?: "held" | "released";
  /** What a new game swept away, for an undo to bring back. */
  before?: Match;
}

/** A person, as Red, against the first computer. */
export function firstMatch(rules: Rules, choices: Choices): Match {
  const person = { levels: new Map(), isAutomatic: true };
  return {
    rules,
    choices,
    players: [person, { ...person, choice: choices[0] }],
    earlier: new Map(),
    game: { view: rules.view(""), red: 0, authors: [] },
  };
}

export function other(one: 0 | 1): 0 | 1 {
  return one === 0 ? 1 : 0;
}

export function seatOf({ game }: Match, side: Side): Seat {
  return side === 0 ? game.red : other(game.red);
}

export function sideOf({ game }: Match, seat: Seat): Side {
  return seat === game.red ? 0 : 1;
}

export function seatToMove(match: Match): Seat {
  return seatOf(match, match.game.view.turn);
}

export function computerIn({ players }: Match, seat: Seat): Choice | undefined {
  const { choice, levels } = players[seat];
  return choice && { ...choice, level: levels.get(choice) ?? choice.level };
}

export function movesByItself({ choice, isAutomatic }: Player): boolean {
  return choice !== undefined && isAutomatic;
}

/** The same computer at another level is another player. */
export function identity(match: Match, seat: Seat): string {
  const computer = computerIn(match, seat);
  return JSON.stringify([seat, computer?.name, computer?.level]);
}

export function pairing(match: Match): string {
  return identity(match, 0) + identity(match, 1);
}

export function isOver({ game }: Match): boolean {
  return game.view.status !== "playing";
}

export function openingLength({ game }: Match): number {
  return game.authors.lastIndexOf(byTheOpening) + 1;
}

/** Whether each side's discs were all played by the player who has that side now. */
export function isScored(match: Match): boolean {
  const owners = [identity(match, seatOf(match, 0)), identity(match, seatOf(match, 1))];
  return match.game.authors.every(
    (author, ply) => author === byTheOpening || author === owners[ply % 2],
  );
}

export function winningSide({ game }: Match): Side | undefined {
  const winners = { first_won: 0, second_won: 1, draw: undefined, playing: undefined } as const;
  return winners[game.view.status];
}

export function earlierScore(match: Match): Score {
  return match.earlier.get(pairing(match)) ?? [0, 0, 0];
}

/** Between the two who are playing now, with the game in hand once it is over. */
export function scoreOf(match: Match): Score {
  const score: [number, number, number] = [...earlierScore(match)];
  if (isOver(match) && isScored(match)) {
    const winner = winningSide(match);
    score[winner === undefined ? 2 : seatOf(match, winner)] += 1;
  }
  return score;
}

export function gamesIn(score: Score): number {
  return score[0] + score[1] + score[2];
}

export function seriesGoesOn(match: Match): boolean {
  return match.series !== undefined && gamesIn(scoreOf(match)) < (match.series.length || Infinity);
}

export type Stage = "person's turn" | "thinking" | "waiting" | "over";

export function stageOf(match: Match): Stage {
  const mover = match.players[seatToMove(match)];
  if (isOver(match) || !mover.choice) {
    return isOver(match) ? "over" : "person's turn";
  }
  return (match.pace ? match.pace === "released" : mover.isAutomatic) ? "thinking" : "waiting";
}
