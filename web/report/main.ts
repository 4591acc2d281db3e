import { button, element, find, styled } from "../dom";
import { ancestryCharts } from "./ancestry";
import { championTables } from "./champions";
import { type Chart, chartDrawing } from "./chart";
import { type Run, runs, type Study } from "./data";
import type { Drawing } from "./drawing";
import { playCharts, ratingChart, trainingCharts } from "./learning";
import { changeTable, matchCharts, matchTable } from "./matches";
import { Plot } from "./plot";
import { familyTrees, populationCharts } from "./population";
import { comparisonDrawings, studyTable } from "./study";
import { tableCard } from "./table";
import { explainTerms } from "./terms";
import { axes, type Axis, firstAxis } from "./view";

function plots(drawings: Drawing[]): HTMLElement[] {
  return drawings.map((drawing) => new Plot(drawing).card);
}

function charts(...all: Chart[]): HTMLElement[] {
  return plots(all.flatMap(chartDrawing));
}

function ofStudies<T>(make: (run: Run, study: Study) => T[]): T[] {
  return runs.flatMap((run) => (run.study ? make(run, run.study) : []));
}

function studyTables(which: Parameters<typeof studyTable>[2]): HTMLElement[] {
  return ofStudies((run, study) => tableCard(studyTable(run, study, which)));
}

function foldedAfter(count: number, cards: HTMLElement[]): HTMLElement[] {
  const rest = cards.slice(count);
  const summary = element("summary", `${String(rest.length)} more plots of comparisons`);
  const fold = styled("details", "wide fold", summary, styled("div", "cards", ...rest));
  return rest.length > 0 ? [...cards.slice(0, count), fold] : cards;
}

function configOf({ name, config }: Run): HTMLElement {
  const summary = element("summary", `The config of ${name}`);
  return styled("details", "wide", summary, element("pre", config));
}

function sections(axis: Axis): HTMLElement[] {
  const rating = charts(ratingChart(axis));
  rating[0]?.classList.add("wide");
  const cardsByTitle = {
    Strength: [...rating, ...studyTables("rating_table")],
    "Head to head": [
      ...charts(...matchCharts(axis)),
      ...runs.flatMap((run) => tableCard(matchTable(run, axis))),
      ...ofStudies((run, study) => foldedAfter(4, plots(comparisonDrawings(run, study)))),
      ...studyTables("comparison_table"),
    ],
    "How they play": [...charts(...playCharts(axis)), ...studyTables("arm_table")],
    Training: [...charts(...trainingCharts(axis)), ...championTables().flatMap(tableCard)],
    "The population": charts(...populationCharts(), ...ancestryCharts(), ...familyTrees()),
    Settings: runs.flatMap((run) => [...tableCard(changeTable(run, axis)), configOf(run)]),
  };
  return Object.entries(cardsByTitle)
    .filter(([, cards]) => cards.length > 0)
    .map(([title, cards]) =>
      element("section", element("h2", title), styled("div", "cards", ...cards)),
    );
}

function linkTo(section: HTMLElement): HTMLElement {
  return button(find(section, "h2", HTMLElement).textContent, () => {
    section.scrollIntoView();
  });
}

const switches = axes.map((axis) => button(axis.name, show.bind(null, axis)));
const contents = element("nav");
const body = element("div");

function show(axis: Axis): void {
  Plot.removeAll();
  switches.forEach((each, i) => (each.ariaPressed = String(axes[i] === axis)));
  const all = sections(axis);
  body.replaceChildren(...all);
  contents.replaceChildren("Go to", ...all.map(linkTo));
  explainTerms();
}

const axisChoice = styled("nav", "axes", "Plot against", ...switches);
axisChoice.ariaLabel = "Plot against";
find(document, "main", HTMLElement).append(contents, axisChoice, body);
show(firstAxis);

// A closed one would print as its first line.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll<HTMLDetailsElement>("details:not([open])");
  const setOpen = (isOpen: boolean): void => {
    closed.forEach((details) => (details.open = isOpen));
  };
  setOpen(true);
  addEventListener("afterprint", setOpen.bind(null, false), { once: true });
});
