//! From an edit's names and positions to spots on the floor.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{EditFailure, Place};
use waysmith_map::Bounds;
use waysmith_sim::{GroundProbe, MapWorld, NodeFit, Spot, Tolerance};

use crate::anchors::entity_named;

/// A tag or a link takes a waypoint that is this near, instead of adding one.
pub const SAME_PLACE: f32 = 24.0;
/// A mapper who flies around the map means floor that is at most this far below.
const MAX_DEPTH: f32 = 512.0;

pub fn position(map_world: &MapWorld, place: &Place) -> Result<Vec3, EditFailure> {
    match place {
        Place::Position(position) => Ok(*position),
        Place::Name(name) if map_world.names().all_for_user_name(name).is_empty() => {
            Err(EditFailure::NoEntity)
        }
        Place::Name(name) => entity_named(map_world, name, 0..0)
            .map(|entity| entity.position)
            .map_err(|_| EditFailure::SharedName),
    }
}

/// Where a player stands whose feet or eyes are at a point.
pub fn floor_spot(map_world: &MapWorld, point: Vec3) -> Result<Spot, EditFailure> {
    let world = map_world.world();
    let probe = GroundProbe::new(world);
    // Under a low ceiling there is no room for a player at the height of the eyes, so the feet are tried lower.
    for depth in [0.0, world.profile.body.eye(true), world.profile.body.eye(false)] {
        let down = world.sweep(Hull::POINT, point, Vec3::NEG_Z * (depth - 1.0).max(0.0));
        if depth != 0.0 && (down.hit() || down.started_solid) {
            continue;
        }
        if let NodeFit::Supported(spot) | NodeFit::InAir(Some(spot)) =
            map_world.fit_node(point - Vec3::Z * depth, Tolerance::HAND_PLACED)
            && point.z - spot.position.z <= MAX_DEPTH
            && !world.effects(probe.hull(&spot), spot.position, Vec3::ZERO).is_lethal()
        {
            return Ok(spot);
        }
    }
    Err(EditFailure::NoFloor)
}

pub fn distance_to(bounds: &Bounds, position: Vec3) -> f32 {
    bounds.nearest(position).distance(position)
}
