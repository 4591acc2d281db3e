// The play page's model of a match, through random sequences of all that a person can do. A referee
// who sees only the board and the names keeps the score apart from it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import * as fc from "fast-check";

const source = ["actions", "address", "match", "words"]
  .map((name) => `export * from "./web/play/${name}";`)
  .join("");
const bundle = execFileSync("esbuild", ["--bundle", "--format=esm"], { input: source });
const model = await import(`data:text/javascript;base64,${bundle.toString("base64")}`);

/** A game that ends soon: whoever repeats the column before wins, and six discs are a draw. */
const rules = {
  view(position) {
    const isLegal = /^[1-3]{0,6}$/.test(position) && !/(.)\1./.test(position);
    const moves = isLegal ? position : "";
    const won = /(.)\1$/.test(moves) && (moves.length % 2 ? "first_won" : "second_won");
    const status = won || (moves.length === 6 ? "draw" : "playing");
    return {
      fault: isLegal ? "" : "position",
      position: moves,
      status,
      turn: moves.length % 2,
      discs: [...moves].map((column, ply) => ({ column: column - 1, row: 0, side: ply % 2 })),
      legal: Array(3).fill(status === "playing"),
    };
  },
  opening: (seed, pair) => (pair ? ["12", "13", "21", "23", "31", "32"][(seed + pair) % 6] : ""),
};
const choices = [
  { name: "net & co=1", kind: "model", level: 0 },
  { name: "Minimax", kind: "minimax", level: 8 },
  { name: "Random", kind: "random", level: 0 },
];

const seat = fc.constantFrom(0, 1);
const computer = fc.nat(2);
const anyone = fc.nat(3);
const series = fc.record({ length: fc.nat(5), seed: fc.nat(9) });
const fresh = () => model.firstMatch(rules, choices);

/** For each: how likely it is, what it takes, and what it does. */
const actions = {
  pick: [12, [fc.nat(3)], model.pick],
  // What happens by itself when the person waits.
  wait: [
    24,
    [fc.nat(2)],
    (match, column) => {
      if (model.stageOf(match) === "thinking") {
        return model.play(match, column);
      }
      return model.isOver(match) && model.seriesGoesOn(match) ? model.newGame(match) : match;
    },
  ],
  move: [3, [], model.letComputerMove],
  undo: [4, [], model.undo],
  newGame: [3, [], model.newGame],
  swap: [2, [], model.swapSides],
  resetScores: [1, [], model.resetScores],
  series: [1, [series], model.startSeries],
  resize: [1, [fc.nat(5)], model.resizeSeries],
  stop: [1, [], model.stopSeries],
  watch: [
    1,
    [computer, computer, series],
    (m, a, b, s) => model.watch(m, choices[a], choices[b], s),
  ],
  challenge: [1, [anyone], (match, who) => model.challenge(match, choices[who])],
  seat: [1, [seat, anyone], (match, place, who) => model.seatPlayer(match, place, choices[who])],
  level: [
    1,
    [seat, fc.constantFrom(2, 8)],
    (match, place, level) => {
      const { choice } = match.players[place];
      return choice?.kind === "random" ? match : model.seatPlayer(match, place, choice, level);
    },
  ],
  automatic: [1, [seat, fc.boolean()], model.setAutomatic],
  link: [1, [fc.stringMatching(/^[1-4]{0,3}$/)], (match, text) => model.matchAt(text, match).match],
  reload: [1, [], (match) => model.matchAt(model.addressOf(match), fresh()).match],
};

const steps = fc.array(
  fc.oneof(
    ...Object.entries(actions).map(([name, [weight, takes]]) => ({
      weight,
      arbitrary: fc.tuple(fc.constant(name), ...takes),
    })),
  ),
  { maxLength: 150, size: "max" },
);

/** What a person sees. */
function screenOf(match) {
  const [first, second, draws] = model.scoreOf(match);
  return {
    names: [model.nameOf(match, 0), model.nameOf(match, 1)],
    red: model.seatOf(match, 0),
    score: [first, second, draws],
    position: match.game.view.position,
    status: model.statusOf(match),
    progress: model.progressOf(match),
    opening: model.openingLength(match),
  };
}

function forAllSequences(check) {
  const seen = new Set();
  fc.assert(
    fc.property(steps, (sequence) => {
      let match = fresh();
      const notes = {};
      for (const [name, ...takes] of sequence) {
        const next = actions[name][2](match, ...takes);
        seen.add(check({ name, takes, before: match, after: next, notes }));
        match = next;
      }
    }),
    { seed: 1, numRuns: 400 },
  );
  return seen;
}

test("a result is added once, for the two who played the whole game, and for nobody else", () => {
  const seen = forAllSequences(({ name, before, after, notes }) => {
    const [was, now] = [screenOf(before), screenOf(after)];
    const who = (match, ply) => {
      const place = model.seatOf(match, ply % 2);
      const { name: player, level } = model.computerIn(match, place) ?? {};
      return `${place} ${player} ${level}`;
    };
    const pair = (match) => [who(match, 0), who(match, 1)].sort().join();
    notes.scores ??= new Map();
    notes.hands ??= [];
    const isMove = ["pick", "wait"].includes(name) && !model.isOver(before) && after !== before;
    const isTakeBack = name === "undo" && after.before === before.before;
    const expected = [...(notes.scores.get(pair(after)) ?? [0, 0, 0])];
    let result;
    if (isMove) {
      notes.hands[was.position.length] = who(before, was.position.length);
      const isTheirs = notes.hands.every((player, ply) => player === who(after, ply));
      if (model.isOver(after) && isTheirs) {
        result = after.game.view.status === "draw" ? 2 : model.seatToMove(before);
        expected[result] += 1;
      }
      notes.counted = result;
    } else if (isTakeBack && after !== before) {
      notes.hands.length = Math.min(notes.hands.length, now.position.length);
      if (model.isOver(before) && notes.counted !== undefined) {
        expected[notes.counted] -= 1;
      }
    } else if (name === "undo" && after !== before) {
      // The game before comes back with all that was known of it.
      const [scores, hands, counted] = notes.swept;
      Object.assign(notes, { scores, hands, counted });
      expected.splice(0, 3, ...(scores.get(pair(after)) ?? [0, 0, 0]));
    } else if (after.game.view !== before.game.view) {
      if (after.before && after.before !== before.before) {
        notes.swept = [new Map(notes.scores), notes.hands, notes.counted];
      }
      if (name === "reload") {
        notes.scores = new Map();
        const isTheirs = notes.hands.every((player, ply) => player === who(after, ply));
        notes.hands = notes.hands.map((player) => (isTheirs ? player : "unknown"));
      } else {
        const isEnded = model.isOver(after);
        const linked = name === "link" ? [...now.position] : [];
        notes.hands = linked.map((_, ply) => (isEnded ? "unknown" : who(after, ply)));
        notes.counted = undefined;
      }
    }
    if (["resetScores", "series", "watch"].includes(name)) {
      expected.fill(0);
    }
    assert.deepEqual(now.score, expected);
    notes.scores.set(pair(after), expected);
    return result;
  });
  assert.deepEqual([...seen].sort(), [0, 1, 2, undefined]);
});

test("the count is the sum of the results, and a series ends at its length, by name", () => {
  const seen = forAllSequences(({ after }) => {
    const { score, progress, status, names } = screenOf(after);
    const [, played, length, draws] = /^(\d+)(?: of (\d+))? played, (\d+) drawn/.exec(progress);
    assert.deepEqual([Number(played), Number(draws)], [score[0] + score[1] + score[2], score[2]]);
    assert.ok(Number(played) <= Number(length ?? Infinity));
    assert.equal(status.includes("the series"), played === length);
    if (played === length && score[0] !== score[1]) {
      assert.ok(status.startsWith(`${names[score[0] > score[1] ? 0 : 1]} won the series`));
    }
    return played === length;
  });
  assert.ok(seen.has(true));
});

test("in a series the colours alternate, and each pair of games shares its opening", () => {
  const seen = forAllSequences(({ after }) => {
    if (!after.series) {
      return undefined;
    }
    const { score, red, position, opening } = screenOf(after);
    const game = score[0] + score[1] + score[2] - Number(model.isOver(after));
    assert.equal(red, game % 2);
    assert.equal(position.slice(0, opening), rules.opening(after.series.seed, game >> 1));
    return game;
  });
  assert.ok(seen.has(3));
});

test("the status gives each name the colour that the scores give it", () => {
  const seen = forAllSequences(({ after }) => {
    const { status, names, red } = screenOf(after);
    const [, name, colour] = /^(.*) \((Red|Yellow)\)/.exec(status) ?? [];
    assert.equal(name, colour && names[colour === "Red" ? red : 1 - red]);
    return colour;
  });
  assert.equal(seen.size, 3);
});

test("the address brings back all that is on the screen", () => {
  const seen = forAllSequences(({ after }) => {
    const { match, fault } = model.matchAt(model.addressOf(after), fresh());
    // But for a press of Move that has not been answered yet.
    const expected = { ...after, pace: after.pace === "released" ? undefined : after.pace };
    assert.deepEqual([screenOf(match), fault], [screenOf(expected), ""]);
    return model.addressOf(after).includes("&");
  });
  assert.equal(seen.size, 2);
});

test("against a person, a computer that moves by itself never waits", () => {
  forAllSequences(({ after }) => {
    const mover = after.players[model.seatToMove(after)];
    if (mover.isAutomatic && after.players.some(({ choice }) => !choice)) {
      assert.notEqual(model.stageOf(after), "waiting");
    }
  });
});

test("undo brings back any game that New game clears", () => {
  const seen = forAllSequences(({ name, before, after }) => {
    const hasMoved = before.game.authors.slice(model.openingLength(before)).length > 1;
    if (name === "newGame" && hasMoved && !(before.series && model.isOver(before))) {
      const [back, was] = [screenOf(model.undo(after)), screenOf(before)];
      assert.deepEqual({ ...back, status: "" }, { ...was, status: "" });
      return true;
    }
  });
  assert.ok(seen.has(true));
});

test("whoever is chosen is seated", () => {
  const seen = forAllSequences(({ name, takes, after }) => {
    const seated = after.players.map(({ choice }) => choice);
    const wanted = {
      seat: () => seated.with(takes[0], choices[takes[1]]),
      challenge: () => [undefined, choices[takes[0]]],
      watch: () => [choices[takes[0]], choices[takes[1]]],
    }[name];
    assert.deepEqual(seated, wanted?.() ?? seated);
    return wanted && name;
  });
  assert.equal(seen.size, 4);
});
