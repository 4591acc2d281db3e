import { byId } from "../dom";
import type { Computer } from "./engine";

/** An entry in the list of who can play. */
export interface Choice extends Computer {
  name: string;
  about: string;
}

export const colours = ["Red", "Yellow"] as const;

/** The ends of each slider. An exported player's own level can lie beyond. */
export const ranges: Partial<Record<Computer["kind"], [number, number]>> = {
  model: [0, 2000],
  minimax: [1, 16],
  negamax: [1, 20],
  lookahead: [0, 10],
};

const classical: Choice[] = [
  {
    name: "Minimax",
    kind: "minimax",
    level: 8,
    heuristic: "windows",
    about: "Searches ahead, and counts each side's discs in lines that are still open.",
  },
  {
    name: "Minimax, weighted",
    kind: "minimax",
    level: 8,
    heuristic: "weighted",
    about: "Searches ahead, and prizes threes and the centre.",
  },
  { name: "Negamax", kind: "negamax", level: 11, about: "Searches ahead for forced wins only." },
  {
    name: "Lookahead",
    kind: "lookahead",
    level: 4,
    about: "Counts the wins and losses in every line of play.",
  },
  { name: "Perfect", kind: "perfect", level: 0, about: "Solves the game. It never errs." },
  { name: "Random", kind: "random", level: 0, about: "Plays any column." },
];

const exported = JSON.parse(byId("players").textContent) as Choice[];

function isLike({ kind, heuristic }: Choice, player: Choice): boolean {
  return kind === player.kind && (heuristic ?? "windows") === player.heuristic;
}

/** An exported classical player takes the place of the one that every page has. */
export const choices = [
  ...exported.map((player) => {
    const usual = classical.find((each) => isLike(each, player));
    const name = usual && player.name === player.kind ? usual.name : player.name;
    return { ...usual, ...player, name };
  }),
  ...classical.filter((each) => !exported.some((player) => isLike(each, player))),
] as [Choice, ...Choice[]];
