import { Engine, type Question, type Topic } from "./engine";

/** The first is `wasm`. */
export type Request =
  | { wasm: string }
  | { runtime: string }
  | { model: number; packed: string }
  | { topic: Topic; question: Question<Topic> };

let engine: Engine;
let queue = Promise.resolve();

async function serve(request: Request): Promise<void> {
  if ("wasm" in request) {
    engine = await Engine.start(request.wasm);
  } else if ("runtime" in request) {
    await engine.addRuntime(request.runtime);
  } else if ("model" in request) {
    await engine.addModel(request.model, request.packed);
  } else {
    postMessage(engine.ask(request.topic, request.question));
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => serve(data)).catch(reportError);
});
