import { byId } from "../dom";
import type { Answer, Question, Topic } from "./engine";
import type { Request } from "./worker";

/** The engine in a worker, where its searches cannot hold up the page. */
export class Thinker {
  private readonly program = URL.createObjectURL(
    new Blob([byId("engine").textContent, ";\n", byId("worker").textContent], {
      type: "text/javascript",
    }),
  );
  private worker = this.hire();
  private readonly models = new Set<number>();
  private waiting: ((answer: unknown) => void)[] = [];

  constructor(private readonly onFailure: (cause: string) => void) {}

  /** The promise of a question that is cancelled never settles. */
  ask<T extends Topic>(topic: T, question: Question<T>): Promise<Answer<T>> {
    if ("player" in question) {
      this.load(question.player.model);
    }
    this.send({ topic, question });
    return new Promise((resolve) => this.waiting.push(resolve as (answer: unknown) => void));
  }

  load(model: number | undefined): void {
    if (model !== undefined && !this.models.has(model)) {
      this.models.add(model);
      this.send({ model, base64: byId(`model-${String(model)}`).textContent });
    }
  }

  /** A search cannot be interrupted, so a busy worker is replaced. */
  cancel(): void {
    if (this.waiting.length > 0) {
      this.worker.terminate();
      this.worker = this.hire();
      this.models.clear();
      this.waiting = [];
    }
  }

  private send(request: Request): void {
    this.worker.postMessage(request);
  }

  private hire(): Worker {
    const worker = new Worker(this.program);
    worker.onmessage = ({ data }) => {
      if (worker === this.worker) {
        this.waiting.shift()?.(data);
      }
    };
    worker.onerror = ({ message }) => {
      if (worker === this.worker) {
        this.onFailure(message);
      }
    };
    return worker;
  }
}
