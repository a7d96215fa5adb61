//! Link candidates through teleports and push triggers. Sweeps cannot tell where those lead, so a player is
//! simulated entering the trigger until they come to rest.

use glam::{IVec2, Vec3};
use waysmith_level::Technique;
use waysmith_sim::prover::coast;
use waysmith_sim::{DEEPEST_FALL, GroundProbe};

use super::candidate::LinkCandidate;
use super::lattice::{AXES, CellSpot, SPACING};

/// The candidates through a trigger that lies at or below `over`.
pub fn candidates(
    probe: &GroundProbe,
    from: CellSpot,
    direction: IVec2,
    over: Vec3,
) -> Vec<LinkCandidate<CellSpot>> {
    let world = probe.world;
    // Aiming a little further in keeps a player who stops short from missing the trigger.
    let via = Some((over + (direction.as_vec2() * SPACING / 2.0).extend(0.0)).round());
    let is_teleport = world.effects(probe.standing, over, Vec3::NEG_Z * DEEPEST_FALL).teleport.is_some()
        && world.effects(probe.standing, over, Vec3::ZERO).push == Vec3::ZERO;
    let needs_jump =
        over.z > from.spot.position.z + probe.step || from.spot.position.distance(over) > 3.0 * SPACING;
    let technique = Technique {
        via,
        crouch: from.spot.is_low,
        jump_at: needs_jump.then_some(0.0),
        ..Technique::default()
    };

    // A player in the air can steer, so a jump pad may serve ledges on every side.
    let steered: &[IVec2] = if is_teleport { &[] } else { &AXES };
    let headings = std::iter::once(Vec3::ZERO).chain(steered.iter().map(|axis| axis.as_vec2().extend(0.0)));
    let candidate = |heading: Vec3| {
        let end = probe.spot_below(coast(world, &from.spot, technique, heading)?, DEEPEST_FALL)?;
        let is_elsewhere = end.distance(&from.spot) > 4.0 * SPACING;
        is_elsewhere.then(|| LinkCandidate {
            direction,
            via,
            ..LinkCandidate::between(from, CellSpot::nearest(end))
        })
    };
    headings.filter_map(candidate).collect()
}
