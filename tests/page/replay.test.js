// Stepping through plans and games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desk, inRepository, LEDGE, TWO_ROOMS } from "./support.js";

const slider = ({ page }) => page.getByLabel("Step", { exact: true });

/** Returns the time, in steps, at which it has come to rest. */
async function rest(user) {
  await user.captions();
  await user.see("#replay-play", "Play");
  return Number(await slider(user).inputValue());
}

async function assertFollowed(user) {
  const [player] = (await user.page.locator("#replay-words").innerText()).match(/the player|Ada|Bruno/);
  const [x, y] = (await user.captions())[player];
  assert.ok(Math.hypot(x - 0.5, y - 0.5) < 0.1, `${player} is at ${x} ${y}`);
}

test("a step of the solution opens the door, and a step back closes it", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  const [{ doors }, user] = [desk.level(), await desk.view()];
  const untilDoorIs = async (isThere) => {
    for (let tries = 0; tries < 30; tries++) {
      await user.click(doors[0].position);
      if ((await user.card()).startsWith("gate") === isThere) return;
    }
    assert.fail(`the door should ${isThere ? "" : "not "}be there`);
  };
  await user.page.locator("#solution button").click();
  await user.page.getByLabel("Follow").uncheck();
  await untilDoorIs(true);
  await user.press("Next");
  await user.see("#replay-words", /^1 of \d: .*opener/);
  await untilDoorIs(false);
  await user.press("Back");
  await untilDoorIs(true);
});

test("the way into the soft-lock of the thesis maze is stepped through", async (t) => {
  const desk = new Desk(t);
  desk.run("level-build", inRepository("examples/thesis-maze/spec.toml"), "-o", "m.vmf");
  const user = await desk.view("m.vmf", "--time-limit", "120");
  await user.page.locator("#findings button").click();
  await user.press("Step through it");
  const before = await user.picture();
  await slider(user).fill("29");
  await user.see("#replay-words", /^29 of 29: Bruno drops down/);
  assert.notDeepEqual(await user.picture(), before);
  await assertFollowed(user);
});

test("a game of bots is replayed with the chat of its transcript", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS.replace('[{ room = "near" }]', '[{ room = "near" }, { room = "near" }]'));
  const transcript = String(desk.run("bot-playtest", "m.vmf", "--transcript", "--seed", "3")).split("\n");
  const lines = transcript.filter((line) => /^\w+: /.test(line)).map((line) => line.replace(":", ""));
  const user = await desk.view("m.vmf", "--playtest", "--seed", "3");
  await user.press("Watch it");
  const shown = () => user.page.locator("#chat p").allInnerTexts();
  assert.deepEqual(
    await shown(),
    lines.slice(
      0,
      transcript.findIndex((line) => line.includes("[1]")),
    ),
  );
  await slider(user).press("End");
  assert.deepEqual(await shown(), lines);
});

test("Next ends on a whole step, and the arrow keys work wherever the focus is", async (t) => {
  const user = await new Desk(t).build(TWO_ROOMS).view();
  await user.page.locator("#solution button").click();
  await slider(user).fill("0.8");
  await user.press("Next");
  assert.equal(await rest(user), 1);
  for (const input of [slider(user), user.page.getByLabel("Follow"), user.page.locator("#cut-high")]) {
    await slider(user).fill("0.9");
    await input.press("ArrowRight");
    assert.equal(await rest(user), 1);
    await input.press("ArrowLeft");
    assert.equal(await rest(user), 0);
  }
});

test("the camera and the height cut follow the player, until the user looks elsewhere", async (t) => {
  const desk = new Desk(t).build(`goal = "low"${LEDGE}`);
  const user = await desk.view("m.vmf", "--min-height", "60", "--max-height", "100");
  const cut = (end) => user.page.locator(`#cut-${end}`).inputValue().then(Number);
  await user.page.locator("#solution button").click();
  assert.ok((await cut("high")) >= 80 + 72, "the player on the ledge is whole");
  await slider(user).press("End");
  await assertFollowed(user);
  assert.ok((await cut("low")) < 0, "the floor below it is there");

  await user.page.getByLabel("Go to").fill("high");
  await user.page.evaluate(() => {
    document.getElementById("replay-play").click();
    document.getElementById("search-form").requestSubmit();
  });
  assert.ok(!(await user.page.getByLabel("Follow").isChecked()));
});

test("a match is replayed, with its lives and hits", async (t) => {
  const desk = new Desk(t).build("[arena]\nsize = 3072\n");
  const user = await desk.view("m.vmf", "--match", "heuristic,random");
  await user.see("#match", /heuristic against random, seed 1: team 2 wins/);
  await user.press("Watch it");
  await user.see("#replay-words", "0.0 s; lives left: 25 to 25");
  await slider(user).fill(await slider(user).getAttribute("max"));
  await user.see("#replay-words", /lives left: \d+ to 0$/);
  await user.see("#chat", /Player \d hits \d/);
});
