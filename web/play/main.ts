import { byId } from "../dom";
import type { Choices } from "./choices";
import { Engine } from "./engine";
import { Host } from "./host";
import { firstMatch } from "./match";
import { showAlert } from "./readouts";

const choices = JSON.parse(byId("players").textContent) as Choices;

function start(engine: Engine): void {
  const host = new Host(firstMatch(engine, choices));
  addEventListener("hashchange", host.openAddress.bind(host));
  host.openAddress();
  document.body.ariaBusy = "false";
}

document.title = `Connect Four against ${choices[0].name}`;
document.body.ariaBusy = "true";
Engine.start(byId("wasm").textContent).then(start, (cause: unknown) => {
  showAlert(
    `This page needs a browser with WebAssembly SIMD, from 2024 or later. ${String(cause)}`,
  );
});
