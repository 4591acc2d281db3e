// The play page, as a visitor meets it.
import { openFile } from "./browser.js";

export async function sitDown(file, fragment = "", options = {}) {
  const page = await openFile(file, fragment, { reducedMotion: "reduce", ...options });
  await page.locator("body[aria-busy=false]").waitFor();
  const seat = (number) => page.locator(`#seat-${number}`);
  const table = {
    page,
    seat,
    position: () => page.locator("#board").getAttribute("data-position"),
    text: (id) => page.locator(`#${id}`).textContent(),
    until: (id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor(),
    column: (number) => page.getByRole("button", { name: `Column ${number}:` }),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    set: (name, checked) => page.getByRole("switch", { name }).setChecked(checked),
    score: async (number) => (await seat(number).locator(".score b").allInnerTexts()).map(Number),
    async choose(number, label, level) {
      await seat(number).getByRole("combobox").selectOption({ label });
      if (level !== undefined) {
        await seat(number).getByRole("slider").fill(String(level));
      }
    },
    async play(moves) {
      for (const move of moves) {
        await table.column(move).click();
      }
    },
    /** The weights and the value that the page shows for each position. */
    readWeights: (positions) =>
      page.evaluate(async (all) => {
        const caption = document.querySelector("#weights-caption");
        const number = (parent) => parent.querySelector("data")?.value ?? null;
        const found = [];
        // Drawing each position would take most of the time.
        document.body.hidden = true;
        for (const position of all) {
          await new Promise((resolve) => {
            const observer = new MutationObserver(() => {
              const shown = document.querySelector("#board").dataset.position;
              if (shown === position && caption.textContent.startsWith("How")) {
                observer.disconnect();
                resolve();
              }
            });
            observer.observe(caption, { childList: true });
            location.replace(`#${position}`);
          });
          const scores = [...document.querySelectorAll("#weights li")].map(number);
          found.push({ scores, value: number(caption) });
        }
        return found;
      }, positions),
  };
  return table;
}
