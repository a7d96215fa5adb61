//! Buttons and wheels, and the movers that follow a wheel.

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity, Placement};

use super::doors::{slide, travel_seconds, turn};
use super::graph::IoGraph;
use super::node::{IoNode, MoverPose, PlayerInputs};
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism, Wire};
use crate::limit::IoLimitExceeded;
use crate::motion::{UNWINDING_STEPS, Wheel};

/// The notches of a wheel whose part-way positions may be of use.
const NOTCHES: u8 = 4;
/// A mover that is no thicker is a gate, and nothing to stand on.
const THICKEST_GATE: f32 = 32.0;
/// A button that is shorter stands in nobody's way.
const SMALLEST_GATE: f32 = 65.0;
/// How long a player takes to see that a gate is up, and to let go.
const RELEASE_SECONDS: f32 = 0.35;

/// `distance` is in units or degrees.
pub fn button(entity: &Entity, distance: f32) -> IoNode {
    let toggles = Spawnflag::Toggle.is_set(entity);
    let wait = entity.number_or("wait", 1.0);
    let stays_in = wait == -1.0;
    let is_lever = EntityRole::of(entity) == EntityRole::RotatingButton;
    let takes_damage = !is_lever || entity.number("health") > 0.0;
    let shot_presses =
        takes_damage && (Spawnflag::DamageActivates.is_set(entity) || entity.number("health") != 0.0);
    let distance = if distance.abs() < 1.0 { 0.0 } else { distance };
    let mechanism = Mechanism::Button {
        seconds: travel_seconds(distance, entity.number_or("speed", 40.0)),
        returns_after: (!stays_in && !toggles).then_some(wait.max(0.0)),
        toggles,
        shot_presses,
        only_use_releases: toggles && stays_in,
        wheel: None,
    };
    let mut node = IoNode::new(mechanism, DeviceState::Off);
    node.loaded.locked = Spawnflag::StartsLocked.is_set(entity);
    node.player_inputs =
        PlayerInputs::of_flags(entity, shot_presses || (takes_damage && entity.get("ondamaged").is_some()));
    node
}

/// Whether a button is large enough to be a gate or a floor. Smaller ones collide where the map has them.
fn is_large(model: Bounds) -> bool {
    let sides_of = |length: f32| model.size().cmpge(Vec3::splat(length)).bitmask().count_ones();
    sides_of(SMALLEST_GATE) >= 1 && sides_of(THICKEST_GATE) >= 2
}

fn poses(off: Placement, on: Placement) -> Vec<MoverPose> {
    vec![MoverPose::at_rest(DeviceState::Off, off), MoverPose::at_rest(DeviceState::On, on)]
}

pub fn sliding(entity: &Entity, model: Bounds) -> IoNode {
    let (out, offset) = (entity.placement(), slide(entity, model, entity.number_or("lip", 4.0)));
    let mut node = button(entity, offset.length());
    if is_large(model) && offset.length() >= THICKEST_GATE {
        node.poses = poses(out, Placement { origin: out.origin + offset, ..out });
    }
    node
}

/// Adds the two ends of its turn to a lever or a wheel.
pub fn turning(mut node: IoNode, entity: &Entity, model: Bounds) -> IoNode {
    if is_large(model) && model.centre().length() >= SMALLEST_GATE / 4.0 {
        let at = |share: f32| {
            let placed = entity.placement();
            Placement { angles: placed.angles + turn(entity) * (share - node.loaded.value), ..placed }
        };
        node.poses = poses(at(0.0), at(1.0));
    }
    node
}

pub fn wheel(entity: &Entity) -> IoNode {
    let (degrees, return_speed) = (entity.number("distance"), entity.number("returnspeed"));
    let unwinds = (return_speed > 0.0).then(|| travel_seconds(degrees, return_speed));
    let returns = unwinds.is_some() && !Spawnflag::Toggle.is_set(entity);
    let mechanism = Mechanism::Button {
        seconds: travel_seconds(degrees, entity.number_or("speed", 100.0)),
        returns_after: returns.then_some(0.0),
        toggles: !returns,
        shot_presses: false,
        only_use_releases: false,
        wheel: Some(Wheel { notches: 1, hold: 0.0, unwinds }),
    };
    let position = Some(entity.number("startposition")).filter(|it| (0.0..=1.0).contains(it)).unwrap_or(0.0);
    // Each use reverses it, the first one too.
    let turns_back = position == 1.0 || (position > 0.0 && entity.number("startdirection") != -1.0);
    let mut node = IoNode::new(mechanism, if turns_back { DeviceState::On } else { DeviceState::Off });
    node.loaded.value = position;
    node.loaded.locked = Spawnflag::StartsLocked.is_set(entity);
    node.player_inputs = PlayerInputs::of_flags(entity, false);
    node
}

/// It behaves as a wheel that is back at its start as soon as it is let go.
pub fn timed(entity: &Entity) -> IoNode {
    let mechanism = Mechanism::Button {
        seconds: entity.number_or("use_time", 5.0).clamp(0.0, 1e6),
        returns_after: Some(0.0),
        toggles: false,
        shot_presses: false,
        only_use_releases: false,
        wheel: Some(Wheel { notches: 1, hold: 0.0, unwinds: Some(0.0) }),
    };
    let mut node = IoNode::new(mechanism, DeviceState::Off);
    node.loaded.locked = Spawnflag::StartsLocked.is_set(entity);
    node.player_inputs = PlayerInputs::of(&[(Activation::Use, true)]);
    node
}

impl IoGraph<'_> {
    pub fn is_wheel(&self, node: usize) -> bool {
        matches!(self.nodes[node].mechanism, Mechanism::Button { wheel: Some(_), .. })
    }

    /// Fits each wheel to the movers that follow its position. Returns the positions that each mover may be sent to.
    pub fn link_wheels(&mut self, models: &[Bounds]) -> Result<BTreeMap<usize, Vec<f32>>, IoLimitExceeded> {
        let mut wires_from = BTreeMap::<usize, Vec<Wire>>::new();
        for wire in
            self.wires.iter().filter(|wire| wire.output == "position" && self.is_wheel(wire.from.index()))
        {
            wires_from.entry(wire.from.index()).or_default().push(wire.clone());
        }
        let mut positions = BTreeMap::<usize, Vec<f32>>::new();
        for (wheel, wires) in wires_from {
            let follows = |wire: &Wire| wire.input == DeviceInput::SetPosition && wire.value.is_none();
            let (followers, mut others): (Vec<Wire>, Vec<Wire>) = wires.into_iter().partition(follows);
            let mut movers = Vec::from_iter(followers.iter().map(|wire| wire.to.index()));
            movers.retain(|mover| matches!(self.nodes[*mover].mechanism, Mechanism::Door { .. }));
            let is_gate = |mover: &usize| models[*mover].size().truncate().min_element() <= THICKEST_GATE;
            let stops_part_way = movers.len() > 1 || !movers.iter().all(is_gate);
            let Some(fitted) = self.fit_wheel(wheel, &movers, stops_part_way) else { continue };
            for mover in &movers {
                let steps = match fitted.unwinds {
                    Some(_) if is_gate(mover) => UNWINDING_STEPS,
                    Some(_) => NOTCHES,
                    None => fitted.notches,
                };
                positions
                    .entry(*mover)
                    .or_default()
                    .extend((1..steps).map(|step| f32::from(step) / f32::from(steps)));
                if let (Some(seconds), Mechanism::Door { slowest, .. }) =
                    (fitted.unwinds, &mut self.nodes[*mover].mechanism)
                {
                    *slowest = Some(slowest.unwrap_or_default().max(seconds));
                }
            }
            // The game reports every position on the way, which counters and compares notice.
            others.retain(|wire| !wire.input.is_idempotent());
            for after in ["onpressed", "position"] {
                self.doubt_wires(&others, after)?;
            }
        }
        Ok(positions)
    }

    /// A wheel and its movers go no faster than the slowest of them.
    fn fit_wheel(&mut self, wheel: usize, movers: &[usize], stops_part_way: bool) -> Option<Wheel> {
        let travel_time = |mover: &usize| self.nodes[*mover].mechanism.seconds_to_leave(DeviceState::Open);
        let slowest = movers.iter().map(travel_time).fold(0.0, f32::max);
        let Mechanism::Button { wheel: Some(wheel), returns_after, .. } = &mut self.nodes[wheel].mechanism
        else {
            return None;
        };
        wheel.unwinds = wheel.unwinds.map(|seconds| seconds.max(slowest));
        if returns_after.is_some() {
            wheel.hold = slowest + RELEASE_SECONDS;
        } else if stops_part_way {
            wheel.notches = NOTCHES;
        }
        Some(*wheel)
    }
}
