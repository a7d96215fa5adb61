//! Keeping the collision in step with the devices.
//!
//! A mover that only slides collides wherever it has got to: it carries or pushes a player, and crushes one who
//! cannot give way. The world has no shapes for one that is part of the way through a turn. That counts as
//! moved at a share of its travel, and its rider is carried along without collision.

use glam::Vec3;
use waysmith_entity_io::IoState;
use waysmith_game::Hull;
use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_map::{Contents, Placement};
use waysmith_physics::{DynamicId, Moment, Player, Sliding, StateSet};

use super::Simulation;
use super::vitals::Harm;
use crate::map_world::MapWorld;
use crate::spot::GROUND_REACH;

/// The share of its swing at which a door lets a player past, counted from closed.
const PASSABLE_SHARE: f32 = 0.6;

/// A device that is a dynamic entity.
pub(super) struct Mover {
    pub dynamic: DynamicId,
    pub device: DeviceId,
    /// The damage to a player in each tick for which they block it.
    crush_damage: f32,
}

impl Mover {
    pub fn all(map_world: &MapWorld) -> Vec<Self> {
        let mover = |(device, own): (DeviceId, &waysmith_level::Device)| {
            let entity = map_world.entity(&own.label);
            let crush_damage = entity.number("dmg").max(entity.number("blockdamage"));
            Some(Self { dynamic: map_world.dynamic_of(device)?, device, crush_damage })
        };
        (0..).map(DeviceId).zip(&map_world.entity_io().devices).filter_map(mover).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct MoverState {
    /// The state of its device that it has caught up with.
    settled_in: Option<DeviceState>,
    /// The state whose shape it has.
    shape: StateSet,
    /// Where that shape stands, and where the mover has got to. `None` if it only comes and goes.
    travel: Option<Travel>,
    is_moving: bool,
}

#[derive(Clone, Copy)]
struct Travel {
    shape_at: Placement,
    now_at: Placement,
    /// In units or degrees a second. A mover that was held up goes on at that speed.
    speed: f32,
}

impl Travel {
    fn at_rest(placement: Placement) -> Self {
        Self { shape_at: placement, now_at: placement, speed: 0.0 }
    }

    fn offset(&self) -> Vec3 {
        self.now_at.origin - self.shape_at.origin
    }

    fn has_turned(&self) -> bool {
        self.now_at.angles != self.shape_at.angles
    }
}

/// In units, or in degrees for a turn on the spot.
fn distance(from: &Placement, to: &Placement) -> f32 {
    from.origin.distance(to.origin).max(from.angles.distance(to.angles))
}

fn pose(map_world: &MapWorld, device: DeviceId, state: DeviceState) -> Option<Placement> {
    let poses = &map_world.entity_io().facts[device.index()].poses;
    poses.iter().find(|pose| pose.state == state).map(|pose| pose.placement)
}

impl MoverState {
    /// `shape` is that of its state in `io`, which a slow door may still be on its way to.
    pub fn at_start(map_world: &MapWorld, mover: &Mover, shape: StateSet, io: &IoState) -> Self {
        let (state, device) = (io.state(mover.device), &map_world.entity_io().devices[mover.device.index()]);
        let travel = pose(map_world, mover.device, state).map(Travel::at_rest);
        if let Mechanism::Door { seconds, .. } = device.mechanism
            && let Some((_, seconds_left)) = io.destination(mover.device)
            && let Some((from, Travel { now_at: to, .. })) =
                pose(map_world, mover.device, device.loaded.state).zip(travel)
            && let Some((_, shape)) = map_world.dynamic_states(mover.device, &[device.loaded.state])
        {
            let done = (1.0 - seconds_left / seconds).clamp(0.0, 1.0);
            let now_at = Placement {
                origin: from.origin.lerp(to.origin, done),
                angles: from.angles.lerp(to.angles, done),
                ..from
            };
            return Self {
                settled_in: None,
                shape,
                travel: Some(Travel { now_at, ..Travel::at_rest(from) }),
                is_moving: true,
            };
        }
        Self { settled_in: Some(state), shape, travel, is_moving: false }
    }

    pub fn is_moving(&self) -> bool {
        self.is_moving
    }

    fn sliding(&self, dynamic: DynamicId) -> Option<Sliding> {
        let travel = self.travel.filter(|travel| travel.offset() != Vec3::ZERO && !travel.has_turned())?;
        Some(Sliding { dynamic, states: self.shape, offset: travel.offset() })
    }

    /// The state in which the world has its solids in their usual place, or none.
    fn collision(&self) -> StateSet {
        if self.travel.is_some_and(|travel| travel.offset() != Vec3::ZERO) { 0 } else { self.shape }
    }
}

impl Simulation<'_> {
    /// Whether a device is in one of `states`, and its collision has followed.
    pub fn has_arrived(&self, device: DeviceId, states: &[DeviceState]) -> bool {
        match self.mover_of(device).zip(self.setup.map_world.dynamic_states(device, states)) {
            Some((mover, (_, wanted))) => mover.collision() & wanted != 0,
            None => self.state(device).is_none_or(|state| states.contains(&state)),
        }
    }

    pub fn is_moving(&self, device: DeviceId) -> bool {
        self.mover_of(device).is_some_and(MoverState::is_moving)
    }

    /// How far a mover is from where one of its states has it. `None` if it has turned too.
    pub(super) fn shift_from(&self, device: DeviceId, state: DeviceState) -> Option<Vec3> {
        let (now, then) = (self.mover_of(device)?.travel?.now_at, pose(self.setup.map_world, device, state)?);
        (now.angles == then.angles).then_some(now.origin - then.origin)
    }

    fn mover_of(&self, device: DeviceId) -> Option<&MoverState> {
        self.movers.get(self.setup.movers.binary_search_by_key(&device, |mover| mover.device).ok()?)
    }

    /// Whether a mover is carrying the active player.
    pub fn is_riding(&self) -> bool {
        self.carrier.is_some()
    }

    /// Whether the player rides a mover that has turned, and so has no floor to walk on.
    pub(super) fn is_held_by_mover(&self) -> bool {
        self.carrier.and_then(|index| self.movers[index].travel).is_some_and(|travel| travel.has_turned())
    }

    pub(super) fn update_movers(&mut self, player: &mut Player) {
        let held_by =
            self.carrier.take().filter(|index| self.movers[*index].travel.is_some_and(|it| it.has_turned()));
        let mut has_changed = false;
        let known = self.restless_movers.take().filter(|_| held_by.is_none());
        let mut restless = known.unwrap_or_else(|| (0..self.movers.len()).collect());
        restless.retain(|&index| {
            has_changed |= self.update_mover(index, player, held_by == Some(index));
            self.movers[index].is_moving || self.movers[index].settled_in.is_none()
        });
        self.restless_movers = Some(restless);
        if has_changed {
            self.rebuild_world();
        }
    }

    pub(super) fn rebuild_world(&mut self) {
        if self.io.is_none() {
            self.world = self.start_world.clone();
        } else {
            let mut moment = Moment { states: self.start_world.all_states(), sliding: Vec::new() };
            for (mover, state) in self.setup.movers.iter().zip(&self.movers) {
                moment.states[usize::from(mover.dynamic)] = state.collision();
                moment.sliding.extend(state.sliding(mover.dynamic));
            }
            self.world = self.start_world.at(moment);
        }
        if let Some(bounds) = self.climbed_box {
            self.world = self.world.with_box(bounds);
        }
    }

    /// Returns whether its collision has changed.
    fn update_mover(&mut self, index: usize, player: &mut Player, holds_player: bool) -> bool {
        let (map_world, device) = (self.setup.map_world, self.setup.movers[index].device);
        let Some(io) = &self.io else { return false };
        let destination = io.destination(device);
        let (state, seconds_left) = destination.unwrap_or((io.state(device), 0.0));
        let before = self.movers[index];
        if destination.is_none() && before.settled_in == Some(state) && !holds_player {
            self.movers[index].is_moving = false;
            return false;
        }
        let shape = map_world.dynamic_states(device, &[state]).map_or(0, |(_, states)| states);
        let goal = pose(map_world, device, state);
        let mut next = MoverState { settled_in: None, is_moving: true, ..before };
        let mut has_arrived = true;
        if let Some((travel, goal)) = next.travel.as_mut().zip(goal) {
            self.advance(travel, &goal, destination.map(|_| seconds_left));
            has_arrived = travel.now_at == goal;
            if shape != 0 && has_swung_past(travel, &goal, state) {
                next.shape = shape;
            }
        }
        if has_arrived {
            next.settled_in = Some(state);
            next.is_moving = destination.is_some();
            // A place that a train only passes has no shape of its own.
            if shape != 0 {
                next.shape = shape;
                next.travel = goal.map(Travel::at_rest);
            }
        }
        if !self.make_way(index, &next, player, holds_player) {
            self.hurt(self.setup.movers[index].crush_damage, Harm::Crushing(device));
            let travel = before
                .travel
                .zip(next.travel)
                .map(|(old, new)| Travel { speed: old.speed.max(new.speed), ..old });
            self.movers[index] = MoverState { settled_in: None, is_moving: true, travel, ..before };
            return false;
        }
        self.movers[index] = next;
        true
    }

    /// Moves one tick towards `goal`, at the speed that arrives when the device says that it does.
    fn advance(&self, travel: &mut Travel, goal: &Placement, seconds_left: Option<f32>) {
        let tick = self.world.profile.server.tick_seconds;
        let left = distance(&travel.now_at, goal);
        if let Some(seconds) = seconds_left {
            travel.speed = left / (seconds + tick);
        }
        let step = travel.speed * tick;
        if step == 0.0 || step >= left - 0.01 {
            travel.now_at = *goal;
            return;
        }
        travel.now_at.origin = travel.now_at.origin.lerp(goal.origin, step / left);
        travel.now_at.angles = travel.now_at.angles.lerp(goal.angles, step / left);
    }

    /// Carries or pushes the player as a mover's next place calls for. Returns false if the player blocks it.
    fn make_way(&mut self, index: usize, next: &MoverState, player: &mut Player, holds_player: bool) -> bool {
        let (dynamic, before) = (self.setup.movers[index].dynamic, self.movers[index]);
        let hull = player.hull(&self.world.profile.body);
        let trace = |mover: &MoverState, feet: Vec3, delta: Vec3| {
            let sliding = mover.sliding(dynamic).unwrap_or(Sliding {
                dynamic,
                states: mover.collision(),
                offset: Vec3::ZERO,
            });
            self.world.trace_sliding(&sliding, hull, feet, delta, Contents::BLOCKS_PLAYER)
        };
        let meets = |mover: &MoverState, feet: Vec3, delta: Vec3| {
            let trace = trace(mover, feet, delta);
            trace.hit() || trace.started_solid
        };
        let is_in_the_way = |feet: Vec3| meets(next, feet, Vec3::ZERO);
        let Some((old, new)) = before.travel.zip(next.travel) else {
            // What appears waits until the player has left its place.
            return !is_in_the_way(player.position + Vec3::Z * GROUND_REACH);
        };
        let is_aboard =
            holds_player || (player.on_ground && meets(&before, player.position, Vec3::NEG_Z * GROUND_REACH));
        let carried = Placement { origin: player.position, ..Placement::IDENTITY }
            .moved_with_parent(&old.now_at, &new.now_at)
            .origin;
        let has_turned = old.has_turned() || new.has_turned() || old.now_at.angles != new.now_at.angles;
        // A door that swings does not carry off a player who brushes past it.
        let stands_on_it =
            || trace(&before, player.position + Vec3::Z, Vec3::NEG_Z * (GROUND_REACH + 1.0)).normal.z > 0.0;
        if is_aboard && has_turned && (holds_player || stands_on_it()) {
            player.position = carried;
            player.velocity = Vec3::ZERO;
            self.carrier = (next.is_moving || new.has_turned()).then_some(index);
            return true;
        }
        if has_turned {
            return next.shape == before.shape || !is_in_the_way(player.position + Vec3::Z * GROUND_REACH);
        }
        let is_pushed = is_in_the_way(player.position);
        if (is_aboard || is_pushed) && self.fits_apart_from(dynamic, hull, carried) {
            player.position = carried;
            if is_aboard && next.is_moving {
                self.carrier = Some(index);
            }
            return true;
        }
        !is_pushed
    }

    fn fits_apart_from(&self, dynamic: DynamicId, hull: Hull, feet: Vec3) -> bool {
        let mut moment = Moment { states: self.world.all_states(), sliding: self.world.sliding().to_vec() };
        moment.states[usize::from(dynamic)] = 0;
        moment.sliding.retain(|sliding| sliding.dynamic != dynamic);
        self.world.at(moment).fits(hull, feet)
    }
}

/// Whether a door that turns on the spot is far enough round to have the shape of `state`.
fn has_swung_past(travel: &Travel, goal: &Placement, state: DeviceState) -> bool {
    let whole = travel.shape_at.angles.distance(goal.angles);
    let share_left = if state == DeviceState::Closed { PASSABLE_SHARE } else { 1.0 - PASSABLE_SHARE };
    travel.shape_at.origin == goal.origin && travel.now_at.angles.distance(goal.angles) <= whole * share_left
}
