// The page that `level-view -o` writes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { apart, between, Desk, inRepository, tagged, TWO_ROOMS } from "./support.js";

test("each camera, each layer and the height cut change the picture", async (t) => {
  const user = await new Desk(t).build(TWO_ROOMS).view();
  const pictures = new Set([(await user.picture()).toString("hex")]);
  const changes = async (what, action) => {
    await action();
    const before = pictures.size;
    assert.equal(pictures.add((await user.picture()).toString("hex")).size, before + 1, what);
  };
  await changes("cut", () => user.page.locator("#cut-high").fill("30"));
  await changes("no cut", () => user.page.locator("#cut-high").fill("400"));
  for (const view of ["Top", "Fly"]) await changes(view, () => user.press(view));
  await changes("flying", () => user.page.keyboard.press("KeyS", { delay: 200 }));
  await user.press("Orbit");
  await changes("turning", async () => {
    await user.page.mouse.move(600, 400);
    await user.page.mouse.down();
    await user.page.mouse.move(640, 420);
    await user.page.mouse.up();
  });
  assert.ok(await user.page.locator("#card").isHidden(), "a drag is no click");
  for (const layer of ["Waypoints", "walk", "Areas", "Doors and buttons", "Walls and ground"]) {
    await changes(layer, () => user.page.getByLabel(new RegExp(`^${layer}`)).uncheck());
  }
});

test("a waypoint, a link, an area and a door are picked with every camera", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  const [level, user] = [desk.level(), await desk.view()];
  const spawn = tagged(level, "spawn");
  const link = level.links.find(({ from }) => level.waypoints[from] === spawn);
  for (const view of ["Top", "Orbit", "Fly"]) {
    await user.press(view);
    await user.click(spawn.position);
    const [x, y, z] = spawn.position.map(Math.round);
    assert.match(await user.card(), new RegExp(`^Waypoint ${link.from}\\b[^]*spawn[^]*setpos ${x} ${y} ${z + 1}`));
    await user.click(between(spawn.position, level.waypoints[link.to].position));
    assert.match(await user.card(), new RegExp(`^Link (${link.from} → ${link.to}|${link.to} → ${link.from})`));
  }
  await user.press("Orbit");
  for (const layer of ["Waypoints", "walk"]) await user.page.getByLabel(new RegExp(`^${layer}`)).uncheck();
  await user.click(spawn.position);
  assert.match(await user.card(), /^Area near/);
  await user.click(level.doors[0].position);
  assert.match(await user.card(), /^gate[^]*closed[^]*Worked by\s+opener/);
  await user.press("Diagram");
  await user.page.locator("#diagram").getByText("far", { exact: true }).click();
  assert.match(await user.card(), /^Area far/);
});

test("what is gone to is not left behind a wall", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  const [{ waypoints }, user] = [desk.level(), await desk.view("m.vmf", "--max-height", "400")];
  await user.page.getByLabel(/^Doors/).uncheck();
  for (const id of waypoints.keys()) {
    await user.click(id);
    assert.match(await user.card(), new RegExp(`^Waypoint ${id}\\b`));
  }
});

async function routeIn(desk) {
  const [level, user] = [desk.level(), await desk.view()];
  await user.press("Top");
  await user.press("Route");
  await user.click(tagged(level, "spawn").position);
  await user.click(tagged(level, "goal").position);
  return user.card();
}

test("two clicks give the route with what it needs", async (t) => {
  assert.match(await routeIn(new Desk(t).build(TWO_ROOMS)), /^Route\s+[\d,]+ units[^]*Needs\s+gate open/);
});

test("or the button that lies behind its own door", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS.replace('"opener", room = "near"', '"opener", room = "far"'));
  assert.match(await routeIn(desk), /^No route[^]*needs gate open[^]*Out of reach\s+opener/);
});

test("or the edit that left only a way back", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  const level = desk.level();
  const isNear = (id) => level.waypoints[id].area === tagged(level, "spawn").area;
  const link = level.links.find(({ from, to }) => isNear(from) && !isNear(to));
  desk.run("waypoint-edit", "m.vmf", "unlink", `${link.from}`, `${link.to}`);
  assert.match(await routeIn(desk), /^No route\s+There is only a way back[^]*Edits nearby\s+unlink/);
});

test("or how high the floor is that nobody gets to", async (t) => {
  const spec = 'rooms = [{ name = "low" }, { name = "high" }]\nwalls = [{ low = "low", high = "high" }]\n';
  const desk = new Desk(t).build(`${spec}spawns = [{ room = "high" }]`);
  const above = tagged(desk.level(), "spawn").position;
  const [level, user] = [desk.build(`${spec}spawns = [{ room = "low" }]`).level(), await desk.view()];
  await user.press("Top");
  await user.press("Route");
  await user.click(tagged(level, "spawn").position);
  await user.click(above);
  assert.match(
    await user.card(),
    /^No route\s+No player gets to the end[^]*80 higher; a crouch-jump clears 57[^]*--why/,
  );
});

test("an imported graph lies over the level", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  desk.run("pack-export", "m.vmf", "--to", "botrix", "-o", "old.way");
  const [[x, y, z], user] = [tagged(desk.level(), "spawn").position, await desk.view("m.vmf", "--graph", "old.way")];
  await user.page.getByLabel(/^Waypoints/).uncheck();
  await user.click([x, y, z + 6]);
  assert.match(await user.card(), /^Number \d+\s+old\.way/);
});

test("the start, the goal and what is assumed are listed", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS);
  desk.put("m.vmf", desk.text("m.vmf").replace(/gate(.)Open/, "talk$1Start"));
  desk.place({ classname: "logic_choreographed_scene", targetname: "talk", OnCompletion: "gate,Open,,0,-1" });
  const user = await desk.view();
  await user.see("#ends", "Start: ");
  await user.see("#ends", "Goal: ");
  await user.see("#assumptions", "`talk` plays out");
});

test("a name that looks like markup stays text", async (t) => {
  const [name, desk] = ["</script><img src=x onerror=alert(1)>", new Desk(t).build(TWO_ROOMS)];
  desk.put("m.vmf", desk.text("m.vmf").replaceAll("opener", name));
  const user = await desk.view();
  await user.goTo(name);
  assert.ok((await user.card()).startsWith(name));
  await user.page.locator("#solution button").click();
  await user.press("Next");
  await user.see("#replay-words", "onerror");
  await user.press("Diagram");
  await user.see("#diagram", name);
  assert.equal(await user.page.locator("img").count(), 0);
  assert.ok(!desk.text("m.html").includes("onerror"));
});

test("the box finds what plans and audits name, and offers a name's other meanings", async (t) => {
  const weapons =
    'weapons = [{ class = "weapon_physcannon", room = "near" }, { class = "weapon_crossbow", room = "far" }]';
  const desk = new Desk(t).build(`${TWO_ROOMS}${weapons}`.replaceAll("opener", "far"));
  desk.place({ classname: "info_target", targetname: "Marker", origin: [0, 0, 0] });
  const level = desk.level();
  level.waypoints[3].position[2] += 90;
  desk.put("old.level.json", JSON.stringify({ ...level, fingerprint: undefined }));
  desk.run("pack-export", "old.level.json", "--to", "botrix", "-o", "old.way");
  const user = await desk.view("m.vmf", "--graph", "old.way");
  const finds = async (name, card) => {
    await user.goTo(name);
    assert.match(await user.card(), card, name);
  };
  await finds("area-far", /^Area far/);
  await finds("door0", /^gate/);
  await finds("button0", /^far\s+func_button/);
  await finds("marker", /^Marker\s+info_target/);
  await finds("weapon_crossbow", /weapon_crossbow/);
  const lying = level.waypoints.flatMap(({ tags }) => tags.filter(({ kind }) => kind === "weapon"));
  for (const [index, weapon] of lying.entries()) await finds(`weapon${index}`, new RegExp(weapon.class));
  await finds("far", /^far\s+func_button/);
  await user.press("area far");
  assert.match(await user.card(), /^Area far/);

  await user.page
    .locator("#findings button", { hasText: /waypoint \d+/ })
    .first()
    .click();
  const [name, number] = (await user.card()).match(/waypoint (\d+)/);
  await user.press(`number ${number}`);
  assert.match(await user.card(), new RegExp(`^Number ${number}\\s+old.way`));
  for (const text of [name, number]) await finds(text, new RegExp(`^Number ${number}\\s+old.way`));
  await user.press(`waypoint ${number} of the level`);
  assert.match(await user.card(), new RegExp(`^Waypoint ${number}\\b`));
});

test("the command on a card with no route runs as it is", async (t) => {
  const desk = new Desk(t).build(TWO_ROOMS.replace('"opener", room = "near"', '"opener", room = "far"'));
  const [level, map] = [desk.level(), "Bob's $map.vmf"];
  desk.put(map, desk.text("m.vmf"));
  const user = await desk.view(map, "--game", "hl2");
  await user.press("Route");
  await user.click(tagged(level, "spawn").position);
  await user.click(tagged(level, "goal").position);
  const line = await user.page.locator("#card code").last().innerText();
  assert.match(line, / --game hl2 /);
  const { status, stdout } = desk.paste(line);
  assert.equal(status, 1);
  assert.match(stdout, /gate/);
});

test("each setpos is a place where a player has room to stand", async (t) => {
  const desk = new Desk(t);
  const map = inRepository("fixtures/courtyard.bsp");
  const [level, user] = [desk.level(map), await desk.view(map)];
  const clears = ([x, y, z], [low, high]) =>
    [x + 16 < low[0], x - 16 > high[0], y + 16 < low[1], y - 16 > high[1], z + 72 < low[2], z > high[2]].includes(true);

  await user.goTo("shutter");
  const [door] = level.doors;
  const [x, y, z, , yaw] = await user.setpos();
  assert.ok(clears([x, y, z], door.bounds) && z === 1 && apart([x, y, 54], door.position) < 48, `${[x, y, z]}`);
  const bearing = (Math.atan2(door.position[1] - y, door.position[0] - x) * 180) / Math.PI;
  assert.ok(Math.abs(yaw - bearing) < 1, "it faces the door");

  // The vent is 40 high, and goes through a wall from 384 to 512.
  const wall = [
    [384, 0, 0],
    [512, 400, 160],
  ];
  const inVent = level.waypoints.findIndex(({ position }) => position[2] < 9 && !clears(position, wall));
  await user.goTo(inVent);
  assert.ok(clears(await user.setpos(), wall));

  // The south side of the tower.
  await user.click([1780, 1152, 60]);
  assert.match(await user.card(), /^World brush/);
  const [, north, height] = await user.setpos();
  assert.ok(north < 1152 - 16 && north > 1100 && height === 1);
});
