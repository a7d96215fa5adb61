// The page that `level-view --edit` serves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Desk, tagged, TWO_ROOMS } from "./support.js";

async function opened(t) {
  const desk = new Desk(t).build(TWO_ROOMS);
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

test("an area is renamed on its card", async (t) => {
  const { desk, user } = await opened(t);
  await user.goTo("near");
  await user.page.getByLabel("Area name").fill("porch");
  await user.press("Rename");
  await user.see("#notice", "area-near is now area-porch");
  assert.ok(desk.level().areas.some(({ name }) => name === "area-porch"));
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
