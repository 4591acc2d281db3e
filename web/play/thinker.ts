import { byId } from "../dom";
import { type Answer, type Question, randomSeed, type Topic } from "./engine";
import type { Request } from "./worker";

export type Questions = { [T in Topic]?: Question<T> };
export type Answers = { [T in Topic]?: Answer<T> };

function modelElement(index: number): HTMLElement {
  return byId(`model-${String(index)}`);
}

/** The engine in a worker, where its searches cannot hold up the page. */
export class Thinker {
  private readonly program = URL.createObjectURL(
    new Blob(
      ["engine", "runtime", "worker"].map((id) => `${byId(id).textContent};\n`),
      {
        type: "text/javascript",
      },
    ),
  );
  private worker = this.hire();
  private readonly models = new Set<number>();
  /** Both by the question's text. */
  private answers = new Map<string, unknown>();
  private inHand: string | undefined;

  constructor(
    private readonly onAnswer: () => void,
    private readonly onFailure: (cause: string) => void,
  ) {}

  /**
   * Gives the answers that it has so far, and works on the others in order. It forgets any
   * question that is not asked again, and never works twice on one that is.
   */
  want(questions: Questions): Answers {
    const wanted = Object.entries(questions).map(([topic, question]) => ({
      topic: topic as Topic,
      question,
      text: JSON.stringify([topic, question]),
    }));
    const isWanted = (asked?: string): boolean => wanted.some(({ text }) => text === asked);
    this.answers = new Map([...this.answers].filter(([text]) => isWanted(text)));
    if (this.inHand !== undefined && !isWanted(this.inHand)) {
      this.interrupt();
    }
    const next = wanted.find(({ text }) => !this.answers.has(text));
    if (next && this.inHand === undefined) {
      this.inHand = next.text;
      this.load("player" in next.question ? next.question.player.model : undefined);
      this.send({ topic: next.topic, question: { ...next.question, seed: randomSeed() } });
    }
    return Object.fromEntries(wanted.map(({ topic, text }) => [topic, this.answers.get(text)]));
  }

  load(model: number | undefined): void {
    if (model !== undefined && !this.models.has(model)) {
      const isGraph = (index: number): boolean => "graph" in modelElement(index).dataset;
      if (isGraph(model) && ![...this.models].some(isGraph)) {
        this.send({ runtime: byId("runtime-wasm").textContent });
      }
      this.models.add(model);
      this.send({ model, packed: modelElement(model).textContent });
    }
  }

  /** A search cannot be stopped, so its worker is replaced. */
  private interrupt(): void {
    this.worker.terminate();
    this.worker = this.hire();
    this.models.clear();
    this.inHand = undefined;
  }

  private send(request: Request): void {
    this.worker.postMessage(request);
  }

  private hire(): Worker {
    const worker = new Worker(this.program);
    worker.onmessage = ({ data }) => {
      if (worker === this.worker && this.inHand !== undefined) {
        this.answers.set(this.inHand, data);
        this.inHand = undefined;
        this.onAnswer();
      }
    };
    worker.onerror = ({ message }) => {
      if (worker === this.worker) {
        this.onFailure(message);
      }
    };
    worker.postMessage({ wasm: byId("wasm").textContent } satisfies Request);
    return worker;
  }
}
