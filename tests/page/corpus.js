// The pages of real maps. They need the corpus: see docs/quality.md.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { Desk, inRepository } from "./support.js";

const corpus = process.env.WAYSMITH_CORPUS ?? inRepository("../shared");

const rows = readFileSync(inRepository("tests/page/corpus-maps.tsv"), "utf8").trim().split(/\r?\n/).slice(1);

for (const [map, graph] of rows.map((row) => row.split("\t"))) {
  test(`${map} is under 3 MB, and under 100 draw calls with everything on`, async (t) => {
    const [desk, file] = [new Desk(t), (path) => resolve(corpus, "maps", path)];
    const user = await desk.view(file(map), ...(graph ? ["--graph", file(graph)] : []));
    const [bytes, usual] = [statSync(desk.path("m.html")).size, await user.drawCalls()];
    for (const box of await user.page.locator("#left").getByRole("checkbox").all()) await box.check();
    const most = await user.drawCalls();
    t.diagnostic(`${bytes} bytes; ${usual} draw calls at first, and ${most} with everything on`);
    assert.ok(bytes < 3e6 && usual < most && most < 100);
  });
}
