// From each arm's rows to its line: in a study, the mean over its seeds.

import { type Point, type Series } from "./chart";
import { type Event, type Row, rowsOf } from "./data";
import { contenders } from "./view";

/** Seeds are lined up by `at`, or else by x. */
export type Sample = Point & { at?: number };

export function sum<T>(rows: T[], value: (row: T) => number): number {
  return rows.reduce((total, row) => total + value(row), 0);
}

function meanOf(points: Point[]): Point {
  const mean = (key: "x" | "y"): number => sum(points, (point) => point[key]) / points.length;
  return { x: mean("x"), y: mean("y") };
}

export function grouped<T, Key>(items: T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}

/** Where the seeds were measured at different moments, near ones are taken together. */
function slotsFor(seeds: Sample[][]): (sample: Sample) => number {
  const place = ({ at, x }: Sample): number => at ?? x;
  const places = new Set(seeds.flat().map(place));
  const longest = Math.max(...seeds.map(({ length }) => length));
  const last = [...places].reduce((most, each) => Math.max(most, each), 0);
  const count = Math.min(40, Math.ceil(longest / 2));
  return places.size <= longest ? place : (sample) => Math.ceil((count * place(sample)) / last);
}

/** A point that under half of the seeds have reached is left out, as it would only show theirs. */
function overSeeds(seeds: Sample[][]): Point[] {
  const slotOf = slotsFor(seeds);
  const ofEach = seeds.flatMap((samples) => [...grouped(samples, slotOf)]);
  const slots = [...grouped(ofEach, ([slot]) => slot)].sort(([one], [other]) => one - other);
  const fullest = Math.max(...slots.map(([, { length }]) => length));
  return slots
    .filter(([, { length }]) => 2 * length >= fullest)
    .map(([, groups]) => {
      const points = groups.map(([, samples]) => meanOf(samples));
      const values = points.map(({ y }) => y);
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return { ...meanOf(points), low, high, facts: { Seeds: points.length } };
    });
}

/** A series for each arm that has rows of this event. */
export function perArm<E extends Event>(event: E, samples: (rows: Row<E>[]) => Sample[]): Series[] {
  return contenders.flatMap(({ run, arm, label, colour, mark }) => {
    const seeds = arm.seeds
      .map((rows) => samples(rowsOf(rows, event)))
      .filter(({ length }) => length > 0);
    const points = seeds.length > 1 ? overSeeds(seeds) : seeds[0];
    return points
      ? [{ run: run.name, name: label, colour, mark, points, seeds: seeds.length }]
      : [];
  });
}

export const percentAxis = { range: [0, 102] };
