//! Link candidates for ladders. Each climbing line is sampled for room, and gets evenly spaced spots
//! ("rungs"). Candidates join each rung to the next, and to the floor around it.

use glam::{IVec2, Vec2, Vec3};
use waysmith_map::Bounds;
use waysmith_physics::LadderLine;
use waysmith_physics::World;
use waysmith_sim::{GroundProbe, JumpEnvelope, Medium, Spot, dynamic_states};

use super::candidate::LinkCandidate;
use super::lattice::{CellSpot, cell_at, cell_centre, cells_around};
use super::ledges;

/// The greatest distance between two rungs.
const RUNG_SPACING: f32 = 128.0;
/// The interval at which a ladder is tested for room.
const SAMPLE_SPACING: f32 = 4.0;
/// A free part of a ladder that is no longer than this gets no rungs.
const SHORTEST_SECTION: f32 = 24.0;
/// How many cells around a rung are tried as landings.
const LANDING_CELLS: i32 = 4;
/// How far above and below a rung they are looked for.
const LANDING_HEIGHT: f32 = 48.0;
const LANDING_DEPTH: f32 = 96.0;
/// The distance from a rung at which a landing is best.
const BEST_LANDING: f32 = 44.0;

/// The candidates of all the map's ladders, whether or not players get to them.
pub fn candidates(probe: &GroundProbe) -> Vec<LinkCandidate<CellSpot>> {
    let both_ways = |a: CellSpot, b: CellSpot| [LinkCandidate::between(a, b), LinkCandidate::between(b, a)];
    let mut found = Vec::new();
    for line in probe.climbing_lines() {
        let supporting = world_with_ladder(probe, line.bottom, line.top);
        let probe = &supporting.as_ref().map_or(*probe, GroundProbe::new);
        for rungs in sections(probe, line.bottom, line.top) {
            for pair in rungs.windows(2) {
                found.extend(both_ways(pair[0], pair[1]));
            }
            for (index, rung) in rungs.iter().enumerate() {
                let near = landings(probe, &rung.spot, line.dismounts, LANDING_DEPTH);
                found.extend(near.iter().flat_map(|floor| both_ways(*floor, *rung)));
                let is_above =
                    |floor: &CellSpot| floor.spot.position.z > rung.spot.position.z + LANDING_HEIGHT;
                if near.iter().all(is_above) && (index == 0 || index + 1 == rungs.len()) {
                    found.extend(leaps(probe, *rung));
                }
            }
        }
    }
    found
}

/// The states in which a ladder is there, if it must first be switched on or moved here.
fn world_with_ladder(probe: &GroundProbe, bottom: Vec3, top: Vec3) -> Option<World> {
    let middle = Spot { position: bottom.midpoint(top), is_low: false, medium: Medium::Ladder };
    dynamic_states::support(probe.world, &middle).into_changed()
}

/// Like [`sections`], in the states in which the ladder is there.
pub fn usable_sections(probe: &GroundProbe, bottom: Vec3, top: Vec3) -> Vec<Vec<CellSpot>> {
    sections(&world_with_ladder(probe, bottom, top).as_ref().map_or(*probe, GroundProbe::new), bottom, top)
}

/// The jumps between a rung and floor that is further off than its landings.
pub fn leaps(probe: &GroundProbe, rung: CellSpot) -> Vec<LinkCandidate<CellSpot>> {
    let (world, feet) = (probe.world, rung.spot.position);
    let is_line = world.ladder_line_near(feet, 1.0).is_some();
    let arm = if is_line { LadderLine::USE_REACH } else { probe.standing.half.z };
    let depth = JumpEnvelope::of(world, true).highest_ledge() + arm;
    let below = landings(probe, &rung.spot, &[], depth + 2.0);
    let mut found = Vec::from_iter(below.into_iter().map(|floor| LinkCandidate::between(floor, rung)));
    for direction in cells_around(IVec2::ZERO, 1).filter(|direction| *direction != IVec2::ZERO) {
        for off in ledges::scan(probe, rung, direction, Vec2::ZERO, &mut Bounds::around([feet])) {
            if off.via.is_none() && feet.z - off.to.spot.position.z <= depth {
                found.extend([
                    off,
                    LinkCandidate { direction: -direction, ..LinkCandidate::between(off.to, rung) },
                ]);
            }
        }
    }
    found
}

/// The rungs of each unbroken part of a climbing line on which a player has room to hang.
fn sections(probe: &GroundProbe, bottom: Vec3, top: Vec3) -> Vec<Vec<CellSpot>> {
    let world = probe.world;
    let count = (bottom.distance(top) / SAMPLE_SPACING).ceil().max(1.0);
    let sample = |index: usize| {
        let position = bottom.lerp(top, index as f32 / count);
        let spot = probe.snapped(Spot { position, is_low: false, medium: Medium::Ladder });
        let is_usable = !world.effects(probe.standing, spot.position, Vec3::ZERO).is_lethal()
            && world.fits(probe.standing, spot.position)
            && world.climber_at(spot.position).is_some();
        is_usable.then_some(spot)
    };
    let rungs = |free: &[Option<Spot>]| {
        let last = free.len() - 1;
        let gaps = (last as f32 * SAMPLE_SPACING / RUNG_SPACING).ceil() as usize;
        (0..=gaps).filter_map(|rung| free[rung * last / gaps]).map(CellSpot::nearest).collect()
    };
    let samples: Vec<Option<Spot>> = (0..=count as usize).map(sample).collect();
    samples
        .split(Option::is_none)
        .filter(|free| free.len() as f32 * SAMPLE_SPACING > SHORTEST_SECTION)
        .map(rungs)
        .collect()
}

/// The floor near a rung, with the likeliest places to get on or off first.
fn landings(probe: &GroundProbe, rung: &Spot, dismounts: &[Vec3], depth: f32) -> Vec<CellSpot> {
    let mut found: Vec<CellSpot> = Vec::new();
    let mut look_below = |cell: IVec2, height: f32| {
        if let Some(spot) = probe.spot_below(cell_centre(cell).extend(height), depth)
            && found.iter().all(|known| known.spot.distance(&spot) > 1.0)
        {
            found.push(CellSpot { spot, cell });
        }
    };
    // Every other cell, except those right under the climber.
    for offset in cells_around(IVec2::ZERO, LANDING_CELLS) {
        if offset.abs().max_element() > 1 && (offset.x + offset.y) % 2 == 0 {
            let cell = cell_at(rung.position) + offset;
            look_below(cell, rung.position.z + LANDING_HEIGHT);
            look_below(cell, rung.position.z + 2.0);
        }
    }
    for point in dismounts.iter().filter(|point| point.distance(rung.position) < RUNG_SPACING) {
        look_below(cell_at(*point), point.z + 2.0);
    }
    let penalty = |landing: &CellSpot| (landing.spot.distance(rung) - BEST_LANDING).abs();
    found.sort_by(|a, b| penalty(a).total_cmp(&penalty(b)));
    found
}
