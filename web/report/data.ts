// What lab/output/report/plot_data.cpp puts in the page. docs/files.md describes the rows.

import { byId } from "../dom";

export interface Spent {
  games: number;
  train_seconds: number;
  cpu_seconds: number;
}

/** An open end of the interval is null. */
export interface Elo {
  elo: number;
  elo_low: number | null;
  elo_high: number | null;
}

/** Between the two arms of one run, from the side of the one that leads at the end. */
export interface Match extends Elo {
  a: string;
  b: string;
  wins: number;
  draws: number;
  losses: number;
  arms: Record<string, Spent>;
}

/** Between two of a study's arms, or an arm and another player. */
export interface Comparison extends Elo {
  a: string;
  b: string;
  share: number;
  verdict: string;
  by_seed: { seed: number; elo: number }[];
  curve: (Elo & { share: number; seeds: number })[];
}

export interface Member {
  id: number;
  parent: number | null;
  born: number;
  /** Of the learner keys that evolve, if any do. */
  values?: Record<string, number>;
}

export interface Ancestor extends Member {
  /** Births since the founder. */
  depth: number;
  /** That the population had played when it was made. */
  games: number;
}

export interface Placing extends Member {
  wins: number;
  culled: boolean;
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
    /** In runs that measured it. */
    play_diversity?: number;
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
    against_earlier_self: Elo;
  };
}

export type Event = keyof Events;
/** In a study it has its `share` of the budget. */
export type AnyRow = Spent & { event: string; share?: number };
export type Row<E extends Event> = AnyRow & Events[E];

export interface Generation {
  generation: number;
  ranking: Placing[];
}

export interface Arm {
  name: string;
  looks_ahead: boolean;
  is_on_gpu: boolean;
  /** Each seed's rows. */
  seeds: AnyRow[][];
  /** In a study, that of `first_seed`. */
  lineage?: { generations: Generation[]; ancestry: Ancestor[] } | null;
  /** Numbers of its `training` rows that its trainer wants plotted. */
  plots: { key: string; title: string; note: string }[];
  /** In a study, that of `first_seed`. */
  champions: TextTable;
  first_seed?: number;
}

/** The first row is the heading. */
export interface TextTable {
  rows: string[][];
  note: string;
}

export interface Study {
  budget: string;
  /** Each fits one plot. */
  groups: { title: string; comparisons: Comparison[] }[];
  comparison_table: TextTable;
  rating_table: TextTable;
  arm_table: TextTable;
}

export interface Run {
  /** No other on the page has it. */
  name: string;
  config: string;
  changes: { key: string; from: string; to: string; arms: Record<string, Spent> }[];
  matches: Match[];
  arms: Arm[];
  study?: Study;
}

export const runs = JSON.parse(byId("runs").textContent) as Run[];

export const landmarks = JSON.parse(byId("landmarks").textContent) as {
  /** Weakest first, each with its rating. */
  players: { name: string; y: number }[];
  collapsed_share: number;
};

export function rowsOf<E extends Event>(rows: AnyRow[], event: E): Row<E>[] {
  return rows.filter((row) => row.event === event) as Row<E>[];
}
