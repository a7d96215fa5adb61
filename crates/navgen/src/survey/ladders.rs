//! Rungs along each ladder, and the floor round them that a player might get on from or off to.

use glam::{IVec2, Vec3, Vec3Swizzles};
use waysmith_physics::{LadderFace, SURFACE_GAP};
use waysmith_sim::{GroundProbe, Medium, Spot};

use super::LinkCandidate;
use super::lattice::{Place, cell_at, cells_around, point_of};

const RUNG_SPACING: f32 = 128.0;
/// The step at which a ladder is tested for room.
const SAMPLE: f32 = 4.0;
/// How many cells round a rung are tried as landings.
const LANDING_CELLS: i32 = 4;
/// The distance from a rung at which a landing is best.
const BEST_LANDING: f32 = 44.0;

/// The ends of each line that climbers' feet follow, and the points at which the game lets them off it.
pub fn lines<'a>(ground_probe: &'a GroundProbe) -> impl Iterator<Item = (Vec3, Vec3, &'a [Vec3])> {
    let world = ground_probe.world;
    let lines = world.ladder_lines.iter().map(|line| (line.bottom, line.top, line.dismounts.as_slice()));
    let faces = world.ladder_faces.iter().map(|face| climbing_line(ground_probe, face));
    lines.chain(faces.map(|(bottom, top)| (bottom, top, &[][..])))
}

pub fn leaps(ground_probe: &GroundProbe) -> Vec<LinkCandidate<Place>> {
    let mut leaps = Vec::new();
    for (bottom, top, dismounts) in lines(ground_probe) {
        for rungs in stretches(ground_probe, bottom, top) {
            let both_ways = |a: Place, b: Place| [LinkCandidate::between(a, b), LinkCandidate::between(b, a)];
            leaps.extend(rungs.windows(2).flat_map(|pair| both_ways(pair[0], pair[1])));
            for rung in &rungs {
                leaps.extend(
                    landings(ground_probe, &rung.spot, dismounts)
                        .into_iter()
                        .flat_map(|floor| both_ways(floor, *rung)),
                );
            }
        }
    }
    leaps
}

/// The line that the feet follow on the side of a ladder brush.
fn climbing_line(ground_probe: &GroundProbe, face: &LadderFace) -> (Vec3, Vec3) {
    let hull = ground_probe.standing;
    // The box leans on a slanted ladder with an edge of its sole or of its top.
    let below_head = if face.normal.z < 0.0 { hull.height() } else { 0.0 };
    let clearance = face.normal.xy().abs().element_sum() * hull.half.x + 4.0 * SURFACE_GAP;
    let offset = (face.normal.xy() * clearance / face.normal.xy().length_squared()).extend(-below_head);
    let up = (face.top - face.bottom).normalize_or(Vec3::Z);
    (face.bottom + offset - up * hull.half.z, face.top + offset - up * 2.0 * SAMPLE)
}

/// The rungs of each part of the line that a player can hang on.
pub fn stretches(ground_probe: &GroundProbe, bottom: Vec3, top: Vec3) -> Vec<Vec<Place>> {
    let world = ground_probe.world;
    let count = (bottom.distance(top) / SAMPLE).ceil().max(1.0);
    let rung = |sample: usize| {
        let spot =
            Spot { position: bottom.lerp(top, sample as f32 / count), is_low: false, medium: Medium::Ladder };
        let spot = ground_probe.snapped(spot);
        let is_safe = !world.effects(ground_probe.standing, spot.position, Vec3::ZERO).is_lethal();
        (is_safe
            && world.fits(ground_probe.standing, spot.position)
            && world.climber_at(spot.position).is_some())
        .then_some(spot)
    };
    let samples: Vec<Option<Spot>> = (0..=count as usize).map(rung).collect();
    let spread = |free: &[Option<Spot>]| {
        let last = free.len() - 1;
        let gaps = (last as f32 * SAMPLE / RUNG_SPACING).ceil() as usize;
        (0..=gaps).filter_map(|rung| free[rung * last / gaps]).map(Place::nearest).collect()
    };
    samples.split(Option::is_none).filter(|free| free.len() as f32 * SAMPLE > 24.0).map(spread).collect()
}

/// Floor near a rung, likeliest first.
fn landings(ground_probe: &GroundProbe, rung: &Spot, dismounts: &[Vec3]) -> Vec<Place> {
    let offsets = cells_around(IVec2::ZERO, LANDING_CELLS);
    let around = offsets.filter(|offset| offset.abs().max_element() > 1 && (offset.x + offset.y) % 2 == 0);
    let mut found: Vec<Place> = Vec::new();
    let mut try_at = |cell: IVec2, height: f32, depth: f32| {
        let spot = ground_probe.spot_below(point_of(cell).extend(height), depth);
        let is_new = |spot: &Spot| found.iter().all(|known| known.spot.distance(spot) > 1.0);
        found.extend(spot.filter(is_new).map(|spot| Place { spot, cell }));
    };
    for cell in around.map(|offset| cell_at(rung.position) + offset) {
        try_at(cell, rung.position.z + 48.0, 96.0);
        try_at(cell, rung.position.z + 2.0, 96.0);
    }
    for point in dismounts.iter().filter(|point| point.distance(rung.position) < RUNG_SPACING) {
        try_at(cell_at(*point), point.z + 2.0, 96.0);
    }
    let awkwardness = |place: &Place| (place.spot.distance(rung) - BEST_LANDING).abs();
    found.sort_by(|a, b| awkwardness(a).total_cmp(&awkwardness(b)));
    found
}
