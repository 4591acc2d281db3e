import { byId, element, find, inputById } from "../dom";
import type { View, Weights } from "./engine";
import { type Match, scoreOf, seats, seatToMove, sideOf, stageOf } from "./match";
import { colours, lastMoveOf, nameOf, progressOf, statusOf } from "./words";

export function showStanding(match: Match): void {
  const stage = stageOf(match);
  byId("status").textContent = statusOf(match);
  byId("status").dataset.stage = stage;
  byId("progress").textContent = progressOf(match);
  const news = `${lastMoveOf(match)} ${statusOf(match)}`;
  // A screen reader would say it again.
  if (byId("announcer").textContent !== news) {
    byId("announcer").textContent = news;
  }
  for (const seat of seats) {
    const row = byId(`score-${String(seat + 1)}`);
    row.dataset.side = String(sideOf(match, seat));
    row.classList.toggle("to-move", stage !== "over" && seat === seatToMove(match));
    find(row, ".chip", HTMLElement).ariaLabel = colours[sideOf(match, seat)];
    find(row, ".name", HTMLElement).textContent = nameOf(match, seat);
    find(row, "b", HTMLElement).textContent = scoreOf(match)[seat].toLocaleString("en");
  }
}

/** The player's own number is the element's `value`. */
function figure(text: string, number: number): HTMLElement {
  const made = element("data", text);
  made.value = String(number);
  made.title = `Its own number is ${String(number)}`;
  return made;
}

function weightCells({ scores, outcomes }: Weights): HTMLElement[] {
  const top = Math.max(...scores.filter((score) => score !== null));
  const open = scores.filter((score, i): score is number => score !== null && outcomes[i] === null);
  const [least, most] = [Math.min(...open), Math.max(...open)];
  // Only its favourite may have 100.
  const ceiling = most === top ? 100 : 90;
  return scores.map((score, column) => {
    if (score === null) {
      return element("li", "full");
    }
    const outcome = outcomes[column] ?? null;
    const liking = most > least ? (score - least) / (most - least) : Number(score === top);
    const percent = Math.floor(outcome === null ? ceiling * liking : 50 * (outcome + 1));
    const word = outcome === null ? undefined : ["loses", "draws", "wins"][outcome + 1];
    const cell = element("li", figure(word ?? String(percent), score));
    cell.classList.toggle("top", score === top);
    cell.style.setProperty("--share", `${String(percent)}%`);
    return cell;
  });
}

/** With no weights, they are still being worked out. */
export function showWeights(weights: Weights | undefined, view: View, weigher: string): void {
  const caption = byId("weights-caption");
  byId("weights").hidden = caption.hidden = !inputById("show-weights").checked;
  byId("weights").replaceChildren(...(weights ? weightCells(weights) : []));
  if (!weights) {
    caption.replaceChildren(view.status === "playing" ? "Weighing the moves…" : "");
    return;
  }
  const mover = colours[view.turn];
  caption.replaceChildren(`How much ${weigher} likes each of ${mover}'s moves, from 0 to 100.`);
  if (weights.value !== undefined) {
    const chances = Math.round(50 * (1 + Math.max(-1, Math.min(1, weights.value))));
    const percent = figure(`${String(chances)}%`, weights.value);
    caption.append(` It puts ${mover}'s chances at `, percent, ".");
  }
}

export function showHeuristic({ status, heuristic }: View): void {
  const decided = { first_won: Infinity, second_won: -Infinity, playing: null, draw: null }[status];
  const lead = decided ?? heuristic;
  const amount = decided === null ? `+${String(Math.abs(lead))}` : "won";
  byId("heuristic").hidden = !inputById("show-heuristic").checked;
  byId("lead").textContent = lead === 0 ? "level" : `${colours[lead > 0 ? 0 : 1]} ${amount}`;
  byId("lead-bar").style.width = `${String(50 + 50 * Math.tanh(lead / 25))}%`;
}

export function showAlert(text: string): void {
  byId("alert").textContent = text;
}
