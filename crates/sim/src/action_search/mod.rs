//! A search over a player's inputs, for what the prover's plain steering cannot do: air strafing, curved run-ups and
//! slides along ramps.
//!
//! A node is a player in motion, and an edge holds one of the [`actions`] for a fixed time. If nothing is found, that
//! time is shortened and the search begins again, which is iterative refinement. An action ends early at a ledge and on
//! landing, so take-offs are timed to the tick even while the steps are coarse.

mod actions;
mod input;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use actions::Actions;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
pub use input::{Input, InputRun, MoveKey};
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_physics::{Player, WaterLevel, World};

use crate::ground_probe::GroundProbe;
use crate::spot::Spot;

/// For each round, how long an action is held, in seconds, and the size of the cells in which states count as one.
const ROUNDS: [(f32, f32); 4] = [(0.3, 32.0), (0.18, 24.0), (0.1, 16.0), (0.06, 10.0)];
/// Games limit chains of hops in ways that are not modelled, so a player stays on the ground this long between two.
const SECONDS_BETWEEN_HOPS: f32 = 0.25;
const LONGEST_RUN_SECONDS: f32 = 15.0;
/// How far behind a ledge a run-up begins, at most.
const RUN_UP: f32 = 160.0;

pub struct ActionSearch<'a> {
    pub world: &'a World,
    /// Where the search is drawn to.
    pub target: Vec3,
    /// Whether a player who rests with the feet here has arrived.
    pub is_goal: &'a dyn Fn(Vec3) -> bool,
    /// Whether the feet may be here on the way.
    pub is_allowed: &'a dyn Fn(Vec3) -> bool,
    pub may_sprint: bool,
    /// How many ticks may be simulated in all.
    pub max_ticks: u64,
}

struct Node {
    player: Player,
    /// The node before, and the input that led here.
    parent: Option<(usize, Input)>,
    seconds: f32,
    /// When the player may next jump.
    rested_at: f32,
    is_at_ledge: bool,
}

/// The open nodes. Two queues take turns: one is greedy, and one prefers places that few nodes have been in.
#[derive(Default)]
struct Frontier {
    nodes: Vec<Node>,
    queues: [BinaryHeap<Reverse<(u32, u32, usize)>>; 2],
    is_closed: Vec<bool>,
    seen: FxHashSet<(IVec3, IVec3, [bool; 2])>,
    visits: FxHashMap<IVec3, u32>,
}

impl Frontier {
    fn add(&mut self, node: Node, estimate: f32, cell_size: f32) {
        let Player { position, velocity, on_ground, .. } = node.player;
        // A little more speed decides a jump, and hardly matters elsewhere.
        let speed_step = cell_size * if on_ground && !node.is_at_ledge { 4.0 } else { 1.5 };
        let (cell, speed) =
            ((position / cell_size).round().as_ivec3(), (velocity / speed_step).round().as_ivec3());
        if !self.seen.insert((cell, speed, [on_ground, node.is_at_ledge])) {
            return;
        }
        let visits = self.visits.entry((position / (2.0 * cell_size)).round().as_ivec3()).or_default();
        *visits += 1;
        self.queues[0].push(Reverse((0, estimate as u32, self.nodes.len())));
        self.queues[1].push(Reverse((*visits, estimate as u32, self.nodes.len())));
        self.nodes.push(node);
        self.is_closed.push(false);
    }

    fn next(&mut self, turn: usize) -> Option<usize> {
        loop {
            let Reverse((_, _, index)) = self.queues[turn % 2].pop()?;
            if !std::mem::replace(&mut self.is_closed[index], true) {
                return Some(index);
            }
        }
    }

    fn run_to(&self, mut index: usize) -> InputRun {
        let mut inputs = Vec::new();
        while let Some((parent, input)) = self.nodes[index].parent {
            inputs.push(input);
            index = parent;
        }
        inputs.reverse();
        let first = &self.nodes[index].player;
        InputRun { start: first.position, modifiers: first.modifiers, inputs }
    }
}

fn is_supported(player: &Player) -> bool {
    player.on_ground || player.water >= WaterLevel::Waist
}

impl ActionSearch<'_> {
    /// Inputs that take a player from rest at one of the `starts` to rest at the goal.
    pub fn run(&self, starts: &[Vec3]) -> Option<InputRun> {
        let mut ticks_left = self.max_ticks;
        for (round, (seconds, cell_size)) in ROUNDS.into_iter().enumerate() {
            let ticks = (seconds / self.world.profile.server.tick_seconds).round().max(1.0) as u32;
            let actions =
                Actions { world: self.world, target: self.target, ticks, may_sprint: self.may_sprint };
            let mut share = ticks_left / (ROUNDS.len() - round) as u64;
            ticks_left -= share;
            if let Some(run) = self.round(starts, &actions, cell_size, &mut share) {
                return Some(run);
            }
            ticks_left += share;
        }
        None
    }

    fn round(
        &self,
        starts: &[Vec3],
        actions: &Actions,
        cell_size: f32,
        ticks_left: &mut u64,
    ) -> Option<InputRun> {
        let mut frontier = Frontier::default();
        for start in starts.iter().filter(|start| (self.is_allowed)(**start)) {
            let player = self.world.player_at(*start, false);
            let node = Node { player, parent: None, seconds: 0.0, rested_at: 0.0, is_at_ledge: false };
            frontier.add(node, self.estimate(&player), cell_size);
        }
        for turn in 0.. {
            let index = frontier.next(turn).filter(|_| *ticks_left > 0)?;
            let Node { player, seconds, rested_at, .. } = frontier.nodes[index];
            let inputs = if is_supported(&player) {
                actions.on_ground(&player, seconds >= rested_at)
            } else {
                actions.in_air(&player)
            };
            for input in inputs {
                *ticks_left = ticks_left.saturating_sub(input.ticks.into());
                let Some(node) = self.play(index, &frontier.nodes[index], input) else { continue };
                if let Some(stop) = self.stop_at_goal(&node.player, actions) {
                    let mut run = frontier.run_to(index);
                    run.inputs.extend(node.parent.map(|(_, input)| input).into_iter().chain(stop));
                    return Some(run);
                }
                let estimate = self.estimate(&node.player);
                frontier.add(node, estimate, cell_size);
            }
        }
        None
    }

    fn has_failed(&self, player: &Player) -> bool {
        let is_stuck = player.teleports > 0
            && !self.world.fits(self.world.profile.body.hull(player.crouched), player.position);
        is_stuck
            || player.touched_hazard
            || player.damage >= self.world.profile.body.health
            || !(self.is_allowed)(player.position)
    }

    fn play(&self, index: usize, from: &Node, mut input: Input) -> Option<Node> {
        let (mut player, mut is_at_ledge) = (from.player, false);
        for tick in 0..input.ticks {
            let before = player;
            self.world.tick(&mut player, input.command(tick));
            if before.on_ground && !player.on_ground && tick > 0 && !from.is_at_ledge {
                (player, input.ticks, is_at_ledge) = (before, tick, true);
                break;
            }
            if self.has_failed(&player) {
                return None;
            }
            if player.on_ground && !before.on_ground {
                input.ticks = tick + 1;
                break;
            }
        }
        let seconds = from.seconds + input.ticks as f32 * self.world.profile.server.tick_seconds;
        let rested_at = if from.player.on_ground { from.rested_at } else { seconds + SECONDS_BETWEEN_HOPS };
        (seconds <= LONGEST_RUN_SECONDS).then_some(Node {
            player,
            parent: Some((index, input)),
            seconds,
            rested_at,
            is_at_ledge,
        })
    }

    /// A landing counts only if the player can stay there.
    fn stop_at_goal(&self, player: &Player, actions: &Actions) -> Option<Vec<Input>> {
        let has_arrived = |player: &Player| {
            is_supported(player) && !self.has_failed(player) && (self.is_goal)(player.position)
        };
        if !has_arrived(player) {
            return None;
        }
        actions.stops(player).into_iter().find(|inputs| {
            let mut player = *player;
            for command in inputs.iter().flat_map(|input| (0..input.ticks).map(|tick| input.command(tick))) {
                self.world.tick(&mut player, command);
            }
            has_arrived(&player)
        })
    }

    /// How far from the target the player will be on coming down to its height. Lacking height counts threefold.
    fn estimate(&self, player: &Player) -> f32 {
        let gravity = (self.world.profile.server.gravity * player.modifiers.gravity).max(1.0);
        let (offset, rising) = (self.target - player.position, player.velocity.z);
        let spare_height = rising.max(0.0).powi(2) / (2.0 * gravity) - offset.z;
        let flight = if player.on_ground {
            0.2
        } else {
            (rising + (rising * rising - 2.0 * gravity * offset.z).max(0.0).sqrt()) / gravity
        };
        let on_course =
            offset.xy().dot(player.velocity.xy()) / player.velocity.xy().length_squared().max(1.0);
        let left = offset.xy() - player.velocity.xy() * on_course.clamp(0.0, flight.max(0.0));
        left.length() + 3.0 * (-spare_height).max(0.0)
    }
}

impl GroundProbe<'_> {
    /// A spot, and those around it from which a run-up to it may begin.
    pub fn run_up_starts(&self, ledge: &Spot) -> Vec<Vec3> {
        let directions = (0..8).map(|eighth| Vec2::from_angle(eighth as f32 * std::f32::consts::FRAC_PI_4));
        let ends = directions
            .filter_map(|direction| self.strides(*ledge, ledge.position.xy() + direction * RUN_UP).last());
        ends.chain([*ledge]).map(|spot| spot.position).collect()
    }
}
