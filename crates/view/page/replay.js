// A plan at any moment. Time is counted in steps, so 2.5 is the middle of the third.

import { atStart } from "#page/bodies";
import { colourOf, Drawing } from "#page/drawing";
import { cuboid } from "#page/scene";
import { add, clamp, distance, mix, UP } from "#page/vector";
import { count } from "#page/words";

/** @import { Situation } from "#page/bodies" */
/** @import { Playback } from "#page/replay-bar" */
/** @import { ReplayStep, Level, Replay, Vector } from "#page/types" */
/** @typedef {Situation & { players: Vector[], mover: number, trail: Vector[] }} Moment */

const PLAYER_COLOURS = ["#5cffb1", "#ff8ad8", "#ffe14d", "#7cb8ff", "#ff9a5c", "#c9a0ff"];
/** The share of a step that is spent on the way. What it changes is seen in the rest. */
const WALKING = 0.75;
/** In map units for each second. That is about twice a player's. */
const SPEED = 640;

/** @type {(player: number) => string} */
const colourOfPlayer = (player) => PLAYER_COLOURS[player % PLAYER_COLOURS.length];

/** @type {(trail: Vector[], step: ReplayStep) => number[]} */
const lengthsOf = (trail, { links }) =>
  links.map(({ to, kind }, index) => (kind === "teleport" ? 1 : distance(trail[index], to)));

/** @type {(step: ReplayStep) => number} */
function secondsFor({ links }) {
  const length = links.reduce((sum, { to }, index) => sum + distance(links[index - 1]?.to ?? to, to), 0);
  return clamp(length / SPEED / WALKING, 1, 6);
}

/** @type {(moment: Moment, step: ReplayStep, share: number) => void} */
function walk(moment, step, share) {
  moment.mover = step.player;
  moment.trail = [moment.players[step.player], ...step.links.map((link) => link.to)];
  const lengths = lengthsOf(moment.trail, step);
  let left = share >= 1 ? Infinity : share * lengths.reduce((sum, length) => sum + length, 0);
  for (const [index, link] of step.links.entries()) {
    if (left <= 0) return;
    for (const [device, state] of link.states) moment.states[device] = state;
    moment.players[step.player] = mix(moment.trail[index], link.to, Math.min(left / lengths[index], 1));
    left -= lengths[index];
  }
}

/** @type {(level: Level, replay: Replay, time: number) => Moment} */
export function momentAt(level, { starts, steps }, time) {
  /** @type {Moment} */
  const moment = { ...atStart(level), players: [...starts], mover: steps[0]?.player ?? 0, trail: [] };
  /** @type {(number | null)[]} */
  const loads = starts.map(() => null);
  for (const [index, step] of steps.slice(0, Math.ceil(time)).entries()) {
    const share = (time - index) / WALKING;
    walk(moment, step, share);
    if (share < 1) break;
    for (const [device, state] of step.states) moment.states[device] = state;
    const dropped = loads[step.player];
    if (dropped !== null) moment.boxes.set(dropped, moment.players[step.player]);
    if (step.puts) moment.boxes.set(...step.puts);
    loads[step.player] = step.carries;
  }
  loads.forEach((load, player) => {
    if (load !== null) moment.boxes.set(load, add(moment.players[player], UP, level.player.standing_height + 4));
  });
  return moment;
}

/** @type {(level: Level, replay: Replay, moment: Moment) => Drawing} */
function drawPlayers({ player: size }, { players: names }, { players, mover, trail }) {
  const drawing = new Drawing({ showsThrough: true });
  players.forEach((feet, player) => {
    const [half, colour] = [size.width / 2, colourOfPlayer(player)];
    drawing.fill(cuboid(add(feet, [-half, -half, 0]), add(feet, [half, half, size.standing_height])), colourOf(colour));
    drawing.dots.push({ at: feet, colour: colourOf(colour), radius: 10, shape: "ring" });
    drawing.captions.push({
      at: add(feet, UP, size.standing_height),
      text: names[player],
      colour,
      isVital: true,
    });
  });
  drawing.trace(trail, { colour: colourOf(colourOfPlayer(mover)), width: 3.5, hasArrow: true });
  return drawing;
}

/** @type {(level: Level, replay: Replay) => Playback} */
export function playbackOfPlan(level, replay) {
  const { players, steps, chat = [] } = replay;
  return {
    length: steps.length,
    chat: chat.map(({ after, player, text }) => ({
      after,
      text,
      name: players[player],
      colour: colourOfPlayer(player),
    })),
    secondsOf: (step) => secondsFor(steps[step]),
    at(time) {
      const [moment, step] = [momentAt(level, replay, time), Math.ceil(time)];
      return {
        situation: moment,
        drawing: drawPlayers(level, replay, moment),
        focus: moment.players[moment.mover],
        words:
          step > 0
            ? `${step} of ${steps.length}: ${steps[step - 1].text}`
            : `At the start; ${count(steps.length, "step")}`,
        colour: step > 0 ? colourOfPlayer(moment.mover) : "",
      };
    },
  };
}
