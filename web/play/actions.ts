// All that can happen to a match. Each gives the next match, or the same one if it does not apply.

import type { Choice } from "./choices";
import {
  byTheOpening,
  earlierScore,
  gamesIn,
  identity,
  isOver,
  type Match,
  movesByItself,
  openingLength,
  other,
  pairing,
  type Player,
  type Score,
  scoreOf,
  type Seat,
  seatOf,
  seatToMove,
  type Series,
  seriesGoesOn,
  stageOf,
} from "./match";

/** For whoever is to move. */
export function play(match: Match, column: number): Match {
  const { view, red, authors } = match.game;
  if (view.legal[column] !== true) {
    return match;
  }
  const game = {
    view: match.rules.view(view.position + String(column + 1)),
    red,
    authors: [...authors, identity(match, seatToMove(match))],
  };
  return { ...match, game, pace: undefined };
}

export function pick(match: Match, column: number): Match {
  return stageOf(match) === "person's turn" ? play(match, column) : match;
}

export function letComputerMove(match: Match): Match {
  return stageOf(match) === "waiting" ? { ...match, pace: "released" } : match;
}

/** How many discs an undo leaves: up to the last turn that did not pass by itself. */
function discsAfterUndo(match: Match): number | undefined {
  const passes = (ply: number): boolean =>
    movesByItself(match.players[seatOf(match, ply % 2 === 0 ? 0 : 1)]);
  const last = match.game.authors.length - 1;
  const kept = passes(last) && !passes(last + 1) ? last - 1 : last;
  return kept < (match.series ? openingLength(match) : 0) ? undefined : kept;
}

/** Or else two computers would at once play on from it. */
export function atRest(match: Match): Match {
  return { ...match, pace: match.players.every(movesByItself) ? "held" : undefined };
}

/** With no move left to take back, it brings back the game before. */
export function undo(match: Match): Match {
  const { rules, game, before } = match;
  const kept = discsAfterUndo(match);
  if (kept === undefined) {
    return before ? atRest(before) : match;
  }
  const view = rules.view(game.view.position.slice(0, kept));
  return atRest({ ...match, game: { ...game, view, authors: game.authors.slice(0, kept) } });
}

function withEarlier(match: Match, score: Score): Match {
  return { ...match, earlier: new Map(match.earlier).set(pairing(match), score) };
}

function withOpening(match: Match, red: Seat, opening: string): Match {
  const view = match.rules.view(opening);
  const authors = view.discs.map(() => byTheOpening);
  return { ...match, game: { view, red, authors }, pace: undefined };
}

/** What an undo should bring back once this match's board is cleared. */
function worthKeeping(match: Match): Match | undefined {
  const hasWorth = isOver(match) || discsAfterUndo(match) !== undefined;
  return hasWorth ? { ...match, before: undefined } : undefined;
}

/** Adds the game in hand to the earlier ones if it is over, and leaves any series. */
export function clearBoard(match: Match, red = match.game.red): Match {
  return {
    ...withOpening(withEarlier(match, scoreOf(match)), red, ""),
    series: undefined,
    before: worthKeeping(match) ?? match.before,
  };
}

/** The colours and the opening follow from how many games have been played. */
function inSeries(match: Match, series: Series): Match {
  const played = gamesIn(earlierScore(match));
  const opening = match.rules.opening(series.seed, Math.floor(played / 2));
  return { ...withOpening(match, played % 2 === 0 ? 0 : 1, opening), series };
}

/** In a series, it starts this game again, or the next if this one is over. */
export function newGame(match: Match): Match {
  if (!match.series || !seriesGoesOn(match)) {
    return clearBoard(match);
  }
  const next = inSeries(clearBoard(match), match.series);
  return isOver(match) ? { ...next, before: undefined } : next;
}

export function swapSides(match: Match): Match {
  if (seriesGoesOn(match)) {
    return match;
  }
  const red = other(match.game.red);
  return isOver(match)
    ? clearBoard(match, red)
    : { ...match, game: { ...match.game, red }, pace: undefined };
}

export function resetScores(match: Match): Match {
  const series = seriesGoesOn(match) ? match.series : undefined;
  const cleared = withEarlier(isOver(match) || series ? clearBoard(match) : match, [0, 0, 0]);
  return { ...(series ? inSeries(cleared, series) : cleared), before: undefined };
}

/** Between the two who are playing, from nothing. */
export function startSeries(match: Match, series: Series): Match {
  return inSeries(withEarlier(clearBoard(match), [0, 0, 0]), series);
}

/** It cannot be cut to end before the game in hand. */
export function resizeSeries(match: Match, wanted: number): Match {
  if (!match.series || !seriesGoesOn(match)) {
    return match;
  }
  const length = wanted && Math.max(wanted, gamesIn(earlierScore(match)) + 1);
  return { ...match, series: { ...match.series, length } };
}

/** Between two games it ends there. Otherwise the game in hand stays, as one of its own. */
export function stopSeries(match: Match): Match {
  if (!match.series || !seriesGoesOn(match)) {
    return match;
  }
  const played = gamesIn(scoreOf(match));
  return isOver(match) && played > gamesIn(earlierScore(match))
    ? { ...match, series: { ...match.series, length: played } }
    : atRest({ ...match, series: undefined });
}

function withPlayer(match: Match, seat: Seat, change: Partial<Player>): Match {
  const player = { ...match.players[seat], ...change };
  return {
    ...match,
    players: seat === 0 ? [player, match.players[1]] : [match.players[0], player],
    pace: match.pace === "released" && stageOf(match) === "thinking" ? "released" : undefined,
  };
}

/** The newcomer takes over a game that is under way. With no choice, it is a person. */
export function seatPlayer(match: Match, seat: Seat, choice?: Choice, level?: number): Match {
  const levels = new Map(match.players[seat].levels);
  if (choice && level !== undefined) {
    levels.set(choice, level);
  }
  const seated = (base: Match): Match => withPlayer(base, seat, { choice, levels });
  if (pairing(seated(match)) === pairing(match)) {
    return match;
  }
  // An earlier game would bring its own players back.
  const takenOver = { ...match, series: undefined, before: undefined };
  return seated(isOver(match) ? clearBoard(match) : takenOver);
}

export function setAutomatic(match: Match, seat: Seat, isAutomatic: boolean): Match {
  return withPlayer(match, seat, { isAutomatic });
}

/** An empty board for these two, as they are listed. */
function reseated(match: Match, first?: Choice, second?: Choice): Match {
  const one = seatPlayer(clearBoard(match, 0), 0, first, first?.level);
  const both = seatPlayer(one, 1, second, second?.level);
  return { ...both, before: worthKeeping(match) ?? both.before };
}

/** A person against this computer, or against a friend. */
export function challenge(match: Match, choice?: Choice): Match {
  const next = reseated(match, undefined, choice);
  return pairing(next) === pairing(match) && !isOver(match) ? match : next;
}

export function watch(match: Match, first: Choice, second: Choice, series: Series): Match {
  const both = reseated(match, first, second);
  return startSeries(setAutomatic(setAutomatic(both, 0, true), 1, true), series);
}
