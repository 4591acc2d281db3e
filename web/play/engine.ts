/** The C++ engine, as web/engine/entry.cpp offers it. A position is its moves, as in "4453". */

import { Graphs, type Network, type Size } from "./graphs";
import { joinPlanes, unpack } from "./packing";

/** 0 is Red, who moves first. */
export type Side = 0 | 1;

export interface Disc {
  column: number;
  row: number;
  side: Side;
  wins: boolean;
}

export interface View {
  /** If there is one, the rest is of the empty board. */
  fault: string;
  position: string;
  status: "playing" | "first_won" | "second_won" | "draw";
  turn: Side;
  /** In the order of play. */
  discs: Disc[];
  legal: boolean[];
  /** For Red. */
  heuristic: number;
}

export interface Computer {
  kind: "random" | "minimax" | "negamax" | "lookahead" | "perfect" | "model";
  /** A depth, or a model's expansions. */
  level: number;
  options: Record<string, string>;
  /** The share of its moves that are random. */
  blunder: number;
  model?: number;
}

export interface Weights {
  /** On the player's own scale, or null for a full column. */
  scores: (number | null)[];
  /** 1, 0 or -1, where the move is known to win, draw or lose. */
  outcomes: (number | null)[];
  /** The move that it would make. */
  column: number;
  value?: number;
}

interface Topics {
  size: [object, Size];
  view: [{ position: string }, View];
  openings: [{ count: number }, string[]];
  weights: [{ position: string; player: Computer }, Weights];
  move: [{ position: string; player: Computer }, number];
  hint: [{ position: string }, { column: number | null; text: string }];
  review: [{ position: string; opening: number }, { ply: number | null; text: string }];
}
export type Topic = keyof Topics;
export type Question<T extends Topic> = Topics[T][0] & { seed?: number };
export type Answer<T extends Topic> = Topics[T][1];

interface Compiled {
  HEAPU8: Uint8Array;
  /** See web/engine/graphs.cpp. */
  runGraph(base64: number, planes: number, outputs: number, scores: number, value: number): void;
  _c4_room_for_model(index: number, bytes: number): number;
  ccall(name: "c4_answer", returns: "string", takes: ["string"], question: [string]): string;
}
declare function createEngine(settings: { wasmBinary: Uint8Array }): Promise<Compiled>;

export class Engine {
  readonly size: Size;

  private constructor(private readonly compiled: Compiled) {
    this.size = this.ask("size", {});
  }

  static async start(packedWasm: string): Promise<Engine> {
    return new Engine(await createEngine({ wasmBinary: await unpack(packedWasm) }));
  }

  /** Needed before any model that is a graph. */
  async addRuntime(packedWasm: string): Promise<void> {
    const graphs = await Graphs.start(packedWasm, this.size);
    const networks = new Map<number, Network>();
    this.compiled.runGraph = (base64, planes, outputs, scores, value) => {
      const memory = this.compiled.HEAPU8;
      const text = (): string =>
        new TextDecoder().decode(memory.subarray(base64, memory.indexOf(0, base64)));
      const network = networks.get(base64) ?? graphs.open(text(), Boolean(scores), Boolean(value));
      networks.set(base64, network);
      memory.set(
        network(memory.subarray(planes, planes + 4 * 2 * this.size.rows * this.size.columns)),
        outputs,
      );
    };
  }

  async addModel(index: number, packedModel: string): Promise<void> {
    const planes = await unpack(packedModel);
    const start = this.compiled._c4_room_for_model(index, planes.length);
    joinPlanes(planes, this.compiled.HEAPU8.subarray(start));
  }

  ask<T extends Topic>(topic: T, question: Question<T>): Answer<T> {
    const text = JSON.stringify({ topic, ...question });
    return JSON.parse(this.compiled.ccall("c4_answer", "string", ["string"], [text])) as Answer<T>;
  }

  view(position: string): View {
    return this.ask("view", { position });
  }

  /** The first pair has the empty board, the next ones two discs each, and the rest more. */
  opening(seed: number, pair: number): string {
    const short = this.size.columns ** 2;
    const [count, place] = pair <= short ? [short, pair - 1] : [1000, pair - 1 - short];
    const round = Math.max(0, Math.floor(place / count));
    const openings = this.ask("openings", { count, seed: (seed + round) % 2 ** 32 });
    return openings[place % openings.length] ?? "";
  }
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
