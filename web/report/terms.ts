// The lab's words, each explained where the page first uses it.

import { element, styled } from "../dom";
import { landmarks } from "./data";

const best = landmarks.players.at(-1);

const terms: [term: string, pattern: RegExp, meaning: string][] = [
  ["An arm", /\barms?\b/i, "is one of the ways of training that are being tried."],
  [
    "A seed",
    /\bseeds?\b/i,
    "is one repeat of the whole experiment, with other random numbers. Repeats tell a method from luck.",
  ],
  ["The budget", /\bbudget\b/i, "is the time or the number of games that training may use."],
  ["A champion", /\bchampions?\b/i, "is the network that training would hand in at that moment."],
  [
    "A generation",
    /\bgenerations?\b/i,
    "is one round of evolution: the networks play, and changed copies of the best replace the worst.",
  ],
  ["A collapsed network", /\bcollapsed\b/i, "plays mostly one column, whatever is on the board."],
  ["A score", /\bscored?\b/i, "is the share of games won, with a draw counted as half."],
  [
    "A rating",
    /\brat(es|ings?)\b/i,
    `is strength on a fixed scale, where random play is 0 and ${String(best?.name)} is ${String(best?.y)}.`,
  ],
  [
    "Elo",
    /\bElo\b/,
    "measures a lead: 0 is an even match, 100 means a score of 64%, and 400 means 91%.",
  ],
  [
    "An interval",
    /\bintervals?\b/i,
    "allows for luck: a 95% interval holds the true value in 19 experiments out of 20.",
  ],
  [
    "Minimax and lookahead",
    /\b(minimax|lookahead)\b/i,
    "are fixed programs that try moves out. Their depth is how many moves they see ahead.",
  ],
  [
    "Processor time",
    /\b(processor time|CPU s)\b/i,
    "is the computing that was used, added up over the cores.",
  ],
  ["Loss", /\bmean loss\b/i, "is the error that training tries to make smaller."],
];

export function explainTerms(): void {
  for (const old of document.querySelectorAll(".terms")) {
    old.remove();
  }
  let unexplained = terms;
  for (const block of document.querySelectorAll<HTMLElement>(".block")) {
    // Its heading's terms are its own.
    const heading = block.previousElementSibling?.closest(".about")?.textContent;
    const text = [heading, block.textContent, block.dataset.alsoSays].join(" ");
    const found = unexplained.filter(([, pattern]) => pattern.test(text));
    unexplained = unexplained.filter((term) => !found.includes(term));
    if (found.length > 0) {
      const parts = found.flatMap(([term, , meaning]) => [element("dfn", term), ` ${meaning} `]);
      block.append(styled("p", "terms", ...parts));
    }
  }
}
