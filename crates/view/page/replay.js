// A plan at any moment. Time is counted in steps, so 2.5 is the middle of the third.

import { atStart } from "#page/bodies";
import { colourOf, Drawing } from "#page/drawing";
import { cuboid } from "#page/scene";
import { add, clamp, distance, mix, UP } from "#page/vector";

/** @import { Situation } from "#page/bodies" */
/** @import { Beat, Level, Replay, Vector } from "#page/types" */
/** @typedef {Situation & { players: Vector[], mover: number, trail: Vector[] }} Moment */

const PLAYER_COLOURS = ["#5cffb1", "#ff8ad8", "#ffe14d", "#7cb8ff", "#ff9a5c", "#c9a0ff"];
/** The share of a step that is spent on the way. What it changes is seen in the rest. */
const WALKING = 0.75;
/** In map units for each second. That is about twice a player's. */
const SPEED = 640;

/** @type {(player: number) => string} */
export const colourOfPlayer = (player) => PLAYER_COLOURS[player % PLAYER_COLOURS.length];

/** @type {(trail: Vector[], beat: Beat) => number[]} */
const lengthsOf = (trail, { legs }) =>
  legs.map(({ to, kind }, index) => (kind === "teleport" ? 1 : distance(trail[index], to)));

/** @type {(beat: Beat) => number} */
export function secondsFor({ legs }) {
  const length = legs.reduce((sum, { to }, index) => sum + distance(legs[index - 1]?.to ?? to, to), 0);
  return clamp(length / SPEED / WALKING, 1, 6);
}

/** @type {(moment: Moment, beat: Beat, share: number) => void} */
function walk(moment, beat, share) {
  moment.mover = beat.player;
  moment.trail = [moment.players[beat.player], ...beat.legs.map((leg) => leg.to)];
  const lengths = lengthsOf(moment.trail, beat);
  let left = share >= 1 ? Infinity : share * lengths.reduce((sum, length) => sum + length, 0);
  for (const [index, leg] of beat.legs.entries()) {
    if (left <= 0) return;
    for (const [device, state] of leg.states) moment.states[device] = state;
    moment.players[beat.player] = mix(moment.trail[index], leg.to, Math.min(left / lengths[index], 1));
    left -= lengths[index];
  }
}

/** @type {(level: Level, replay: Replay, time: number) => Moment} */
export function momentAt(level, { starts, beats }, time) {
  /** @type {Moment} */
  const moment = { ...atStart(level), players: [...starts], mover: beats[0]?.player ?? 0, trail: [] };
  /** @type {(number | null)[]} */
  const loads = starts.map(() => null);
  for (const [index, beat] of beats.slice(0, Math.ceil(time)).entries()) {
    const share = (time - index) / WALKING;
    walk(moment, beat, share);
    if (share < 1) break;
    for (const [device, state] of beat.states) moment.states[device] = state;
    const dropped = loads[beat.player];
    if (dropped !== null) moment.boxes.set(dropped, moment.players[beat.player]);
    if (beat.puts) moment.boxes.set(...beat.puts);
    loads[beat.player] = beat.carries;
  }
  loads.forEach((load, player) => {
    if (load !== null) moment.boxes.set(load, add(moment.players[player], UP, level.player.standing_height + 4));
  });
  return moment;
}

/** @type {(level: Level, replay: Replay, moment: Moment) => Drawing} */
export function drawPlayers({ player: size }, { players: names }, { players, mover, trail }) {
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
