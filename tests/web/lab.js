// A folder to run c4lab in. $C4LAB is the binary.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const folder = mkdtempSync(join(tmpdir(), "c4lab-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const binary = resolve(process.env.C4LAB ?? "build/c4lab");

/** The folder is also its home. */
export function c4lab(...words) {
  const options = { cwd: folder, env: { ...process.env, HOME: folder }, stdio: "pipe" };
  return JSON.parse(execFileSync(binary, [...words, "--json"], options));
}

export function settings(...all) {
  return all.flatMap((setting) => ["--set", setting]);
}

export function addressOf(file) {
  return pathToFileURL(join(folder, file)).href;
}
