// A scratch folder with the commands, and Chromium to look at what they write.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const COMMANDS = process.env.WAYSMITH_COMMANDS ?? inRepository("target/debug");

const browser = await chromium.launch({
  executablePath: process.env.WAYSMITH_CHROMIUM ?? "/usr/bin/chromium",
  args: ["--enable-unsafe-swiftshader"],
});
after(() => browser.close());

export const TWO_ROOMS = `
goal = "far"
rooms = [{ name = "near" }, { name = "far" }]
spawns = [{ room = "near" }]
doors = [{ name = "gate", between = ["near", "far"] }]
buttons = [{ name = "opener", room = "near", opens = ["gate"] }]
`;

/** Players start in `high`, and can only drop to `low`. */
export const LEDGE = `
rooms = [{ name = "low" }, { name = "high" }]
walls = [{ low = "low", high = "high" }]
spawns = [{ room = "high" }]
`;

export class Desk {
  constructor(test) {
    this.test = test;
    this.folder = fs.mkdtempSync(join(tmpdir(), "a desk "));
    test.after(() => fs.rmSync(this.folder, { recursive: true }));
  }

  path = (name) => join(this.folder, name);
  has = (name) => fs.existsSync(this.path(name));
  text = (name) => fs.readFileSync(this.path(name), "utf8");
  put = (name, text) => fs.writeFileSync(this.path(name), text);
  run = (command, ...words) => execFileSync(join(COMMANDS, command), words, { cwd: this.folder, stdio: "pipe" });

  /** As if it were pasted into a terminal. */
  paste = (line, cwd = this.folder) =>
    spawnSync(line, { cwd, shell: true, encoding: "utf8", env: { PATH: COMMANDS + delimiter + process.env.PATH } });

  /** Builds `m.vmf`. */
  build(spec) {
    this.put("spec.toml", spec);
    this.run("level-build", "spec.toml", "--force", "-o", "m.vmf");
    return this;
  }

  /** Adds a point entity to `m.vmf`. */
  place(keys) {
    const lines = Object.entries(keys).map(([key, value]) => `"${key}" "${[value].flat().join(" ")}"`);
    this.put("m.vmf", `${this.text("m.vmf")}entity\n{\n${lines.join("\n")}\n}\n`);
    return this;
  }

  level(map = "m.vmf") {
    return JSON.parse(this.run("waypoint-gen", map, "-o", "-"));
  }

  view(map = "m.vmf", ...options) {
    this.run("level-view", map, "-o", "m.html", ...options);
    return open(this.test, pathToFileURL(this.path("m.html")).href);
  }

  async serve(...options) {
    const server = spawn(join(COMMANDS, "level-view"), ["m.vmf", "--edit", ...options], { cwd: this.folder });
    this.test.after(() => server.kill());
    const [address] = await once(createInterface(server.stdout), "line");
    this.stopServer = () => server.kill() && once(server, "exit");
    return address;
  }

  async edit(...options) {
    return open(this.test, await this.serve(...options));
  }
}

function countDrawCalls() {
  globalThis.drawCalls = 0;
  const gl = WebGL2RenderingContext.prototype;
  for (const name of Object.keys(gl).filter((key) => /^draw(Arrays|Elements|Range)|^clear$/.test(key))) {
    const original = gl[name];
    gl[name] = function (...values) {
      globalThis.drawCalls = name === "clear" ? 0 : globalThis.drawCalls + 1;
      return original.apply(this, values);
    };
  }
}

function noteCaptions() {
  const pen = CanvasRenderingContext2D.prototype;
  const { reset, fillText } = pen;
  pen.reset = function () {
    globalThis.captions = {};
    reset.call(this);
  };
  pen.fillText = function (text, x, y) {
    globalThis.captions[text] = [x / this.canvas.clientWidth, y / this.canvas.clientHeight];
    fillText.call(this, text, x, y);
  };
}

/** The test fails if the page has an error, opens a dialog, or asks for anything that is not its own. */
async function open(test, address) {
  const [page, faults] = [await browser.newPage({ viewport: { width: 1400, height: 800 } }), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("console", (it) => /Security Policy|WebGL: |GL_INVALID/.test(it.text()) && faults.push(it.text()));
  page.on("request", (it) => [address, "data:"].some((own) => it.url().startsWith(own)) || faults.push(it.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(countDrawCalls);
  await page.addInitScript(noteCaptions);
  await page.goto(address);
  await page.waitForFunction(() => globalThis.drawCalls > 0);
  const settle = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const user = {
    page,
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    see: (selector, text) => page.locator(selector).filter({ hasText: text }).waitFor({ timeout: 20_000 }),
    card: () => page.locator("#card").innerText(),
    async goTo(place) {
      await page.getByLabel("Go to").fill([place].flat().join(" "));
      await page.keyboard.press("Enter");
    },
    /** What is gone to is in the middle of the picture. */
    async click(position) {
      await user.goTo(position);
      await page.locator("#picture").click();
    },
    async picture() {
      await settle();
      const box = await page.locator("#picture").boundingBox();
      return page.screenshot({ clip: { ...box, y: 100, height: box.height - 260 } });
    },
    /** By their text, as shares of the picture's width and height. */
    captions: () => settle().then(() => page.evaluate(() => globalThis.captions)),
    /** The numbers of the card's `setpos` and `setang`. */
    async setpos() {
      const line = await page.locator("#card code").first().innerText();
      return line.match(/-?[\d.]+/g).map(Number);
    },
    drawCalls: () => settle().then(() => page.evaluate(() => globalThis.drawCalls)),
  };
  return user;
}

export const tagged = (level, kind) => level.waypoints.find(({ tags }) => tags.some((tag) => tag.kind === kind));
export const between = (a, b) => a.map((part, axis) => (part + b[axis]) / 2);
export const apart = (a, b) => Math.hypot(...[0, 1, 2].map((axis) => a[axis] - b[axis]));
