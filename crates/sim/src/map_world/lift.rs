//! Movers that can carry a player.

use glam::Vec3;
use waysmith_level::DeviceId;
use waysmith_map::{Bounds, Placement};
use waysmith_physics::{DynamicId, StateSet, World};

use crate::spot::Spot;
use crate::swept_path::SweptPath;

/// A mover with a floor: a lift, a train, or a door that can be stood on.
pub struct Lift {
    pub dynamic: DynamicId,
    pub device: DeviceId,
    pub trips: Vec<LiftTrip>,
}

impl Lift {
    /// Whether a player at the spot is at least `margin` from wherever the lift goes.
    pub fn is_clear_of(&self, world: &World, spot: &Spot, margin: f32) -> bool {
        let player = SweptPath::of_player(world, spot.position, spot.position, margin, 0.0).space();
        let mut segments = self.trips.iter().flat_map(|trip| trip.spaces.windows(2));
        segments.all(|segment| !segment[0].union(segment[1]).touches(&player))
    }
}

/// A lift's way from one resting place to the next.
pub struct LiftTrip {
    pub from: StateSet,
    pub to: StateSet,
    /// The lift's placement at both ends, and at the bends between them.
    pub path: Vec<Placement>,
    /// The bounds of the lift at each point of the path.
    pub spaces: Vec<Bounds>,
}

impl LiftTrip {
    /// The feet of a rider who starts at `feet`, at each point of the path.
    pub(crate) fn rider_path(&self, feet: Vec3) -> Vec<Vec3> {
        let rider = Placement { origin: feet, ..Placement::IDENTITY };
        self.path.iter().map(|place| rider.moved_with_parent(&self.path[0], place).origin).collect()
    }
}
