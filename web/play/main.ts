import { byId, find, inputById } from "../dom";
import { readAddress } from "./address";
import { Engine } from "./engine";
import { Game } from "./game";
import { choices } from "./players";
import { showAlert } from "./readouts";

function connectButtons(game: Game): void {
  const actions: [id: string, key: string, action: () => void][] = [
    ["move", "m", game.letComputerMove.bind(game)],
    ["undo", "u", game.undo.bind(game)],
    ["hint", "h", game.hint.bind(game)],
    ["reset-board", "r", game.resetBoard.bind(game)],
    ["swap", "s", game.swapSides.bind(game)],
    ["reset-scores", "", game.resetScores.bind(game)],
  ];
  for (const [id, , action] of actions) {
    byId(id).addEventListener("click", action);
  }
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (target === byId("games") || ctrlKey || metaKey || altKey) {
      return;
    }
    const action = /^\d$/.test(key)
      ? game.pick.bind(game, Number(key) - 1)
      : actions.find(([, letter]) => letter === key.toLowerCase())?.[2];
    if (action) {
      // A list of players that has the focus would jump to a name that begins so.
      event.preventDefault();
      if (!repeat) {
        action();
      }
    }
  });
}

function connectSwitches(game: Game): void {
  inputById("animation").checked = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  inputById("show-weights").addEventListener("change", () => {
    byId("weights-panel").hidden = !inputById("show-weights").checked;
    game.goOn();
  });
  inputById("show-heuristic").addEventListener("change", () => {
    byId("heuristic").hidden = !inputById("show-heuristic").checked;
  });
  byId("restart").addEventListener("change", game.beginSeries.bind(game));
  byId("games").addEventListener("change", game.resizeSeries.bind(game));
}

function start(engine: Engine): void {
  const card = find(document, "template", HTMLTemplateElement).content;
  byId("seat-1").append(card.cloneNode(true));
  byId("seat-2").append(card.cloneNode(true));
  const game = new Game(engine);
  connectButtons(game);
  connectSwitches(game);
  addEventListener("hashchange", () => {
    game.open(readAddress());
  });
  game.open(readAddress());
  document.body.ariaBusy = "false";
}

document.title = `Connect Four against ${choices[0].name}`;
document.body.ariaBusy = "true";
Engine.start().then(start, (cause: unknown) => {
  showAlert(
    `This page needs a browser with WebAssembly SIMD, from 2024 or later. ${String(cause)}`,
  );
});
