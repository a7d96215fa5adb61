// Where the page begins.

import { App } from "#page/app";
import { part } from "#page/dom";
import { unpack } from "#page/scene";

try {
  new App(await unpack(part("scene").textContent));
} catch (error) {
  Object.assign(part("problem"), { hidden: false, textContent: `The level cannot be shown. ${error}` });
  throw error;
}
