//! Where each kind of door or lift stands when closed and when open, and how it gets there.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity, Placement};

use super::node::{IoNode, MoverPose, PlayerInputs};
use crate::device::{Activation, DeviceState, Mechanism};
use crate::motion::DoorStyle;

/// The value of a `wait` key for a door that stays open.
const STAYS_OPEN: f32 = -1.0;

/// Whether the door fires `OnFullyOpen` and `OnFullyClosed` the wrong way round, as the obsolete flag makes it.
pub fn swaps_outputs(entity: &Entity) -> bool {
    matches!(EntityRole::of(entity), EntityRole::SlidingDoor | EntityRole::RotatingDoor)
        && Spawnflag::StartsOpen.is_set(entity)
}

/// The offset from one end of a slide to the other.
pub fn slide(entity: &Entity, model: Bounds, lip: f32) -> Vec3 {
    let direction = Placement::rotation(entity.vector("movedir")) * Vec3::X;
    direction * (direction.abs().dot(model.size()) - lip)
}

/// Rounded to a hundredth.
pub fn travel_seconds(distance: f32, speed: f32) -> f32 {
    ((distance / speed).abs().min(1e6) * 100.0).round() / 100.0
}

struct DoorMotion {
    poses: Vec<MoverPose>,
    /// In units or degrees.
    distance: f32,
    start: DeviceState,
    /// See [`Mechanism::Door`].
    front: Option<Vec3>,
}

impl DoorMotion {
    fn between(closed: Placement, open: Placement, distance: f32, starts_open: bool) -> Self {
        Self {
            poses: vec![
                MoverPose::at_rest(DeviceState::Closed, closed),
                MoverPose::at_rest(DeviceState::Open, open),
            ],
            distance,
            start: if starts_open { DeviceState::Open } else { DeviceState::Closed },
            front: None,
        }
    }

    fn start_ajar(&mut self, placement: Placement) {
        self.start = DeviceState::Ajar;
        self.poses.push(MoverPose::at_rest(DeviceState::Ajar, placement));
    }

    /// With a negative `wait` the door stays open.
    fn into_node(self, style: DoorStyle, speed: f32, wait: f32, toggles: bool) -> IoNode {
        let mechanism = Mechanism::Door {
            seconds: travel_seconds(self.distance, speed),
            returns_after: Some(wait).filter(|seconds| *seconds >= 0.0),
            toggles,
            // Adding zero turns −0 into 0.
            front: self.front.map(|front| (front * 1000.0).round() / 1000.0 + 0.0),
            style,
            stops: Vec::new(),
            slowest: None,
        };
        IoNode { poses: self.poses, ..IoNode::new(mechanism, self.start) }
    }
}

fn shifted(placement: Placement, by: Vec3) -> Placement {
    Placement { origin: placement.origin + by, ..placement }
}

fn turned(placement: Placement, by: Vec3) -> Placement {
    Placement { angles: placement.angles + by, ..placement }
}

pub fn sliding_door(entity: &Entity, model: Bounds) -> IoNode {
    let closed = entity.placement();
    let offset = slide(entity, model, entity.number("lip"));
    let starts_open = Spawnflag::StartsOpen.is_set(entity) || entity.number("spawnpos") == 1.0;
    brush_door(entity, DoorMotion::between(closed, shifted(closed, offset), offset.length(), starts_open))
}

/// The angle that changes as an entity turns. Angles are pitch, yaw and roll, so a turn about the X axis changes the third.
fn axis(entity: &Entity) -> Vec3 {
    if Spawnflag::XAxis.is_set(entity) {
        Vec3::Z
    } else if Spawnflag::YAxis.is_set(entity) {
        Vec3::X
    } else {
        Vec3::Y
    }
}

/// The angles through which a door, a lever or a wheel turns.
pub fn turn(entity: &Entity) -> Vec3 {
    axis(entity)
        * entity.number("distance")
        * if Spawnflag::ReverseDirection.is_set(entity) { -1.0 } else { 1.0 }
}

pub fn rotating_door(entity: &Entity, model: Bounds) -> IoNode {
    let has = |flag: Spawnflag| flag.is_set(entity);
    let (placed, turn, degrees) = (entity.placement(), turn(entity), entity.number("distance"));
    if has(Spawnflag::StartsOpen) {
        return brush_door(entity, DoorMotion::between(turned(placed, turn), placed, degrees, false));
    }
    let mut motion =
        DoorMotion::between(placed, turned(placed, turn), degrees, entity.number("spawnpos") == 1.0);
    if !has(Spawnflag::XAxis) && !has(Spawnflag::YAxis) && !has(Spawnflag::OneWay) {
        let leaf = Placement::rotation(placed.angles) * model.centre();
        motion.front = leaf.xy().perp().try_normalize().map(|front| front.extend(0.0));
        motion.poses.push(MoverPose::at_rest(DeviceState::OpenBack, turned(placed, -turn)));
    }
    brush_door(entity, motion)
}

fn brush_door(entity: &Entity, motion: DoorMotion) -> IoNode {
    let toggles = Spawnflag::Toggle.is_set(entity);
    // The game stops running a door that has no time left to wait, and so never closes it.
    let wait = if toggles { STAYS_OPEN } else { entity.number_or("wait", STAYS_OPEN) };
    let style = if Spawnflag::NewUseRules.is_set(entity) { DoorStyle::Reopening } else { DoorStyle::Brush };
    let mut node = motion.into_node(style, entity.number_or("speed", 100.0), wait, toggles);
    node.loaded.locked = Spawnflag::StartsLocked.is_set(entity);
    node.player_inputs = PlayerInputs::of_flags(entity, false);
    node
}

pub fn linear_mover(entity: &Entity, model: Bounds) -> IoNode {
    let direction = Placement::rotation(entity.vector("movedir")) * Vec3::X;
    let distance = entity.number("movedistance");
    let offset =
        if distance > 0.0 { direction * distance } else { slide(entity, model, entity.number("lip")) };
    let placed = entity.placement();
    let fraction = entity.number("startposition");
    let closed = shifted(placed, offset * -fraction);
    let mut motion = DoorMotion::between(closed, shifted(closed, offset), offset.length(), fraction == 1.0);
    if fraction != 0.0 && fraction != 1.0 {
        motion.start_ajar(placed);
    }
    motion.into_node(DoorStyle::Linear, entity.number_or("speed", 100.0), STAYS_OPEN, false)
}

/// It is closed at its bottom, and open at its top.
pub fn platform(entity: &Entity, model: Bounds) -> IoNode {
    const WAIT_AT_TOP: f32 = 3.0;
    let placed = entity.placement();
    let top = turned(placed, axis(entity) * entity.number("rotation"));
    let height = entity.number_or("height", model.size().z - 8.0);
    let starts_at_top = !entity.text("targetname").is_empty();
    let motion = DoorMotion::between(shifted(placed, Vec3::NEG_Z * height), top, height, starts_at_top);
    let is_automatic = !Spawnflag::Toggle.is_set(entity);
    let wait = if is_automatic { WAIT_AT_TOP } else { STAYS_OPEN };
    IoNode {
        player_inputs: PlayerInputs::of(&[(Activation::Touch, is_automatic)]),
        ..motion.into_node(DoorStyle::Platform, entity.number_or("speed", 150.0), wait, !is_automatic)
    }
}

/// It is closed at its bottom, and open at its top.
pub fn elevator(entity: &Entity) -> IoNode {
    let placed = entity.placement();
    let [bottom, top] = ["bottom", "top"]
        .map(|key| Placement { origin: placed.origin.with_z(entity.vector(key).z), ..placed });
    let mut motion = DoorMotion::between(bottom, top, top.origin.z - bottom.origin.z, false);
    match elevator_state_at(entity, placed.origin.z) {
        Some(state) => motion.start = state,
        None => motion.start_ajar(placed),
    }
    motion.into_node(DoorStyle::Brush, entity.number_or("speed", 100.0), STAYS_OPEN, false)
}

/// The state of an elevator at a height, if that is one of its two ends.
pub fn elevator_state_at(elevator: &Entity, height: f32) -> Option<DeviceState> {
    const TOLERANCE: f32 = 8.0;
    let mut ends = [("bottom", DeviceState::Closed), ("top", DeviceState::Open)].into_iter();
    ends.find(|(key, _)| (elevator.vector(key).z - height).abs() <= TOLERANCE).map(|(_, state)| state)
}

pub fn prop_door(entity: &Entity, model: Bounds) -> IoNode {
    let closed = entity.placement();
    let degrees = entity.number_or("distance", 90.0).abs();
    let is_hinged_left = model.centre().y < 0.0;
    let forwards = Vec3::Y * if is_hinged_left { degrees } else { -degrees };
    // If it opens in one direction only, that is called open, whichever it is.
    let opens_back = entity.number("opendir") == 2.0;
    let opens_both_ways = entity.number("opendir") == 0.0;
    let turn = if opens_back { -forwards } else { forwards };
    let mut motion = DoorMotion::between(closed, turned(closed, turn), degrees, false);
    motion.poses.push(MoverPose::at_rest(DeviceState::OpenBack, turned(closed, -turn)));
    motion.poses.push(MoverPose::at_rest(
        DeviceState::Ajar,
        Placement { angles: entity.vector("ajarangles"), ..closed },
    ));
    motion.front = opens_both_ways.then_some(Placement::rotation(closed.angles).x_axis);
    let spawn_position =
        if Spawnflag::StartsOpen.is_set(entity) { 1 } else { entity.number("spawnpos") as i32 };
    motion.start = match (spawn_position, opens_back) {
        (1, false) | (2, true) => DeviceState::Open,
        (1, true) | (2, false) => DeviceState::OpenBack,
        (3, _) => DeviceState::Ajar,
        _ => DeviceState::Closed,
    };
    let toggles = Spawnflag::UseCloses.is_set(entity);
    let mut node = motion.into_node(
        DoorStyle::Prop,
        entity.number_or("speed", 100.0),
        entity.number("returndelay"),
        toggles,
    );
    node.loaded.locked = Spawnflag::StartsLocked.is_set(entity);
    node.player_inputs = PlayerInputs::of(&[(Activation::Use, !Spawnflag::IgnoreUse.is_set(entity))]);
    node
}
