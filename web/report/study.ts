// A study's comparisons, at the end and over the budget, and its tables.

import { type Chart, chartDrawing } from "./chart";
import type { Comparison, Run, Study } from "./data";
import type { Drawing } from "./drawing";
import { intervalDrawing } from "./intervals";
import { eloPoint } from "./matches";
import type { Table } from "./table";
import { labelled, lookOf } from "./view";

function curveChart(run: Run, study: Study, title: string, comparisons: Comparison[]): Chart {
  const styles = [undefined, "dashed", "dotted"] as const;
  const [rival, ...others] = new Set(comparisons.map(({ b }) => b));
  const sharesRival = comparisons.length > 1 && others.length === 0;
  const ahead = sharesRival
    ? `an arm leads ${rival ?? ""}`
    : "the arm that is named first is ahead";
  return {
    title: labelled(run, `${title}, over the budget`),
    note: `Above zero, ${ahead}. The whole budget is ${study.budget}, and each point also answers for a shorter one, if the learning rate is constant.`,
    band: "the interval at that point; where it includes zero, the comparison was inconclusive",
    x: "Share of the budget (%)",
    y: "Lead (Elo)",
    yAxis: { rangemode: "tozero" },
    series: comparisons.map(({ a, b, curve }, i) => ({
      run: run.name,
      name: sharesRival ? a : `${a} against ${b}`,
      ...lookOf(run, a),
      style: styles[comparisons.slice(0, i).filter((each) => each.a === a).length % styles.length],
      points: curve.map((point) => ({
        ...eloPoint(Number((100 * point.share).toPrecision(6)), point),
        facts: { Against: b, Seeds: point.seeds },
      })),
    })),
  };
}

/** Two for each group. */
export function comparisonDrawings(run: Run, study: Study): Drawing[] {
  return study.groups.flatMap(({ title, comparisons }) => [
    intervalDrawing(
      {
        title: labelled(run, title),
        note: `A bar is the interval, grey if it is inconclusive, and a small dot is one seed. An arrow is a lead with no known limit. ${study.comparison_table.note}`,
        runs: [run.name],
        axes: ["Elo"],
      },
      comparisons.map((each) => ({ ...each, colour: lookOf(run, each.a).colour })),
    ),
    ...chartDrawing(curveChart(run, study, title, comparisons)),
  ]);
}

const tables = {
  rating_table: ["Ratings of the arms", ""],
  comparison_table: ["Table of comparisons", "The Elo is the first arm's lead. "],
  arm_table: ["Cost and habits", "Each figure is the mean over the arm's seeds. "],
} as const;

export function studyTable(run: Run, study: Study, which: keyof typeof tables): Table {
  const [title, note] = tables[which];
  return {
    title: labelled(run, title),
    note: (note + study[which].note).trim(),
    runs: [run.name],
    axes: [],
    rows: study[which].rows,
    words: ["Arm", "Against", "Stronger", "The mean is"],
  };
}
