//! Where a player can be who sets off an event or gets to a door, as rectangles in plan view. No route between two of
//! them is shorter than the straight line.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_level::{Activation, Control, DeviceId, Door, Level};

use super::settling::Stimulus;

/// The engine's reach for the use key, from the player's middle.
const USE_RADIUS: f32 = 80.0;

#[derive(Clone, Copy)]
pub struct Footprint {
    min: Vec2,
    max: Vec2,
}

impl Footprint {
    pub const ANYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    pub fn around([min, max]: [Vec3; 2], margin: f32) -> Self {
        Self { min: min.xy() - margin, max: max.xy() + margin }
    }

    pub fn distance(self, other: Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec2::ZERO).length()
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// A shot may come from anywhere, and so may a box, which can be thrown.
    fn of_control(level: &Level, control: &Control, is_box: bool) -> Self {
        match control.bounds {
            Some(_) if is_box || control.by.contains(&Activation::Shoot) => Self::ANYWHERE,
            Some(bounds) if control.by.contains(&Activation::Use) => Self::around(bounds, USE_RADIUS),
            Some(bounds) => Self::around(bounds, level.player.width / 2.0),
            None => Self::ANYWHERE,
        }
    }

    /// A door that turns may be anywhere within its own length of where it is closed.
    fn of_door(level: &Level, door: &Door) -> Self {
        let half_width = level.player.width / 2.0;
        match door.travel {
            Some(travel) => Self::around(door.bounds, half_width)
                .union(Self::around(door.bounds.map(|it| it + travel), half_width)),
            None => Self::around(door.bounds, half_width + door.bounds[0].xy().distance(door.bounds[1].xy())),
        }
    }
}

pub struct Footprints {
    controls: FxHashMap<DeviceId, Footprint>,
    doors: FxHashMap<DeviceId, Footprint>,
}

impl Footprints {
    pub fn new(level: &Level) -> Self {
        let has_box = level.boxes.iter().any(|it| it.lifted_by.is_some());
        let of_control =
            |it: &Control| Footprint::of_control(level, it, has_box && it.by.contains(&Activation::Box));
        Self {
            controls: level
                .buttons
                .iter()
                .chain(&level.triggers)
                .map(|it| (it.device, of_control(it)))
                .collect(),
            doors: level.doors.iter().map(|door| (door.device, Footprint::of_door(level, door))).collect(),
        }
    }

    pub fn of_stimulus(&self, stimulus: &Stimulus) -> Footprint {
        let controls = stimulus.devices().filter_map(|device| self.controls.get(&device).copied());
        controls.reduce(Footprint::union).unwrap_or(Footprint::ANYWHERE)
    }

    /// Nothing is known of a device that is not a door.
    pub fn of_device(&self, device: DeviceId) -> Footprint {
        self.doors.get(&device).copied().unwrap_or(Footprint::ANYWHERE)
    }
}
