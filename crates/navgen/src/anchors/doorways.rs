//! A pair of spots for each door: in line with its middle, and just clear of it on either side.

use glam::{Vec3, Vec3Swizzles};
use waysmith_physics::BaseStates;
use waysmith_sim::{Barrier, GroundProbe, MapWorld, Medium, Spot, dynamic_states};

use crate::survey::{SPACING, Survey};

/// How far from the door a player's box is put, best first. A second door may stand close behind it.
const GAPS: [f32; 7] = [10.0, 4.0, 18.0, 26.0, 34.0, 42.0, 1.0];
const MOST_TRIES: usize = 4;

pub fn pairs(field: &MapWorld, survey: &Survey) -> Vec<[Spot; 2]> {
    let mut pairs: Vec<[Spot; 2]> = Vec::new();
    for barrier in field.barriers() {
        let Some(closed) = dynamic_states::satisfying(field.world(), &barrier.when) else { continue };
        let (hull, states) = (closed.profile.body.hull(true), closed.states(barrier.dynamic));
        let meets =
            |from: Vec3, to: Vec3| closed.meets_dynamic(barrier.dynamic, states, hull, from, to - from);
        // The leaves of a narrow double door share one pair.
        if pairs.iter().any(|[a, b]| meets(a.position, b.position)) {
            continue;
        }
        let mut space = barrier.outline.bounds.grown(Vec3::splat(hull.half.x));
        space.min.z -= hull.height();
        let within = survey.lattice.within(space).map(|node| survey.lattice[node].spot);
        let mut inside: Vec<Spot> = within
            .filter(|spot| spot.medium == Medium::Ground && meets(spot.position, spot.position))
            .collect();
        let (centre, normal) = (barrier.outline.centre.xy(), barrier.outline.normal);
        let aside = |spot: &Spot| normal.perp_dot(spot.position.xy() - centre);
        let sill = |spot: &Spot| ((spot.position.z - barrier.outline.bounds.min.z).abs() / 24.0) as u32;
        inside.sort_by_key(|spot| {
            (sill(spot), (aside(spot).abs() * 4.0 + spot.position.xy().distance(centre)) as u32)
        });
        let pair = inside.iter().take(MOST_TRIES).find_map(|spot| {
            GroundProbe::new(field.world()).with_support(spot, |ground_probe| {
                let in_line = centre + normal.perp() * aside(spot);
                [centre, in_line]
                    .into_iter()
                    .find_map(|middle| sides(ground_probe, barrier, &ground_probe.stride(spot, middle).ok()?))
            })
        });
        pairs.extend(pair);
    }
    pairs
}

fn sides(ground_probe: &GroundProbe, barrier: &Barrier, middle: &Spot) -> Option<[Spot; 2]> {
    let (normal, strict) = (barrier.outline.normal, ground_probe.world.based_on(BaseStates::Every));
    let touching =
        barrier.outline.thickness / 2.0 + ground_probe.standing.half.x * normal.abs().element_sum();
    let side = |sign: f32| {
        let at_gap = |gap: f32| {
            let spot =
                ground_probe.stride(middle, middle.position.xy() + normal * sign * (touching + gap)).ok()?;
            (ground_probe.has_floor_under_centre(&spot)
                && (spot.position.z - middle.position.z).abs() < 3.0 * SPACING)
                .then_some(spot)
        };
        let mut spots = GAPS.into_iter().filter_map(at_gap);
        spots
            .clone()
            .find(|spot| strict.fits(ground_probe.hull(spot), spot.position))
            .or_else(|| spots.next())
    };
    Some([side(-1.0)?, side(1.0)?])
}
