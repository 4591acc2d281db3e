import { addChart, type Chart, removeCharts } from "./chart";
import { meanSpent, type Run } from "./data";
import { button, element, table } from "../dom";
import { strengthCharts, trainingCharts } from "./learning";
import { eloChart, resultsChart, resultsTable } from "./matches";
import { familyTrees, populationCharts } from "./population";
import { type Axis, entriesOf, gamesAxis, timeAxis } from "./view";

const runs = JSON.parse(document.getElementById("runs")?.textContent ?? "[]") as Run[];
const entries = entriesOf(runs);
const main = document.querySelector("main") ?? document.body;

/** A section with nothing in it is left out. */
function addSection(title: string, charts: Chart[], others: HTMLElement[] = []): void {
  const cards = element("div");
  cards.className = "cards";
  for (const chart of charts) {
    addChart(cards, chart);
  }
  cards.append(...others);
  if (cards.hasChildNodes()) {
    main.append(element("section", element("h2", title), cards));
  }
}

function card(title: string, ...content: HTMLElement[]): HTMLElement {
  return element("figure", element("figcaption", element("h3", title)), ...content);
}

function settingsCard(label: string, run: Run, axis: Axis): HTMLElement {
  const changes = run.changes.map(({ key, from, to, arms }) => [
    axis.of(meanSpent(arms)).toLocaleString("en"),
    key,
    from,
    to,
  ]);
  const history = changes.length > 0 ? [table([axis.title, "Changed", "From", "To"], changes)] : [];
  const config = element("details", element("summary", "config.yaml"), element("pre", run.config));
  return card(label, ...history, config);
}

const trainingTime = timeAxis(runs, "Training time", "train_seconds");
const axes = [trainingTime, gamesAxis, timeAxis(runs, "Processor time", "cpu_seconds")];

function show(axis: Axis): void {
  removeCharts(main);
  for (const other of axes.filter((each) => each !== axis)) {
    main.append(
      button(`Plot against ${other.title.toLowerCase()}`, () => {
        show(other);
      }),
    );
  }
  addSection(
    "Head to head",
    [resultsChart(entries, axis), eloChart(entries, axis)],
    entries
      .filter(({ run }) => run.comparisons.length > 0)
      .map(({ run, label }) =>
        card(`Comparisons of ${label}`, resultsTable(run.comparisons, axis)),
      ),
  );
  addSection("Strength", strengthCharts(entries, axis));
  addSection("Training", trainingCharts(entries, axis));
  addSection("The population", [...populationCharts(entries), ...familyTrees(entries)]);
  addSection(
    "Settings",
    [],
    entries.map(({ run, label }) => settingsCard(label, run, axis)),
  );
}

show(trainingTime);
