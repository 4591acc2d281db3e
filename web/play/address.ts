// A match as the end of the page's address: the position, as in play.html#4453, and then whatever
// a visitor who opened only that would not get, as in #4453&a=&b=best&red=b&score=2-1-0.

import { atRest, clearBoard } from "./actions";
import { type Choice, levelsOf } from "./choices";
import {
  bySomeoneElse,
  byTheOpening,
  computerIn,
  earlierScore,
  firstMatch,
  gamesIn,
  identity,
  isOver,
  isScored,
  longestSeries,
  type Match,
  openingLength,
  other,
  pairing,
  type Player,
  type Seat,
  seatOf,
  seats,
  seatToMove,
} from "./match";

const letters = ["a", "b"] as const;

class BadAddress extends Error {}

function detailsOf(match: Match): string {
  const details = new URLSearchParams();
  const note = (key: string, value: string | number, usual: string | number): void => {
    if (value !== usual) {
      details.set(key, String(value));
    }
  };
  for (const seat of seats) {
    const { choice, isAutomatic } = match.players[seat];
    details.set(letters[seat], choice?.name ?? "");
    note(`${letters[seat]}-level`, computerIn(match, seat)?.level ?? 0, choice?.level ?? 0);
    note(`${letters[seat]}-waits`, Number(!isAutomatic), 0);
  }
  note("red", letters[match.game.red], "a");
  note("score", earlierScore(match).join("-"), "0-0-0");
  note("series", match.series?.length ?? "", "");
  note("seed", match.series?.seed ?? 0, 0);
  note("opening", openingLength(match), 0);
  note("unscored", Number(!isScored(match)), 0);
  note("paused", Number(match.pace === "held"), 0);
  return details.toString();
}

export function addressOf(match: Match): string {
  const { position } = match.game.view;
  const details = detailsOf(match);
  const visitors = matchAt(position, firstMatch(match.rules, match.choices)).match;
  return details === detailsOf(visitors) ? position : `${position}&${details}`;
}

function wholeNumber(text: string | undefined, name: string, least: number, most: number): number {
  if (!/^\d+$/.test(text ?? "") || Number(text) < least || Number(text) > most) {
    const range = `${least.toLocaleString("en")} to ${most.toLocaleString("en")}`;
    throw new BadAddress(`${name}: it must be a whole number from ${range}`);
  }
  return Number(text);
}

function readPlayer({ choices }: Match, details: URLSearchParams, seat: Seat): Player {
  const letter = letters[seat];
  const choice = choices.find(({ name }) => name === details.get(letter));
  if (!choice && details.get(letter) !== "") {
    throw new BadAddress(`player: this page has nobody by the name that "${letter}" gives`);
  }
  const levels = new Map<Choice, number>();
  const level = details.get(`${letter}-level`);
  if (choice && level !== null) {
    levels.set(choice, wholeNumber(level, "level", ...levelsOf(choice)));
  }
  return { choice, levels, isAutomatic: !details.has(`${letter}-waits`) };
}

/** Sets the discs down as if by the players who have their colours. */
function credited(match: Match, opening: number, isTheirs: boolean): Match {
  const authors = match.game.view.discs.map(({ side }, ply) => {
    const author = isTheirs ? identity(match, seatOf(match, side)) : bySomeoneElse;
    return ply < opening ? byTheOpening : author;
  });
  return { ...match, game: { ...match.game, authors } };
}

/** A person who plays a computer gets the side to move. */
function forAVisitor(match: Match): Match {
  const mover = seatToMove(match);
  const swaps = !isOver(match) && computerIn(match, mover) && !computerIn(match, other(mover));
  const game = { ...match.game, red: swaps ? other(match.game.red) : match.game.red };
  return credited({ ...match, game }, 0, !isOver(match));
}

function described(base: Match, details: URLSearchParams): Match {
  const read = (key: string, most: number): number =>
    wholeNumber(details.get(key) ?? "0", key, 0, most);
  const counts = (details.get("score") ?? "0-0-0").split("-");
  const count = (place: number): number => wholeNumber(counts[place], "score", 0, 1e12);
  const score = [count(0), count(1), count(2)] as const;
  const series = { length: read("series", longestSeries), seed: read("seed", 2 ** 32 - 1) };
  if (gamesIn(score) >= (series.length || Infinity)) {
    throw new BadAddress("score: it has more games than the series");
  }
  const match: Match = {
    ...base,
    players: [readPlayer(base, details, 0), readPlayer(base, details, 1)],
    game: { ...base.game, red: details.get("red") === "b" ? 1 : 0 },
    series: details.has("series") ? series : undefined,
    pace: details.has("paused") ? "held" : undefined,
  };
  return credited(
    { ...match, earlier: new Map(match.earlier).set(pairing(match), score) },
    read("opening", match.game.view.discs.length - Number(isOver(match))),
    !details.has("unscored"),
  );
}

/** What the address leaves unsaid stays as in `present`. With a fault, the board is empty. */
export function matchAt(address: string, present: Match): { match: Match; fault: string } {
  const cleared = clearBoard(present);
  const [position = ""] = address.split("&", 1);
  // No game is this long, so the engine still finds the first fault.
  const view = present.rules.view(position.slice(0, 200));
  const details = new URLSearchParams(address.slice(position.length));
  try {
    if (view.fault) {
      throw new BadAddress(view.fault);
    }
    const base = { ...cleared, game: { ...cleared.game, view } };
    return { match: details.has("a") ? described(base, details) : forAVisitor(base), fault: "" };
  } catch (error) {
    if (!(error instanceof BadAddress)) {
      throw error;
    }
    const fault = `The address has a bad ${error.message}. The board is empty instead.`;
    return { match: atRest(forAVisitor(cleared)), fault };
  }
}
