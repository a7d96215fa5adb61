// The page that `level-view --edit` serves.

import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { apart, Desk, LEDGE, tagged, TWO_ROOMS } from "./support.js";

async function opened(t, spec = TWO_ROOMS) {
  const desk = new Desk(t).build(spec);
  desk.put("m.toml", `# Mine\n${desk.text("m.toml")}`);
  const [level, user] = [desk.level(), await desk.edit()];
  await user.press("Top");
  const sees = (waypoints) => user.see("#layers", new RegExp(`Waypoints${waypoints}(?!\\d)`));
  return { desk, level, user, sees, original: desk.text("m.toml") };
}

test("clicks add, tag and remove, and undo brings the file back to the byte", async (t) => {
  const { desk, level, user, sees, original } = await opened(t);
  const [x, y, z] = tagged(level, "spawn").position;
  const place = [x + 30, y + 30, z];
  await user.press("Add");
  await user.click(place);
  await sees(level.waypoints.length + 1);
  await user.see("#notice", "edit 1: add");
  assert.ok(desk.text("m.toml").startsWith(`${original}\n[[edits]]\ndo = "add"`));

  await user.press("Tag");
  await user.click(place);
  await user.click([x + 30, y + 90, z]);
  await user.see("#notice", /edit 2: tag .* camper/);
  assert.equal(Math.round(tagged(desk.level(), "camper").tags[0].aim[1] / 10), 9);
  await user.press("Remove");
  await user.click(place);
  await user.see("#notice", "edit 3: remove");
  await sees(level.waypoints.length);

  for (const left of [2, 1, 0]) {
    await user.page.keyboard.press("Control+z");
    await user.page.locator("#edits button").nth(left).waitFor({ state: "detached" });
    await user.see("#notice", "undone");
  }
  assert.equal(desk.text("m.toml"), original);
  assert.ok(await user.page.locator("#undo").isDisabled());
  await user.press("Redo");
  await sees(level.waypoints.length + 1);
});

test("a link through a wall is refused until it is forced", async (t) => {
  const { desk, level, user, original } = await opened(t);
  await user.press("Link");
  await user.click(tagged(level, "button").position);
  const [x, y, z] = tagged(level, "goal").position;
  await user.click([x + 100, y + 100, z]);
  await user.see("#notice", "no player makes that move");
  assert.equal(desk.text("m.toml"), original);
  await user.press("Keep it anyway");
  await user.see("#edits", "kept by force");
  assert.match(desk.text("m.toml"), /force = true/);
});

test("an area is renamed on its card, by the button or by Enter", async (t) => {
  const { desk, user } = await opened(t);
  await user.goTo("near");
  await user.page.getByLabel("Area name").fill("porch");
  await user.press("Rename");
  await user.see("#notice", "area-near is now area-porch");
  await user.goTo("porch");
  await user.page.getByLabel("Area name").fill("hall");
  await user.page.keyboard.press("Enter");
  await user.see("#notice", "area-porch is now area-hall");
  assert.ok(desk.level().areas.some(({ name }) => name === "area-hall"));
});

test("a broken map is shown as such, and a new one is loaded", async (t) => {
  const { desk, user } = await opened(t);
  const source = desk.text("m.vmf");
  desk.put("m.vmf", source.slice(0, source.length / 2));
  await user.see("#problem", "m.vmf");
  desk.put("m.vmf", source.replaceAll("gate,Open", "siren,Open"));
  await user.see("#verdict", "unsolvable");
  assert.ok(await user.page.locator("#problem").isHidden());
});

const beside = ({ position: [x, y, z] }, east, north) => [x + east, y + north, z];

/** Keeps the page's changes from the server until the function that it returns is called. */
async function holdChanges({ page }) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("**/revisions/*", async (route) => {
    if (route.request().method() === "POST") await promise;
    await route.continue();
  });
  return resolve;
}

test("a double-click moves the camera and is no click of any tool", async (t) => {
  const { level, user } = await opened(t);
  const [spawn, picture] = [tagged(level, "spawn"), user.page.locator("#picture")];
  const hint = () => user.page.locator("#hint").innerText();
  await user.goTo(spawn.position);
  for (const tool of ["Route", "Add", "Move", "Remove", "Link", "Tag", "Keep out", "Seed"]) {
    await user.press(tool);
    const before = await hint();
    await picture.dblclick();
    assert.equal(await hint(), before, tool);
    assert.ok(await user.page.locator("#card").isHidden(), tool);
  }

  await user.press("Keep out");
  await picture.click();
  const [before, { width, height }] = [await user.captions(), await picture.boundingBox()];
  await picture.dblclick({ position: { x: width / 2 + 30, y: height / 2 + 30 } });
  assert.notDeepEqual(await user.captions(), before);
  assert.equal(await hint(), "Click the opposite one.");
  await user.click(spawn.position);
  await user.see("#notice", "the same place");

  await user.press("Move");
  await user.click(beside(spawn, 30, 30));
  await user.see("#notice", "no waypoint");
  assert.equal(await hint(), "Click a waypoint.");

  await user.press("Add");
  await picture.click();
  await user.see("#notice", "edit 1: add");
  assert.equal(await user.page.locator("#notice .fault").count(), 0);
});

test("quick clicks are all tried in their order, and a warning outlasts what follows", async (t) => {
  const { desk, level, user, sees } = await opened(t);
  const [spawn, release] = [tagged(level, "spawn"), await holdChanges(user)];
  await user.press("Link");
  await user.click(tagged(level, "button").position);
  await user.click(beside(tagged(level, "goal"), 100, 100));
  await user.press("Add");
  const places = [beside(spawn, 30, 30), beside(spawn, 60, 30), beside(spawn, 30, 60)];
  for (const place of places) await user.click(place);
  await user.press("Keep out");
  await user.click(beside(spawn, 90, 90));
  release();
  await user.see("#notice", "edit 3: add");
  await sees(level.waypoints.length + 3);
  desk.level().edits.forEach(({ places: [at] }, index) => assert.ok(apart(at, places[index]) < 4));
  assert.match(await user.page.locator("#notice .fault").innerText(), /^link/);
  assert.equal(await user.page.locator("#hint").innerText(), "Click the opposite one.");

  await user.goTo("edit 1");
  await user.page.getByRole("button", { name: "Forget this edit" }).dblclick();
  await user.see("#notice", "forgot edit 1");
  await user.page.locator("#pending").waitFor({ state: "hidden" });
  assert.equal(desk.level().edits.length, 2);
});

test("an edit that waits is not made once something else has changed the files", async (t) => {
  const { desk, level, user, original } = await opened(t);
  const [spawn, release] = [tagged(level, "spawn"), await holdChanges(user)];
  await user.press("Add");
  await user.click(beside(spawn, 30, 30));
  await user.click(beside(spawn, 60, 30));
  desk.put("m.toml", `${original}# More\n`);
  release();
  await user.page.locator("#notice .fault").nth(1).waitFor();
  assert.equal(desk.text("m.toml"), `${original}# More\n`);
});

test("the page outlasts a failed poll, and says what to do once the server is another", async (t) => {
  const { desk, user } = await opened(t);
  await user.page.route("**/revisions/*", (route) => route.abort());
  await user.see("#problem", "does not answer");
  await user.page.unrouteAll();
  desk.put("m.vmf", desk.text("m.vmf").replaceAll("gate,Open", "siren,Open"));
  await user.see("#verdict", "unsolvable");
  assert.ok(await user.page.locator("#problem").isHidden());

  await desk.stopServer();
  await user.see("#problem", "does not answer");
  await desk.serve("--port", new URL(user.page.url()).port);
  await user.see("#problem", /^level-view was started again[^]*Open the new address that it printed\.$/);
});

test("an object with no model is marked as a box by its size", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  const origin = beside(tagged(desk.level(), "spawn"), 90, 90).with(2, 20);
  const user = await desk
    .place({ classname: "prop_physics", targetname: "chest", model: "models/a.mdl", origin })
    .edit();
  await user.goTo("chest");
  assert.ok(apart(await user.setpos(), origin) > 48, "its setpos is clear of it");
  await user.page.getByLabel("Size").fill("40 40 32.5");
  await user.page.keyboard.press("Enter");
  await user.see("#notice", "edit 1: box");
  assert.deepEqual(desk.level().boxes[0].size, [40, 40, 32.5]);
});

test("of a two-way link that is refused, the way that works can be kept", async (t) => {
  const { desk, level, user } = await opened(t, LEDGE);
  const drop = level.links.find(({ kind }) => kind === "drop");
  const [top, foot] = [drop.from, drop.to].map((id) => level.waypoints[id].position);
  await user.press("Link");
  await user.click(foot);
  await user.click(top);
  await user.press(`Link only ${top.map(Math.round).join(" ")} → ${foot.map(Math.round).join(" ")}`);
  await user.see("#notice", "edit 1: link");
  assert.doesNotMatch(desk.text("m.toml"), /(both_ways|force) = true/);
});

test("a tool's click on an imported waypoint in the air means that point", async (t) => {
  // A pack for Botrix has nothing behind the gate.
  const desk = new Desk(t).build(TWO_ROOMS.replace('goal = "far"', 'goal = "near"'));
  const level = desk.level();
  const [x, y, z] = tagged(level, "goal").position;
  tagged(level, "goal").position = [x, y, z + 90];
  desk.put("old.level.json", JSON.stringify({ ...level, fingerprint: undefined }));
  desk.run("pack-export", "old.level.json", "--to", "botrix", "-o", "old.way");
  const user = await desk.edit("--graph", "old.way");
  await user.page.getByLabel(/^Findings/).uncheck();
  await user.press("Route");
  await user.click(tagged(level, "spawn").position);
  await user.click([x, y, z + 96]);
  assert.match(await user.card(), /^No route[^]* 0 away and 90 higher/);
  const line = await user.page.locator("#card code").last().innerText();
  assert.match(desk.paste(line, tmpdir()).stdout, /reached/, "the command runs in any folder");

  await user.press("Add");
  await user.click([x, y, z + 96]);
  await user.see("#notice", `add ${[x, y, z + 90].map(Math.round).join(" ")}`);
});
