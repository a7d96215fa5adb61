//! Link candidates through teleports, push triggers, catapults and conveyors. Sweeps cannot tell where those lead, so a player is
//! simulated entering the trigger until they come to rest.

use glam::{IVec2, Vec3};
use waysmith_level::Technique;
use waysmith_sim::prover::coast;
use waysmith_sim::{DEEPEST_FALL, GroundProbe, Spot};

use super::candidate::LinkCandidate;
use super::lattice::{AXES, CellSpot, SPACING};

const RUN_UP: f32 = 3.0 * SPACING;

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
    let ahead = world.effects(probe.standing, over, Vec3::ZERO);
    let is_teleport = world.effects(probe.standing, over, Vec3::NEG_Z * DEEPEST_FALL).teleport.is_some()
        && ahead.push == Vec3::ZERO
        && ahead.launch.is_none();
    let needs_jump =
        over.z > from.spot.position.z + probe.step || from.spot.position.distance(over) > 3.0 * SPACING;
    let is_in_duct = ahead.push != Vec3::ZERO && !world.fits(probe.standing, over);
    let technique = Technique {
        via,
        crouch: from.spot.is_low || is_in_duct,
        jump_at: (needs_jump && !is_in_duct).then_some(0.0),
        ..Technique::default()
    };
    // How to get into a duct is left to the prover.
    let start = if is_in_duct { Spot { position: over, is_low: true, ..from.spot } } else { from.spot };

    // A player in the air can steer, so a jump pad may serve ledges on every side.
    let steered: &[IVec2] = if is_teleport { &[] } else { &AXES };
    let headings = std::iter::once(Vec3::ZERO).chain(steered.iter().map(|axis| axis.as_vec2().extend(0.0)));
    let mut attempts = Vec::from_iter(headings.map(|heading| (start, technique, heading)));
    // A player who comes at full speed may beat a push that throws a slower one out again.
    let onward = direction.as_vec2().extend(0.0);
    if ahead.push.dot(onward) < 0.0
        && let Ok(run_up) = probe.stride(&from.spot, (from.spot.position - onward * RUN_UP).truncate())
    {
        attempts.push((run_up, Technique { sprint: true, ..technique }, onward));
    }
    let candidate = |(start, technique, heading): (Spot, Technique, Vec3)| {
        let end = probe.spot_below(coast(world, &start, technique, heading)?, DEEPEST_FALL)?;
        let is_elsewhere = end.distance(&from.spot) > 4.0 * SPACING;
        is_elsewhere.then(|| LinkCandidate {
            direction,
            via,
            ..LinkCandidate::between(from, CellSpot::nearest(end))
        })
    };
    attempts.into_iter().filter_map(candidate).collect()
}
