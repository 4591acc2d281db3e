// The main paths of both pages, opened from files, in each of the three engines. The drivers are
// found on the PATH, and WebKitGTK gets a screen from xvfb-run.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { after, before, describe, test } from "node:test";

import { Builder, By, until } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

import { addressOf, c4lab } from "./lab.js";
import { experiment, study } from "./runs.js";

const offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
const browsers = {
  Chromium: {
    command: ["chromedriver"],
    browserName: "chrome",
    "goog:chromeOptions": {
      binary: process.env.CHROMIUM,
      args: ["--headless", ...offline, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
    },
  },
  Firefox: {
    command: ["geckodriver"],
    browserName: "firefox",
    "moz:firefoxOptions": { args: ["-headless"] },
  },
  WebKit: {
    command: ["xvfb-run", "-a", "-s", "-screen 0 1400x1000x24", "WebKitWebDriver"],
    browserName: "MiniBrowser",
  },
};

c4lab("export", "best", "gauge", "--out", "play.html");
const own = `${resolve("tests/stored/module-v2")}:search=10`;
c4lab("export", own, "--out", "own.html");
const { verdict_text: verdict } = experiment("run");
study("study");

/** In the page: presses a button, and describes the file that it would save. */
function savedBy(button, done) {
  const blobs = [];
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => blobs.push(blob) && create(blob);
  HTMLAnchorElement.prototype.click = async function () {
    URL.createObjectURL = create;
    if (!this.download.endsWith(".png")) {
      return done({ name: this.download, text: await blobs.at(-1).text() });
    }
    const picture = await createImageBitmap(blobs.at(-1));
    const pen = document.createElement("canvas").getContext("2d");
    pen.drawImage(picture, 0, 0, 300, 150);
    const { data } = pen.getImageData(100, 50, 150, 70);
    const coloured = data.filter((red, i) => i % 4 === 0 && Math.abs(red - data[i + 2]) > 8).length;
    done({ name: this.download, width: picture.width, coloured });
  };
  button.click();
}

for (const [name, { command, ...capabilities }] of Object.entries(browsers)) {
  describe(name, () => {
    let server, driver;
    const find = (selector) => driver.findElement(By.css(selector));
    const press = (text) =>
      driver.findElement(By.xpath(`//button[contains(., "${text}")]`)).click();
    const says = (id, pattern) => driver.wait(until.elementTextMatches(find(id), pattern), 60_000);
    const holds = (test) => driver.wait(() => driver.executeScript(`return ${test}`), 60_000);
    const position = () => find("#board").getAttribute("data-position");
    const drop = (column) => find(`.columns button:nth-child(${column})`).click();
    const save = (title, format) => {
      const path = `//nav[@aria-label="Save: ${title}"]/button[.="${format}"]`;
      return driver.executeAsyncScript(savedBy, driver.findElement(By.xpath(path)));
    };

    before(async () => {
      const port = await findFreePort("127.0.0.1");
      const options = { stdio: "ignore", detached: true };
      server = spawn(command[0], [...command.slice(1), `--port=${port}`], options);
      await once(server, "spawn");
      const url = `http://127.0.0.1:${port}`;
      await waitForServer(url, 30_000);
      driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
      await driver.manage().window().setRect({ width: 1366, height: 900 });
    });
    after(async () => {
      await driver?.quit();
      process.kill(-server.pid);
    });

    test("a visitor plays the model, asks for a hint, undoes and reloads", async () => {
      await driver.get(addressOf("play.html"));
      await says("#status", /^You \(Red\) to move/);
      await drop(4);
      await holds("document.querySelectorAll('.disc').length === 2");
      const [{ column }] = c4lab("move", "best", "4").positions;
      assert.equal(await position(), `4${column}`);
      await press("Hint");
      await says("#advice", /^Hint: column \d wins/);
      await press("New game");
      await press("Undo");
      assert.equal(await position(), `4${column}`);
      await press("A friend");
      await drop(7);
      await driver.navigate().refresh();
      await says("#status", /^Player 2 \(Yellow\) to move/);
      assert.equal(await position(), "7");
      const isWhole = `(({ top, bottom, width }) => top > 0 && bottom < innerHeight && width > 400)`;
      await holds(`${isWhole}(document.querySelector("#board").getBoundingClientRect())`);
    });

    test("a visitor plays a user's own network", async () => {
      await driver.get(addressOf("own.html"));
      await says("#status", /^You \(Red\) to move/);
      await drop(4);
      await holds("document.querySelectorAll('.disc').length === 2");
      assert.equal(await position(), `4${c4lab("move", own, "4").positions[0].column}`);
    });

    test("two models play a series to a result by name", async () => {
      await driver.get("about:blank");
      await driver.get(addressOf("play.html"));
      await says("#status", /to move/);
      await press("Watch");
      await press("Speed up");
      await says("#status", /^(best|gauge) (won the series against|and) (best|gauge)/);
      await says("#progress", /^10 of 10 played/);
    });

    test("an experiment's report draws its plots, changes its axis and saves", async () => {
      await driver.get(addressOf("run/report.html"));
      assert.equal(await find("h1").getText(), verdict);
      await press("Games played");
      await holds("!document.querySelector('.plot:empty')");
      await holds("document.querySelectorAll('.plot .xtitle').length === 19");
      assert.equal(await find(".xtitle").getAttribute("textContent"), "Games played");
      const { name: file, width, coloured } = await save("Rating", "PNG");
      assert.deepEqual([file, width], ["quick-rating-by-games-played.png", 4500]);
      assert.ok(coloured > 100);
      assert.match((await save("Rating", "CSV")).text, /"quick","genetic",3600,/);
    });

    test("a study's report draws each arm, hides one and saves", async () => {
      await driver.get(addressOf("study/report.html"));
      const lines = "document.querySelector('.plot').querySelectorAll('.js-line').length";
      await holds(`${lines} === 12 && !document.querySelector(".plot:empty")`);
      await find(".legend button").click();
      await holds(`${lines} === 11`);
      assert.equal((await save("Rating", "SVG")).text.split('class="js-line"').length - 1, 11);
      assert.match((await save("Table of comparisons", "SVG")).text, /Seeds ahead/);
    });
  });
}
