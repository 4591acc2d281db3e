// What selection and mutation are doing.

import { type Chart, type Point, type Series } from "./chart";
import { type Generation, type Placing, type Row } from "./data";
import { inGroups, perArm, percentAxis, sum } from "./series";
import { type Contender, type Entry, grey } from "./view";

/** A member is a dot at its rank in each generation, linked to itself or its parent before. */
function familyTree(run: string, { label, colour }: Contender, generations: Generation[]): Chart {
  const dots: Record<"winner" | "kept" | "culled", Point[]> = { winner: [], kept: [], culled: [] };
  const links: Record<"same" | "child", Series["points"]> = { same: [], child: [] };
  let before = new Map<Placing["id"] | null, Point>();
  for (const { generation, ranking, culled } of generations) {
    const now: typeof before = new Map();
    ranking.forEach(({ id, parent, culled: isCulled }, place) => {
      const fate = (isCulled ?? place >= ranking.length - culled) ? "culled" : "kept";
      const point = { x: generation, y: place + 1 };
      now.set(id, point);
      dots[place === 0 ? "winner" : fate].push(point);
      const origin = before.get(id) ?? before.get(parent);
      if (origin) {
        links[before.has(id) ? "same" : "child"].push(origin, point, null);
      }
    });
    before = now;
  }
  return {
    title: `Family tree of ${label}`,
    note: "The latest generations. Each dot is a member, at the rank where it finished.",
    x: "Generation",
    y: "Rank",
    xAxis: { rangemode: "normal", dtick: 1, tickformat: "d", showgrid: false, zeroline: false },
    yAxis: { range: [before.size + 1, 0], showgrid: false, zeroline: false },
    series: [
      { run, name: "the same member", colour: "#b5b5b5", style: "links", points: links.same },
      { run, name: "parent to child", colour, style: "links", points: links.child },
      { run, name: "culled", colour: "#c8c8c8", style: "dots", points: dots.culled },
      { run, name: "survives", colour: grey, style: "dots", points: dots.kept },
      { run, name: "champion", colour: "#000000", style: "dots", points: dots.winner },
    ],
  };
}

export function familyTrees(entries: Entry[]): Chart[] {
  return entries.flatMap(({ label, contenders }) =>
    contenders.map((each) => familyTree(label, each, each.arm.lineage?.generations ?? [])),
  );
}

function childrenAhead(rows: Row<"generation">[]): Point[] {
  return inGroups(
    rows.filter((row) => row.children > 0),
    60,
  ).map((group) => ({
    x: sum(group, (row) => row.generation) / group.length,
    y:
      (100 * sum(group, (row) => row.children_ahead + row.children_level / 2)) /
      sum(group, (row) => row.children),
  }));
}

export function populationCharts(entries: Entry[]): Chart[] {
  const each = (point: (row: Row<"generation">) => Omit<Point, "x">, style?: "dots"): Series[] =>
    perArm(
      entries,
      "generation",
      (rows) => rows.map((row) => ({ x: row.generation, ...point(row) })),
      {
        style,
      },
    );
  const x = "Generation";
  return [
    {
      title: "Fitness spread",
      note: "Games won in the generation: the median member, in a band from the worst to the best.",
      x,
      y: "Games won",
      series: each((row) => ({ y: row.median_wins, low: row.worst_wins, high: row.best_wins })),
    },
    {
      title: "Diversity",
      note: "How far the members' weights are from their mean: 0 for clones, near 1 for strangers.",
      x,
      y: "Relative distance",
      yAxis: { range: [0, 1.02] },
      series: each((row) => ({ y: row.diversity })),
    },
    {
      title: "Do children beat their parents?",
      note: "New copies that outrank their parent, with ties as half. Below 50%, mutation mostly harms.",
      x,
      y: "Children ahead (%)",
      yAxis: percentAxis,
      series: perArm(entries, "generation", childrenAhead),
    },
    {
      title: "The champions' ages",
      note: "Generations that each champion had played. At 1, it was a new copy or a founder.",
      x,
      y: "Generations lived",
      yAxis: { rangemode: "tozero" },
      series: each((row) => ({ y: row.generation - row.winner.born }), "dots"),
    },
  ];
}
