import { byId, element } from "../dom";
import type { View, Weights } from "./engine";
import { colours } from "./players";

/** What minimax adds to the score of a forced win. */
const winBonus = 1_000_000;

function short(score: number): string {
  const size = Math.abs(score);
  if (size >= winBonus) {
    return score > 0 ? "win" : "loss";
  }
  if (Number.isInteger(score) || size >= 100) {
    return String(Math.round(score));
  }
  return size < 0.005 ? score.toExponential(0) : score.toFixed(2);
}

/** The whole number is in the element's `value`. */
function figure(number: number): HTMLElement {
  const made = element("data", short(number).replace("-", "−"));
  made.value = made.title = String(number);
  return made;
}

export function clearWeights(isOver: boolean): void {
  byId("weights").replaceChildren();
  byId("weights-caption").replaceChildren(isOver ? "" : "Weighing the moves…");
}

export function showWeights({ scores, value }: Weights, view: View, scorer: string): void {
  const top = Math.max(...scores.filter((score) => score !== null));
  byId("weights").replaceChildren(
    ...scores.map((score) => {
      const cell = element("li", score === null ? "full" : figure(score));
      cell.classList.toggle("top", score === top);
      return cell;
    }),
  );
  byId("weights-caption").replaceChildren(
    `How ${scorer} weighs ${colours[view.turn]}'s moves.`,
    ...(value === undefined ? [] : [" It values the position at ", figure(value), "."]),
  );
}

export function showHeuristic({ status, heuristic }: View): void {
  const decided = { first_won: Infinity, second_won: -Infinity, playing: null, draw: null }[status];
  const lead = decided ?? heuristic;
  const amount = decided === null ? `+${String(Math.abs(lead))}` : "won";
  byId("lead").textContent = lead === 0 ? "level" : `${colours[lead > 0 ? 0 : 1]} ${amount}`;
  byId("lead-bar").style.width = `${String(50 + 50 * Math.tanh(lead / 25))}%`;
}

export function showAlert(text: string): void {
  byId("alert").textContent = text;
}
