import { byId } from "../dom";
import type { Choices } from "./choices";
import { Engine } from "./engine";
import { Host } from "./host";
import { firstMatch } from "./match";
import { showAlert } from "./readouts";

const choices = JSON.parse(byId("players").textContent) as Choices;

function fitPageTo({ columns, rows, connect }: Engine["size"]): void {
  const number = ["Three", "Four", "Five", "Six"][connect - 3] ?? "";
  document.title = `Connect ${number} against ${choices[0].name}`;
  for (const place of document.querySelectorAll(".connect")) {
    place.textContent = number;
  }
  byId("last-column").textContent = String(columns);
  document.documentElement.style.setProperty("--columns", String(columns));
  document.documentElement.style.setProperty("--rows", String(rows));
}

function start(engine: Engine): void {
  fitPageTo(engine.size);
  const host = new Host(firstMatch(engine, choices));
  addEventListener("hashchange", host.openAddress.bind(host));
  host.openAddress();
  document.body.ariaBusy = "false";
}

document.body.ariaBusy = "true";
Engine.start(byId("wasm").textContent).then(start, (cause: unknown) => {
  showAlert(
    `This page needs a browser with WebAssembly SIMD, from 2024 or later. ${String(cause)}`,
  );
});
