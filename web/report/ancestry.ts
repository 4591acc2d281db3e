// Where each champion comes from, and what its line learned with on the way.

import { type Chart, type Point, type Series } from "./chart";
import { type Ancestor } from "./data";
import { type Contender, contenders, withFirstSeed } from "./view";

function lineOf({ arm }: Contender): Ancestor[] {
  return arm.lineage?.ancestry ?? [];
}

/** Each ancestor's level holds until the next is born, and the last one's until the end. */
function steps(level: (ancestor: Ancestor) => number | undefined): Series[] {
  return contenders.map((contender) => {
    const line = lineOf(contender);
    const end = contender.arm.lineage?.generations.at(-1)?.generation ?? 0;
    const points = line.flatMap((ancestor, i): Point[] => {
      const y = level(ancestor);
      const facts = { Member: ancestor.id, "Born after games": ancestor.games };
      const span = [ancestor.born, line[i + 1]?.born ?? end];
      return y === undefined ? [] : span.map((x) => ({ x, y, facts }));
    });
    const { run, colour, mark } = contender;
    return { run: run.name, name: withFirstSeed(contender), colour, mark, points };
  });
}

const byGeneration = { x: "Generation", xAxis: { isWhole: true } };

function schedule(key: string): Chart {
  const series = steps(({ values }) => values?.[key]);
  const values = series.flatMap(({ points }) => points.map((point) => point?.y ?? 0));
  const isWide = Math.min(...values) > 0 && Math.max(...values) > 10 * Math.min(...values);
  const decay = key === "learner.rate" ? " Any learner.decay comes on top of it." : "";
  return {
    title: `The schedule found for ${key}`,
    note: `The value that the champion's ancestors learned with.${decay}`,
    ...byGeneration,
    y: key,
    yAxis: isWide ? { type: "log", tickformat: "~g", dtick: "D2" } : { tickformat: "~g" },
    series,
  };
}

export function ancestryCharts(): Chart[] {
  const keys = contenders.flatMap((each) => Object.keys(lineOf(each)[0]?.values ?? {}));
  return [
    ...[...new Set(keys)].map(schedule),
    {
      title: "The champion's ancestry",
      note: "From a founder to the latest winner. Each step up is a child in that line; a long flat stretch is one member that lived on.",
      ...byGeneration,
      y: "Births since the founder",
      yAxis: { isWhole: true, rangemode: "tozero" },
      series: steps(({ depth }) => depth),
    },
  ];
}
