// The column at the right: the card of what is selected, and the lists of findings and edits.

import { button, command, make, part, swatch } from "#page/dom";
import { colourOfEdit, colourOfFinding } from "#page/level-layers";
import { outcomeOf, playbackOfMatch } from "#page/match";
import { playbackOfPlan } from "#page/replay";
import { setposFor } from "#page/standing";
import { count } from "#page/words";

/** @import { App } from "#page/app" */
/** @import { Card, Entry } from "#page/cards" */
/** @import { Replay, Subject, Vector } from "#page/types" */

/** @type {(app: App, title: string, replay: Replay) => void} */
const stepThrough = (app, title, replay) => app.replayBar.open(title, playbackOfPlan(app.scene.level, replay));

/** @type {(app: App, card: Card | null, actions?: HTMLElement[]) => void} */
export function showCard(app, card, actions = []) {
  const element = part("card");
  element.hidden = !card;
  if (!card) return element.replaceChildren();
  const { title, lead, rows, replay } = card;
  /** @type {(entry: Entry) => HTMLElement} */
  const item = (entry) =>
    make("dd", {}, typeof entry === "string" ? entry : button(entry.text, () => app.visit(entry.subject), "link"));
  const list = rows.flatMap(([name, entries]) =>
    entries.length > 0 ? [make("dt", {}, name), ...entries.map(item)] : [],
  );
  const play = replay ? [button("Step through it", () => stepThrough(app, title, replay), "primary")] : [];
  element.replaceChildren(
    make("h2", {}, title),
    make("p", {}, lead ?? ""),
    make("dl", {}, ...list),
    ...[setposFor(app.scene, card), card.command].flatMap((line) => (line ? command(line) : [])),
    make("div", { className: "actions" }, ...play, ...actions),
  );
  element.scrollIntoView({ block: "nearest" });
}

/** @type {(app: App) => void} */
export function showLists(app) {
  const { level, verdict, start, goal, assumptions, solution, game, match, findings, edits } = app.scene;
  document.title = `${level.map} · Waysmith`;
  part("map").textContent = level.map;
  part("game").textContent = [level.game, level.class].filter(Boolean).join(", ");
  Object.assign(part("verdict"), { textContent: verdict.replace("-", " "), className: verdict });

  /** @type {(subject: Subject, colour: string, title: string, text: string) => HTMLElement} */
  const item = (subject, colour, title, text) => {
    const element = button("", () => app.visit(subject), "item");
    element.append(swatch(colour), make("b", {}, title), make("span", {}, text));
    return element;
  };
  /** @type {(id: string, title: string, items: HTMLElement[]) => void} */
  const fill = (id, title, items) => {
    part(id).hidden = items.length === 0;
    part(id).replaceChildren(make("h2", {}, title), ...items);
  };
  /** @type {(position: Vector | undefined, text: string) => HTMLElement} */
  const line = (position, text) => make("p", {}, position ? button(text, () => app.goTo(position), "link") : text);
  const ends = Object.entries({ Start: start, Goal: goal });
  fill(
    "ends",
    "Start and goal",
    ends.flatMap(([name, end]) => (end ? [line(end.position, `${name}: ${end.words}`)] : [])),
  );
  const assumed = assumptions.map((it) => line(it.entity?.position, it.message + (it.reason ? ` (${it.reason})` : "")));
  fill("assumptions", "Assumptions", assumed);
  const plan =
    solution &&
    button(
      `Step through ${count(solution.steps.length, "step")}`,
      () => stepThrough(app, "Solution", solution),
      "primary",
    );
  fill("solution", "Solution", plan && solution.steps.length > 0 ? [plan] : []);
  const outcome =
    game && `Seed ${game.seed}: ${game.ending.replaceAll("-", " ")} after ${count(game.steps.length, "step")}.`;
  const watch = game && button("Watch it", () => stepThrough(app, "Game", game), "primary");
  fill("played", "Game of bots", outcome && watch ? [make("p", {}, outcome), watch] : []);
  const replay =
    match && button("Watch it", () => app.replayBar.open("Match", playbackOfMatch(app.scene, match)), "primary");
  fill("match", "Match", match && replay ? [make("p", {}, outcomeOf(match)), replay] : []);
  const ofFindings = findings.map((it, index) => {
    const title = it.code + (it.waived_because === undefined ? "" : ", waived");
    return item({ kind: "finding", index }, colourOfFinding(it), title, it.message);
  });
  fill("findings", "Findings", ofFindings.length > 0 ? ofFindings : [make("p", {}, "The check found nothing.")]);
  const ofEdits = edits.map((it, index) =>
    item({ kind: "edit", index }, colourOfEdit(it), `${index + 1}. ${it.words}`, it.misfit?.fault ?? ""),
  );
  fill("edits", "Edits", ofEdits);
}
