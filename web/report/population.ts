// What selection and mutation are doing.

import { type Chart, type Point, type Series } from "./chart";
import { type Placing, type Row } from "./data";
import { grouped, perArm, percentAxis, sum } from "./series";
import { type Contender, contenders, grey, withFirstSeed } from "./view";

/** A member is a dot at its rank in each generation, linked to itself or its parent before. */
function familyTree(contender: Contender): Chart {
  const { run, arm, colour } = contender;
  const dots: Record<"winner" | "kept" | "culled", Point[]> = { winner: [], kept: [], culled: [] };
  const links: Record<"same" | "child", Series["points"]> = { same: [], child: [] };
  let before = new Map<Placing["id"] | null, Point>();
  for (const { generation, ranking } of arm.lineage?.generations ?? []) {
    const now: typeof before = new Map();
    ranking.forEach(({ id, parent, wins, culled }, place) => {
      const fate = culled ? "culled" : "kept";
      const facts = { Member: id, Parent: parent ?? undefined, Wins: wins };
      const point = { x: generation, y: place + 1, facts };
      now.set(id, point);
      dots[place === 0 ? "winner" : fate].push(point);
      const origin = before.get(id) ?? before.get(parent);
      if (origin) {
        links[before.has(id) ? "same" : "child"].push(origin, point, null);
      }
    });
    before = now;
  }
  const shared = { run: run.name, mark: "circle" } as const;
  return {
    title: `Family tree of ${withFirstSeed(contender)}`,
    note: "The latest generations. Each dot is a member, at the rank where it finished.",
    x: "Generation",
    y: "Rank",
    xAxis: { isWhole: true, rangemode: "normal", showgrid: false, zeroline: false },
    yAxis: { isWhole: true, range: [before.size + 0.6, 0.4], showgrid: false, zeroline: false },
    series: [
      { ...shared, name: "the same member", colour: "#a8a8a8", style: "links", points: links.same },
      { ...shared, name: "parent to child", colour, style: "links", points: links.child },
      {
        ...shared,
        name: "culled",
        colour: "#a8a8a8",
        style: "dots",
        points: dots.culled,
        mark: "triangle-up",
      },
      { ...shared, name: "survives", colour: grey, style: "dots", points: dots.kept },
      { ...shared, name: "champion", colour, style: "dots", points: dots.winner, mark: "diamond" },
    ],
  };
}

export function familyTrees(): Chart[] {
  return contenders.map(familyTree);
}

/** Over a few generations at a time, to average out noise. */
function childrenAhead(all: Row<"generation">[]): Point[] {
  const rows = all.filter((row) => row.children > 0);
  const size = Math.ceil((rows.at(-1)?.generation ?? 0) / 60);
  return [...grouped(rows, (row) => Math.ceil(row.generation / size)).values()].map((group) => ({
    x: group.at(-1)?.generation ?? 0,
    y:
      (100 * sum(group, (row) => row.children_ahead + row.children_level / 2)) /
      sum(group, (row) => row.children),
  }));
}

export function populationCharts(): Chart[] {
  const each = (point: (row: Row<"generation">) => Omit<Point, "x">): Series[] =>
    perArm("generation", (rows) => rows.map((row) => ({ x: row.generation, ...point(row) })));
  const byGeneration = { x: "Generation", xAxis: { isWhole: true } };
  return [
    {
      title: "Fitness spread",
      note: "Games that the middle member won in each generation.",
      band: "the worst member to the best",
      ...byGeneration,
      y: "Games won",
      series: each((row) => ({ y: row.median_wins, low: row.worst_wins, high: row.best_wins })),
    },
    {
      title: "Diversity",
      note: "How far the members' weights are from their mean: 0 for clones, near 1 for strangers.",
      ...byGeneration,
      y: "Relative distance",
      yAxis: { range: [0, 1.02] },
      series: each((row) => ({ y: row.diversity })),
    },
    {
      title: "Diversity of play",
      note: "The chance that two members choose different moves in the same position. At 0 selection has nothing to choose from, and random players would be at 86%.",
      ...byGeneration,
      y: "Different moves (%)",
      yAxis: percentAxis,
      series: perArm("generation", (rows) =>
        rows.flatMap(({ generation: x, play_diversity: share }) =>
          share === undefined ? [] : [{ x, y: 100 * share }],
        ),
      ),
    },
    {
      title: "Do children beat their parents?",
      note: "New copies that outrank their parent, with ties as half. Below 50%, mutation mostly harms.",
      ...byGeneration,
      y: "Children ahead (%)",
      yAxis: percentAxis,
      series: perArm("generation", childrenAhead),
    },
    {
      title: "The champions' ages",
      note: "Generations that each champion had played. At 1, it was a new copy or a founder.",
      ...byGeneration,
      y: "Generations lived",
      yAxis: { isWhole: true, rangemode: "tozero" },
      style: "dots",
      series: each((row) => ({ y: row.generation - row.winner.born })),
    },
  ];
}
