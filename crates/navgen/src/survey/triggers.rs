//! Where teleports and push triggers lead. Only playing them can tell.

use glam::{IVec2, Vec3};
use waysmith_level::Technique;
use waysmith_sim::prover::coast;
use waysmith_sim::{DEEPEST_FALL, GroundProbe};

use super::LinkCandidate;
use super::lattice::{AXES, Place, SPACING};

/// The leaps through a trigger that lies at or below `over`.
pub fn leaps(
    ground_probe: &GroundProbe,
    from: Place,
    direction: IVec2,
    over: Vec3,
) -> Vec<LinkCandidate<Place>> {
    let world = ground_probe.world;
    // Aiming a little further in keeps a player who stops short from missing the trigger.
    let via = (over + (direction.as_vec2() * SPACING / 2.0).extend(0.0)).round();
    let is_teleport =
        world.effects(ground_probe.standing, over, Vec3::NEG_Z * DEEPEST_FALL).teleport.is_some()
            && world.effects(ground_probe.standing, over, Vec3::ZERO).push == Vec3::ZERO;
    let needs_jump = over.z > from.spot.position.z + ground_probe.step
        || from.spot.position.distance(over) > 3.0 * SPACING;
    let technique = Technique {
        via: Some(via),
        crouch: from.spot.is_low,
        jump_at: needs_jump.then_some(0.0),
        ..Technique::default()
    };

    // A player in the air can steer, so a jump pad may serve ledges on every side.
    let steered = AXES.iter().filter(|_| !is_teleport).map(|axis| axis.as_vec2().extend(0.0));
    let ride = |heading: Vec3| {
        let end = coast(world, &from.spot, technique, heading)?;
        let spot = ground_probe.spot_below(end, DEEPEST_FALL)?;
        let is_elsewhere = spot.distance(&from.spot) > 4.0 * SPACING;
        is_elsewhere.then_some(LinkCandidate {
            direction,
            via: Some(via),
            ..LinkCandidate::between(from, Place::nearest(spot))
        })
    };
    std::iter::once(Vec3::ZERO).chain(steered).filter_map(ride).collect()
}
