//! A pair of spots for each door: in line with its middle, and just clear of it on either side. The link
//! between the two is the one that passes through the door.

use glam::{Vec3, Vec3Swizzles};
use waysmith_physics::BaseStates;
use waysmith_sim::{Barrier, GroundProbe, MapWorld, Medium, Spot, dynamic_states};

use crate::survey::{Lattice, SPACING, Survey};

/// The gaps to try between the door and the player's hull, best first. A second door may be close behind.
const GAPS: [f32; 7] = [10.0, 4.0, 18.0, 26.0, 34.0, 42.0, 1.0];
/// How many spots in a doorway are tried as the middle of its pair.
const MAX_TRIES: usize = 4;

pub fn pairs(map_world: &MapWorld, survey: &Survey) -> Vec<[Spot; 2]> {
    let probe = GroundProbe::new(map_world.world());
    let mut pairs: Vec<[Spot; 2]> = Vec::new();
    for barrier in map_world.barriers() {
        let Some(closed) = dynamic_states::satisfying(map_world.world(), &barrier.when) else { continue };
        let states = closed.states(barrier.dynamic);
        let hits_door = |from: Vec3, to: Vec3| {
            closed.meets_dynamic(barrier.dynamic, states, probe.crouched, from, to - from)
        };
        // The leaves of a narrow double door share one pair.
        if pairs.iter().any(|[a, b]| hits_door(a.position, b.position)) {
            continue;
        }
        let in_doorway = spots_in_doorway(&probe, &survey.lattice, barrier, |feet| hits_door(feet, feet));
        let pair = in_doorway
            .iter()
            .take(MAX_TRIES)
            .find_map(|spot| probe.with_support(spot, |probe| pair_near(probe, barrier, spot)));
        pairs.extend(pair);
    }
    pairs
}

/// How far a spot is to the side of the door's middle.
fn sideways_offset(barrier: &Barrier, spot: &Spot) -> f32 {
    barrier.outline.normal.perp_dot(spot.position.xy() - barrier.outline.centre.xy())
}

/// The floor at which a player `hits_door`: level with its sill first, and then nearest to its middle.
fn spots_in_doorway(
    probe: &GroundProbe,
    lattice: &Lattice,
    barrier: &Barrier,
    hits_door: impl Fn(Vec3) -> bool,
) -> Vec<Spot> {
    let outline = &barrier.outline;
    let mut bounds = outline.bounds.grown(Vec3::splat(probe.crouched.half.x));
    bounds.min.z -= probe.crouched.height();
    let mut spots: Vec<Spot> = lattice
        .within(bounds)
        .map(|node| lattice[node].spot)
        .filter(|spot| spot.medium == Medium::Ground && hits_door(spot.position))
        .collect();
    spots.sort_by_key(|spot| {
        let from_sill = (spot.position.z - outline.bounds.min.z).abs() / 24.0;
        let from_middle =
            sideways_offset(barrier, spot).abs() * 4.0 + spot.position.xy().distance(outline.centre.xy());
        (from_sill as u32, from_middle as u32)
    });
    spots
}

/// The pair through the door's middle, or else the one in line with `spot`.
fn pair_near(probe: &GroundProbe, barrier: &Barrier, spot: &Spot) -> Option<[Spot; 2]> {
    let centre = barrier.outline.centre.xy();
    let in_line = centre + barrier.outline.normal.perp() * sideways_offset(barrier, spot);
    [centre, in_line]
        .into_iter()
        .find_map(|middle| pair_through(probe, barrier, &probe.stride(spot, middle).ok()?))
}

fn pair_through(probe: &GroundProbe, barrier: &Barrier, middle: &Spot) -> Option<[Spot; 2]> {
    let normal = barrier.outline.normal;
    let every_state = probe.world.based_on(BaseStates::Every);
    let touching = barrier.outline.thickness / 2.0 + probe.standing.half.x * normal.abs().element_sum();
    let side = |sign: f32| {
        let at_gap = |gap: f32| {
            let spot = probe.stride(middle, middle.position.xy() + normal * sign * (touching + gap)).ok()?;
            let is_level = (spot.position.z - middle.position.z).abs() < 3.0 * SPACING;
            (is_level && probe.has_floor_under_centre(&spot)).then_some(spot)
        };
        // A spot that no door ever occupies is preferred.
        let mut spots = GAPS.into_iter().filter_map(at_gap);
        spots.clone().find(|spot| every_state.fits(probe.hull(spot), spot.position)).or_else(|| spots.next())
    };
    Some([side(-1.0)?, side(1.0)?])
}
