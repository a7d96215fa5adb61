//! Penalised shortest paths: each makes the floor around it dearer, until the next goes another way.

use waysmith_level::WaypointSet;

use super::Journey;

const ROUNDS: usize = 12;
/// How far to each side of a path the penalty reaches.
const PENALTY_REACH: f32 = 260.0;
/// What entering a waypoint there costs more for each earlier path, in map units.
const PENALTY: f32 = 70.0;
/// A path is straightened within this distance, which takes out the bends that the penalties put in.
const BAND_REACH: f32 = 200.0;

pub fn bands(journey: &Journey, longest: f32) -> Vec<WaypointSet> {
    let (mut penalties, mut bands) = (vec![0.0; journey.level.waypoints.len()], Vec::new());
    for _ in 0..ROUNDS {
        let Some(path) = journey.route(|id| Some(penalties[id.index()])) else { break };
        let near = journey.surroundings(path.iter().map(|link| link.to), PENALTY_REACH);
        for (index, penalty) in penalties.iter_mut().enumerate() {
            *penalty += near.cost(index).map_or(0.0, |_| PENALTY);
        }
        if journey.length(&path) <= 1.25 * longest {
            bands.push(
                (0..penalties.len())
                    .map(|index| near.cost(index).is_some_and(|cost| cost <= BAND_REACH))
                    .collect(),
            );
        }
    }
    bands
}
