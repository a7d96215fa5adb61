// The box that goes to a name, a number or a position.

import { button, find, make, part } from "#page/dom";
import { meaningsIn } from "#page/names";
import { announce } from "#page/notices";

/** @import { App } from "#page/app" */
/** @import { Meaning } from "#page/names" */
/** @import { Vector } from "#page/types" */

/** Up to so many meanings of one name get a button each. */
const MOST_BUTTONS = 6;

/** @type {(text: string) => Vector | undefined} */
function positionIn(text) {
  const words = text.split(";")[0].split(/[\s,[\]]+/);
  const numbers = words.filter((word) => word && !word.startsWith("setpos")).map(Number);
  const isPosition = numbers.length === 3 && numbers.every((it) => Math.abs(it) < 1e5);
  return isPosition ? /** @type {Vector} */ (numbers) : undefined;
}

/** @type {(app: App, name: string, meanings: Meaning[], chosen: number) => void} */
function visit(app, name, meanings, chosen) {
  app.visit(meanings[chosen].subject);
  if (meanings.length === 1) return announce("");
  /** @type {(text: string, index: number) => HTMLElement} */
  const choice = (text, index) => button(text, () => visit(app, name, meanings, index));
  const others =
    meanings.length > MOST_BUTTONS
      ? [choice("The next one", (chosen + 1) % meanings.length)]
      : meanings.flatMap(({ text }, index) => (index === chosen ? [] : choice(text, index)));
  announce(`“${name}”, ${chosen + 1} of ${meanings.length}: ${meanings[chosen].text}`, "plain", others);
}

/** @type {(app: App) => void} */
export function offerSearch(app) {
  const [box, meanings] = [find("search", HTMLInputElement), meaningsIn(app.scene)];
  const suggestions = [...meanings.keys()].filter((name) => !/^\d+$|^(area|number|waypoint) | #\d+$/.test(name));
  part("names").replaceChildren(...suggestions.sort().map((value) => make("option", { value })));
  part("search-form").onsubmit = (event) => {
    event.preventDefault();
    const name = box.value.trim();
    const key = name.toLowerCase();
    // Where a plan has several regions in one area, it numbers them.
    const found = meanings.get(key) ?? meanings.get(key.replace(/^(area-.+)-\d+$/, "$1"));
    const position = positionIn(key);
    if (!found && !position) return announce(`No waypoint, area or entity is called “${name}”.`, "fault");
    box.blur();
    if (found) return visit(app, name, found, 0);
    if (position) app.goTo(position);
    announce("");
  };
}
