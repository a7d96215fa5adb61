//! Where a player ends up whom an output has teleported.

use glam::Vec3;
use waysmith_level::{DeviceId, Technique};
use waysmith_physics::World;

use super::{moves, steering};
use crate::ground_probe::{DEEPEST_FALL, GroundProbe};
use crate::map_world::MapWorld;
use crate::spot::{Medium, Spot};

/// Where the player comes to rest alive, after a teleport device has taken them from `feet`.
pub fn landing_of(map_world: &MapWorld, teleport: DeviceId, feet: Vec3) -> Option<Spot> {
    let (world, destination) = (map_world.world(), map_world.destination(teleport, feet)?);
    let probe = GroundProbe::new(world);
    let mut lifted = [0.125, 1.0, 2.0, 4.0, 6.0].into_iter().map(|lift| destination + Vec3::Z * lift);
    let position = lifted.find(|at| world.fits(probe.crouched, *at))?;
    let start = Spot { position, is_low: false, medium: Medium::Ground };
    probe.spot_below(steering::coast(world, &start, Technique::default(), Vec3::ZERO)?, DEEPEST_FALL)
}

/// Whether a player gets from a landing to a spot near it, whatever state the map is in.
pub fn is_short_walk(world: &World, landing: &Spot, to: &Spot) -> bool {
    landing.distance(to) < 4.0
        || moves::find_walk(world, landing, to).is_some_and(|proof| proof.needs.is_empty())
}
