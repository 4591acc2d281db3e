import type { Computer } from "./engine";

/** A computer that the page offers, as web/page.cpp lists it. */
export interface Choice extends Computer {
  name: string;
  about: string;
  isExported: boolean;
  /** By level, for the levels that have been rated. */
  ratings: Partial<Record<string, number>>;
  /** How far this board's ratings reach, against the standard board's. */
  scale: number;
}

export type Choices = readonly [Choice, ...Choice[]];

const usualLevels: Partial<Record<Computer["kind"], [number, number]>> = {
  model: [0, 2000],
  minimax: [1, 16],
  negamax: [1, 20],
  lookahead: [0, 10],
};

/** The lowest and highest, which are the same if it has no levels. */
export function levelsOf({ kind, level }: Choice): [number, number] {
  const [lowest, highest] = usualLevels[kind] ?? [0, 0];
  return [lowest, Math.max(highest, level)];
}

export function levelName({ kind }: Choice): "search" | "depth" {
  return kind === "model" ? "search" : "depth";
}

/** The rating at the highest rated level up to this one. Every computer has one. */
function nearestRating({ ratings }: Choice, level: number): [level: number, rating: number] {
  const rated = Object.keys(ratings).map(Number);
  const nearest = rated.findLast((each) => each <= level) ?? rated[0] ?? 0;
  return [nearest, Math.round(ratings[nearest] ?? 0)];
}

export function ratingOf(choice: Choice): number {
  return nearestRating(choice, choice.level)[1];
}

/** "828", or "828 at depth 8" if this level has not been rated itself. */
export function ratingText(choice: Choice, level = choice.level): string {
  const [rated, rating] = nearestRating(choice, level);
  const where = choice.kind === "model" ? "without search" : `at depth ${String(rated)}`;
  return String(rating).replace("-", "−") + (rated === level ? "" : ` ${where}`);
}

export function difficultyOf(choice: Choice): string {
  const steps: [string, number][] = [
    ["Very easy", 230],
    ["Easy", 500],
    ["Medium", 750],
    ["Hard", 1000],
  ];
  const isFlawless = choice.kind === "perfect" && choice.blunder === 0;
  const step = steps.find(([, below]) => ratingOf(choice) < below * choice.scale);
  return isFlawless ? "Flawless" : (step?.[0] ?? "Very hard");
}

export function weakestFirst(choices: Choices): Choice[] {
  const place = (choice: Choice): number =>
    difficultyOf(choice) === "Flawless" ? Number.MAX_VALUE : ratingOf(choice);
  return choices.toSorted((one, other) => place(one) - place(other) || one.level - other.level);
}

/** Who makes a good match for the first: the next that was exported, or the nearest in strength. */
export function rivalOf([first, ...others]: Choices): Choice {
  const gap = (choice: Choice): number => Math.abs(ratingOf(choice) - ratingOf(first));
  // The solver takes seconds over its early moves.
  const brisk = others.filter(({ kind }) => kind !== "perfect");
  const nearest = brisk.toSorted((one, other) => gap(one) - gap(other))[0];
  return others.find(({ isExported }) => isExported) ?? nearest ?? first;
}
