// The lists of who can play, weakest first.

import { button, element, styled } from "../dom";
import { type Choice, type Choices, difficultyOf, ratingText, weakestFirst } from "./choices";
import { computerIn, type Match } from "./match";

/** A closed list. If it has a `person`, that stands first, for no choice. */
export class ChoiceList {
  private readonly entries: (Choice | undefined)[];

  constructor(
    private readonly select: HTMLSelectElement,
    choices: Choices,
    person?: string,
  ) {
    this.entries = [...(person ? [undefined] : []), ...weakestFirst(choices)];
    select.append(
      ...this.entries.map((each) =>
        element("option", each ? `${each.name} (${ratingText(each)})` : (person ?? "")),
      ),
    );
  }

  get choice(): Choice | undefined {
    return this.entries[this.select.selectedIndex];
  }

  set choice(choice: Choice | undefined) {
    // Setting it again would disturb a list that is open.
    if (choice !== this.choice) {
      this.select.selectedIndex = this.entries.indexOf(choice);
    }
  }
}

/** A button for each opponent that a visitor can take on. */
export class OpponentList {
  private readonly buttons = new Map<Choice | undefined, HTMLButtonElement>();

  constructor(parent: HTMLElement, choices: Choices, onChoose: (choice?: Choice) => void) {
    for (const choice of [...weakestFirst(choices), undefined]) {
      const made = button("", () => {
        onChoose(choice);
      });
      made.append(styled("span", "name", choice?.name ?? "A friend"));
      if (choice?.kind === "model") {
        made.firstElementChild?.append(" ", element("small", "network"));
      }
      made.append(
        " ",
        styled("span", "difficulty", choice ? difficultyOf(choice) : "Two people"),
        " ",
        styled("span", "rating", choice ? ratingText(choice) : ""),
      );
      made.title = choice?.about ?? "";
      this.buttons.set(choice, made);
    }
    parent.append(...this.buttons.values());
  }

  show(match: Match): void {
    const [first, second] = match.players;
    const level = computerIn(match, 1)?.level;
    for (const [choice, made] of this.buttons) {
      const isChosen = !first.choice && choice === second.choice && choice?.level === level;
      made.ariaPressed = String(isChosen);
    }
  }
}
