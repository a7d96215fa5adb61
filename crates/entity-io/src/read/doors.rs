//! Where each class of door stands when closed and when open, and how it gets there.

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::{Bounds, Entity, Placement};

use super::{Description, MoverPose, Offer};
use crate::device::{Activation, DeviceInput, DeviceMemory, DeviceState, Mechanism};

const LOCKED: u32 = 2048;
const OLD_STARTS_OPEN: u32 = 1;

pub fn describe(entity: &Entity, model: impl FnOnce() -> Bounds) -> Option<Description> {
    Some(match entity.class() {
        "func_door" => brush_door(entity, sliding(entity, model())),
        "func_door_rotating" => brush_door(entity, turning(entity, model())),
        "func_movelinear" | "momentary_door" => linear(entity, model()),
        "func_plat" => platform(entity, model()),
        "func_elevator" => elevator(entity),
        class if class.starts_with("prop_door_rotating") => prop_door(entity, model()),
        _ => return None,
    })
}

/// Whether the door fires `OnFullyOpen` and `OnFullyClosed` the wrong way round.
pub fn swaps_outputs(entity: &Entity) -> bool {
    entity.class().starts_with("func_door") && entity.has_flag(OLD_STARTS_OPEN)
}

/// The way from one end of a slide to the other.
pub fn slide(entity: &Entity, model: Bounds, lip: f32) -> Vec3 {
    let direction = Placement::rotation(entity.vector("movedir")) * Vec3::X;
    direction * (direction.abs().dot(model.size()) - lip)
}

pub fn seconds(distance: f32, speed: f32) -> f32 {
    ((distance / speed).abs().min(1e6) * 100.0).round() / 100.0
}

struct Motion {
    poses: Vec<MoverPose>,
    /// In units or degrees.
    distance: f32,
    start: DeviceState,
    front: Option<Vec3>,
}

impl Motion {
    fn between(closed: Placement, open: Placement, distance: f32, starts_open: bool) -> Self {
        let poses = vec![
            MoverPose::at_rest(DeviceState::Closed, closed),
            MoverPose::at_rest(DeviceState::Open, open),
        ];
        Self {
            poses,
            distance,
            start: if starts_open { DeviceState::Open } else { DeviceState::Closed },
            front: None,
        }
    }

    fn door(self, speed: f32, returns_after: f32, toggles: bool) -> Description {
        let mechanism = Mechanism::Door {
            seconds: seconds(self.distance, speed),
            returns_after: Some(returns_after).filter(|seconds| *seconds >= 0.0),
            toggles,
            front: self.front.map(|front| (front * 1000.0).round() / 1000.0 + 0.0),
        };
        Description { poses: self.poses, ..Description::new(mechanism, self.start) }
    }
}

fn shifted(placement: Placement, by: Vec3) -> Placement {
    Placement { origin: placement.origin + by, ..placement }
}

fn turned(placement: Placement, by: Vec3) -> Placement {
    Placement { angles: placement.angles + by, ..placement }
}

fn sliding(entity: &Entity, model: Bounds) -> Motion {
    let (closed, way) = (entity.placement(), slide(entity, model, entity.number("lip")));
    let starts_open = entity.has_flag(OLD_STARTS_OPEN) || entity.number("spawnpos") == 1.0;
    Motion::between(closed, shifted(closed, way), way.length(), starts_open)
}

fn turning(entity: &Entity, model: Bounds) -> Motion {
    const REVERSED: u32 = 2;
    const ONE_WAY: u32 = 16;
    const ROLLS: u32 = 64;
    const PITCHES: u32 = 128;
    let axis = [(ROLLS, Vec3::Z), (PITCHES, Vec3::X)].into_iter().find(|(flag, _)| entity.has_flag(*flag));
    let degrees = entity.number("distance") * if entity.has_flag(REVERSED) { -1.0 } else { 1.0 };
    let (placed, turn) = (entity.placement(), axis.map_or(Vec3::Y, |(_, axis)| axis) * degrees);
    if entity.has_flag(OLD_STARTS_OPEN) {
        return Motion::between(turned(placed, turn), placed, degrees, false);
    }
    let mut motion = Motion::between(placed, turned(placed, turn), degrees, entity.number("spawnpos") == 1.0);
    if axis.is_none() && !entity.has_flag(ONE_WAY) {
        let leaf = Placement::rotation(placed.angles) * model.centre();
        motion.front = leaf.xy().perp().try_normalize().map(|front| front.extend(0.0));
        motion.poses.push(MoverPose::at_rest(DeviceState::OpenBack, turned(placed, -turn)));
    }
    motion
}

fn brush_door(entity: &Entity, motion: Motion) -> Description {
    const TOGGLES: u32 = 32;
    let toggles = entity.has_flag(TOGGLES);
    let wait = if toggles { -1.0 } else { entity.number("wait") };
    let door = motion.door(entity.number_or("speed", 100.0), wait, toggles);
    let by = [(256, Activation::Use, DeviceInput::Use), (1024, Activation::Touch, DeviceInput::Touch)];
    Description {
        loaded: DeviceMemory { locked: entity.has_flag(LOCKED), ..door.loaded },
        offer: Offer::by_flags(entity, &by),
        ..door
    }
}

fn linear(entity: &Entity, model: Bounds) -> Description {
    let direction = Placement::rotation(entity.vector("movedir")) * Vec3::X;
    let distance = entity.number("movedistance");
    let way = if distance > 0.0 { direction * distance } else { slide(entity, model, entity.number("lip")) };
    let (placed, share) = (entity.placement(), entity.number("startposition"));
    let closed = shifted(placed, way * -share);
    let mut motion = Motion::between(closed, shifted(closed, way), way.length(), share == 1.0);
    if share != 0.0 && share != 1.0 {
        motion.start = DeviceState::Ajar;
        motion.poses.push(MoverPose::at_rest(DeviceState::Ajar, placed));
    }
    motion.door(entity.number_or("speed", 100.0), -1.0, false)
}

/// Closed is its bottom, and open its top.
fn platform(entity: &Entity, model: Bounds) -> Description {
    const TOGGLES: u32 = 1;
    let (top, height) = (entity.placement(), entity.number_or("height", model.size().z - 8.0));
    let is_named = !entity.text("targetname").is_empty();
    let motion = Motion::between(shifted(top, Vec3::NEG_Z * height), top, height, is_named);
    let is_automatic = !entity.has_flag(TOGGLES);
    let door = motion.door(entity.number_or("speed", 150.0), if is_automatic { 3.0 } else { -1.0 }, false);
    let by = Vec::from_iter(is_automatic.then_some((Activation::Touch, DeviceInput::Touch)));
    Description { offer: Offer { by, ..Offer::default() }, ..door }
}

/// Closed is its bottom, and open its top.
fn elevator(entity: &Entity) -> Description {
    let placed = entity.placement();
    let [bottom, top] = ["bottom", "top"]
        .map(|key| Placement { origin: placed.origin.with_z(entity.vector(key).z), ..placed });
    let mut motion = Motion::between(bottom, top, top.origin.z - bottom.origin.z, false);
    motion.start = end_at(entity, placed.origin.z).unwrap_or(DeviceState::Ajar);
    motion
        .poses
        .extend((motion.start == DeviceState::Ajar).then(|| MoverPose::at_rest(DeviceState::Ajar, placed)));
    motion.door(entity.number_or("speed", 100.0), -1.0, false)
}

/// The end of an elevator's way that is at a height.
pub fn end_at(elevator: &Entity, height: f32) -> Option<DeviceState> {
    const TOLERANCE: f32 = 8.0;
    let mut ends = [("bottom", DeviceState::Closed), ("top", DeviceState::Open)].into_iter();
    ends.find(|(key, _)| (elevator.vector(key).z - height).abs() <= TOLERANCE).map(|(_, state)| state)
}

fn prop_door(entity: &Entity, model: Bounds) -> Description {
    const USE_CLOSES: u32 = 8192;
    const IGNORES_USE: u32 = 32_768;
    let (closed, degrees) = (entity.placement(), entity.number_or("distance", 90.0).abs());
    let rotation = Placement::rotation(closed.angles);
    let is_hinged_left = model.centre().y < 0.0;
    let forwards = Vec3::Y * if is_hinged_left { degrees } else { -degrees };
    // The one way in which it opens is called open, whichever that is.
    let opens_back = entity.number("opendir") == 2.0;
    let turn = if opens_back { -forwards } else { forwards };
    let mut motion = Motion::between(closed, turned(closed, turn), degrees, false);
    motion.poses.push(MoverPose::at_rest(DeviceState::OpenBack, turned(closed, -turn)));
    motion.poses.push(MoverPose::at_rest(
        DeviceState::Ajar,
        Placement { angles: entity.vector("ajarangles"), ..closed },
    ));
    motion.front = (entity.number("opendir") == 0.0).then_some(rotation.x_axis);
    motion.start = match (entity.number("spawnpos") as i32, opens_back) {
        (1, false) | (2, true) => DeviceState::Open,
        (1, true) | (2, false) => DeviceState::OpenBack,
        (3, _) => DeviceState::Ajar,
        _ => DeviceState::Closed,
    };
    let door = motion.door(
        entity.number_or("speed", 100.0),
        entity.number("returndelay"),
        entity.has_flag(USE_CLOSES),
    );
    let by = Vec::from_iter((!entity.has_flag(IGNORES_USE)).then_some((Activation::Use, DeviceInput::Use)));
    Description {
        loaded: DeviceMemory { locked: entity.has_flag(LOCKED), ..door.loaded },
        offer: Offer { by, ..Offer::default() },
        ..door
    }
}
