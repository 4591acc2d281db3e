// What lab/report/report.cpp puts in the page. docs/files.md describes the rows.

export interface Spent {
  games: number;
  train_seconds: number;
  cpu_seconds: number;
}

export interface Match {
  games: number;
  wins: number;
  draws: number;
  losses: number;
  score: number;
  elo: number;
  elo_low: number;
  elo_high: number;
}

export interface Comparison extends Match {
  a: string;
  b: string;
  arms: Record<string, Spent>;
}

export interface Placing {
  id: number;
  parent: number | null;
  born: number;
  wins: number;
  /** In runs without it, the last of the ranking were culled. */
  culled?: boolean;
}

interface Events {
  training: { loss: number };
  generation: {
    generation: number;
    winner: Placing;
    best_wins: number;
    median_wins: number;
    worst_wins: number;
    children: number;
    children_ahead: number;
    children_level: number;
    diversity: number;
  };
  diagnosis: {
    /** In runs that were rated. An open end of the interval is null. */
    rating?: number;
    rating_low?: number | null;
    rating_high?: number | null;
    beats_random: number;
    takes: number;
    blocks: number;
    column_use: number[];
    top_column_share: number;
    grade: { of_all: { rate: number; low: number; high: number; random: number } };
    against_earlier_self: Match;
  };
}

export type Event = keyof Events;
export type Row<E extends Event> = Spent & Events[E];

export interface Generation {
  generation: number;
  culled: number;
  ranking: Placing[];
}

export interface Arm {
  name: string;
  looks_ahead: boolean;
  rows: { event: string }[];
  lineage: { generations: Generation[] } | null;
}

export interface Run {
  name: string;
  folder: string;
  config: string;
  changes: { key: string; from: string; to: string; arms: Record<string, Spent> }[];
  comparisons: Comparison[];
  arms: Arm[];
}

export function rowsOf<E extends Event>(arm: Arm, event: E): Row<E>[] {
  return arm.rows.filter((row: { event: string }) => row.event === event) as unknown as Row<E>[];
}

/** What the arms had spent at that point, on average. */
export function meanSpent(arms: Record<string, Spent>): Spent {
  const all = Object.values(arms);
  const mean = (key: keyof Spent): number =>
    all.reduce((sum, spent) => sum + spent[key], 0) / all.length;
  return {
    games: mean("games"),
    train_seconds: mean("train_seconds"),
    cpu_seconds: mean("cpu_seconds"),
  };
}
