// A match of two teams at any moment. Time is counted in turns.

import { atStart } from "#page/bodies";
import { colourOf, COLOURS, Drawing } from "#page/drawing";
import { colourOfTeam, wordsOf } from "#page/mode-layers";
import { cuboid } from "#page/scene";
import { add, distance, mix, UP } from "#page/vector";

/** @import { Playback } from "#page/replay-bar" */
/** @import { Match, Scene, Vector } from "#page/types" */

/** A player who is further than this from where the last turn ended has not run there. */
const LONGEST_STRIDE = 400;
const NOSE_LENGTH = 64;

/** @type {(scene: Scene, match: Match, time: number) => Drawing} */
function draw(scene, { teams, turns }, time) {
  const [drawing, size] = [new Drawing({ showsThrough: true }), scene.level.player];
  const [turn, next] = [turns[Math.floor(time)], turns[Math.ceil(time)]];
  turn.players.forEach((pose, player) => {
    if (!pose) return;
    const end = next.players[player]?.feet ?? pose.feet;
    const feet = distance(pose.feet, end) > LONGEST_STRIDE ? pose.feet : mix(pose.feet, end, time % 1);
    const [half, colour] = [size.width / 2, colourOfTeam(scene, teams[player])];
    const [height, yaw] = [size.standing_height / (pose.is_crouched ? 2 : 1), (pose.yaw * Math.PI) / 180];
    const head = add(feet, UP, height);
    drawing.fill(cuboid(add(feet, [-half, -half, 0]), add(head, [half, half, 0])), colourOf(colour));
    drawing.trace([head, add(head, [Math.cos(yaw), Math.sin(yaw), 0], NOSE_LENGTH)], {
      colour: colourOf(colour),
      width: 2,
    });
    drawing.dots.push({ at: feet, colour: colourOf(colour), radius: 8, shape: "ring" });
    drawing.captions.push({ at: head, text: String(player), colour, isVital: true });
  });
  for (const { weapon, from, to, hits } of turn.attacks) {
    const colour = colourOf(hits.length > 0 ? COLOURS.warning : COLOURS.note);
    const ends = [from, to].map((feet) => add(feet, UP, size.standing_height * 0.7));
    drawing.trace(ends, { colour, width: hits.length > 0 ? 3 : 1.5, isDashed: weapon === "grenade", hasArrow: true });
  }
  return drawing;
}

/** @type {(match: Match) => string} */
export function outcomeOf({ agents, seed, winner, scores, seconds, forfeit }) {
  const result = winner === null ? "a draw" : `team ${winner} wins`;
  return `${agents.join(" against ")}, seed ${seed}: ${forfeit ?? `${result} after ${seconds} s, ${scores.join(" to ")}`}.`;
}

/** @type {(scene: Scene, match: Match) => Playback} */
export function playbackOfMatch(scene, match) {
  const { teams, turns, turn_seconds: turnSeconds } = match;
  const chat = turns.flatMap(({ attacks }, after) =>
    attacks
      .filter(({ hits }) => hits.length > 0)
      .map(({ player, weapon, hits }) => ({
        after,
        name: `Player ${player}`,
        colour: colourOfTeam(scene, teams[player]),
        text: `hits ${hits.join(" and ")} (${wordsOf(weapon)})`,
      })),
  );
  return {
    length: turns.length - 1,
    chat,
    secondsOf: () => turnSeconds,
    at(time) {
      const [turn, drawing] = [turns[Math.floor(time)], draw(scene, match, time)];
      /** @type {Vector} */
      const focus = drawing.dots[0]?.at ?? scene.level.waypoints[0].position;
      const words = `${(time * turnSeconds).toFixed(1)} s; lives left: ${turn.lives.join(" to ")}`;
      return { situation: atStart(scene.level), drawing, focus, words, colour: "" };
    },
  };
}
