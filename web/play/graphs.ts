/**
 * Networks that are ONNX graphs, on ONNX Runtime. The engine's search cannot wait for a promise,
 * so this calls the runtime's WebAssembly directly. Those functions are no public interface, and
 * web/runtime.cmake pins their version.
 */

import { fromBase64, unpack } from "./packing";

/** Pointers and handles are numbers, and 0 is a failure. */
interface Runtime {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  _OrtInit(threads: number, logLevel: number): number;
  _OrtCreateSessionOptions(...settings: number[]): number;
  _OrtCreateSession(file: number, bytes: number, options: number): number;
  _OrtCreateTensor(...typeDataBytesShapeAxesPlace: number[]): number;
  _OrtRun(...sessionInputsOutputsOptions: number[]): number;
}

/** The page's `runtime` script defines it. */
declare function createRuntime(settings: object): Promise<Runtime>;

export interface Size {
  columns: number;
  rows: number;
  connect: number;
}

/** From the planes of one board, to its scores and its value. */
export type Network = (planes: Uint8Array) => Uint8Array;

const [float32, onTheCpu, allOptimisations, onlyErrors] = [1, 1, 99, 3];

export class Graphs {
  private constructor(
    private readonly runtime: Runtime,
    private readonly size: Size,
  ) {}

  static async start(packedWasm: string, size: Size): Promise<Graphs> {
    const wasmBinary = await unpack(packedWasm);
    const runtime = await createRuntime({ wasmBinary, numThreads: 1, locateFile: () => "" });
    runtime._OrtInit(1, onlyErrors);
    return new Graphs(runtime, size);
  }

  open(base64: string, hasScores: boolean, hasValue: boolean): Network {
    const { runtime } = this;
    const { rows, columns } = this.size;
    const bytes = fromBase64(base64);
    const file = this.place(bytes);
    const settings = [allOptimisations, 0, 0, 0, 0, 0, 0, onlyErrors, 0, 0];
    const options = runtime._OrtCreateSessionOptions(...settings);
    const session = runtime._OrtCreateSession(file, bytes.length, options);
    runtime._free(file);

    const board = this.place(new Float32Array(2 * rows * columns));
    const answer = this.place(new Float32Array(columns + 1));
    const inputs = this.tensors([["board", board, [1, 2, rows, columns]]]);
    const outputs = this.tensors([
      ...(hasScores ? [["scores", answer, [1, columns]] satisfies Named] : []),
      ...(hasValue ? [["value", answer + 4 * columns, [1]] satisfies Named] : []),
    ]);
    return (planes) => {
      runtime.HEAPU8.set(planes, board);
      const { names, count, handles } = outputs;
      if (
        !session ||
        runtime._OrtRun(session, inputs.names, inputs.handles, 1, names, count, handles, 0)
      ) {
        throw new Error("ONNX Runtime cannot run this network in a browser");
      }
      return runtime.HEAPU8.subarray(answer, answer + 4 * (columns + 1));
    };
  }

  private place(data: ArrayBufferView): number {
    const start = this.runtime._malloc(data.byteLength);
    this.runtime.HEAPU8.set(new Uint8Array(data.buffer), start);
    return start;
  }

  private tensors(wanted: Named[]): { names: number; handles: number; count: number } {
    const list = (numbers: number[]): number => this.place(new Uint32Array(numbers));
    const handles = wanted.map(([, data, shape]) => {
      const bytes = shape.reduce((size, side) => size * side, 4);
      return this.runtime._OrtCreateTensor(
        float32,
        data,
        bytes,
        list(shape),
        shape.length,
        onTheCpu,
      );
    });
    const names = wanted.map(([name]) => this.place(new TextEncoder().encode(`${name}\0`)));
    return { names: list(names), handles: list(handles), count: wanted.length };
  }
}

type Named = [name: string, data: number, shape: number[]];
