import { Engine, type Question, type Topic } from "./engine";

export type Request =
  { model: number; base64: string } | { topic: Topic; question: Question<Topic> };

const started = Engine.start();

// Questions are answered in the order of their coming.
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  started
    .then((engine) => {
      if ("model" in data) {
        engine.addModel(data.model, data.base64);
      } else {
        postMessage(engine.ask(data.topic, data.question));
      }
    })
    .catch(reportError);
});
