// The play page, as a visitor meets it.
import { openFile } from "./browser.js";

export async function sitDown(file, fragment = "", options = {}) {
  const page = await openFile(file, fragment, { reducedMotion: "reduce", ...options });
  const ready = () => page.locator("body[aria-busy=false]").waitFor();
  await ready();
  const seat = (number) => page.locator(`#seat-${number}`);
  const table = {
    page,
    seat,
    position: () => page.locator("#board").getAttribute("data-position"),
    text: (id) => page.locator(`#${id}`).textContent(),
    until: (id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor(),
    column: (number) => page.getByRole("button", { name: `Column ${number}:` }),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    challenge: (name) => page.locator("#opponents button", { hasText: name }).first().click(),
    openSettings: () => page.locator("details").evaluate((details) => (details.open = true)),
    /** As in "You, Red: 1". */
    scores: () =>
      page.locator(".scores p").evaluateAll((rows) =>
        rows.map(({ children: [chip, name, wins] }) => {
          return `${name.textContent}, ${chip.ariaLabel}: ${wins.textContent}`;
        }),
      ),
    async reload() {
      await page.reload();
      await ready();
    },
    async set(name, checked) {
      await table.openSettings();
      await page.getByRole("switch", { name }).setChecked(checked);
    },
    async select(list, name) {
      const labels = await list.locator("option").allTextContents();
      const index = labels.findIndex((label) => label.replace(/ \([^(]*\)$/, "") === name);
      await list.selectOption({ index });
    },
    async choose(number, name, level) {
      await table.openSettings();
      await table.select(seat(number).getByRole("combobox"), name);
      if (level !== undefined) {
        await seat(number).getByRole("slider").fill(String(level));
      }
    },
    async setGames(games) {
      await page.getByLabel("Games").fill(String(games));
      await page.getByLabel("Games").blur();
    },
    async watch(first, second, games) {
      await table.select(page.locator("#watch-first"), first);
      await table.select(page.locator("#watch-second"), second);
      await table.setGames(games);
      await table.press("Watch");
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

export async function twoPeople(options) {
  const table = await sitDown("play.html", "", options);
  await table.challenge("A friend");
  return table;
}
