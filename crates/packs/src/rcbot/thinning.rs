//! Bringing a graph within RCBot2's limit. Waypoints only go, and no link is added, so nothing new is claimed.
//! Those go first that no route is much longer without, and that leave a neighbour to stand in for them.

use waysmith_level::{RouteSearch, WaypointGraph};

use crate::PackError;
use crate::rcw::{HABITS, MOST_WAYPOINTS};

/// In map units: for each pass, how much longer a way round may be, and how far the floor may get from a waypoint.
/// A waypoint serves floor up to 122 from it, so the first reach keeps all within a bot's range.
const PASSES: [(f32, f32); 8] = {
    let near = HABITS.range - 122.0;
    [
        (32.0, near),
        (96.0, near),
        (200.0, near),
        (400.0, near),
        (800.0, near),
        (1600.0, near),
        (1600.0, 2.0 * near),
        (6400.0, f32::MAX),
    ]
};

struct Thinning<'a> {
    sketch: &'a WaypointGraph,
    onward: Vec<Vec<usize>>,
    inward: Vec<Vec<usize>>,
    /// For each station that is left, those that it stands in for, itself among them.
    wards: Vec<Vec<usize>>,
}

/// Returns how many stations went.
pub fn thin(sketch: &mut WaypointGraph) -> Result<usize, PackError> {
    let count = sketch.stations.len();
    let (mut onward, mut inward) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for [from, to] in sketch.legs.iter().map(|leg| leg.ends) {
        onward[from].push(to);
        inward[to].push(from);
    }
    let mut thinning = Thinning { sketch, onward, inward, wards: (0..count).map(|own| vec![own]).collect() };
    // A stride that spreads each pass over the whole map, since the last one ends part of the way through.
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|index| (*index as u32).wrapping_mul(2_654_435_761));
    let mut left = count;
    for (detour, reach) in PASSES.into_iter().flat_map(|pass| [pass; 2]) {
        for &index in &order {
            let is_spare = sketch.stations[index].claims.is_empty() || reach == f32::MAX;
            left -= usize::from(left > MOST_WAYPOINTS && is_spare && thinning.remove(index, detour, reach));
        }
    }
    let is_left = Vec::from_iter(thinning.wards.iter().map(|wards| !wards.is_empty()));
    sketch.retain(|index| is_left[index]);
    if left > MOST_WAYPOINTS { Err(PackError::TooLarge(count, MOST_WAYPOINTS)) } else { Ok(count - left) }
}

impl Thinning<'_> {
    fn distance(&self, a: usize, b: usize) -> f32 {
        self.sketch.stations[a].feet.distance(self.sketch.stations[b].feet)
    }

    fn remove(&mut self, index: usize, detour: f32, reach: f32) -> bool {
        let around = || self.onward[index].iter().chain(&self.inward[index]).copied();
        let stand_in = |ward: &usize| {
            let near = around()
                .flat_map(|next| self.onward[next].iter().copied().chain([next]))
                .filter(|it| *it != index);
            near.min_by_key(|it| self.distance(*it, *ward).to_bits())
                .filter(|it| self.distance(*it, *ward) <= reach)
        };
        let stand_ins: Option<Vec<usize>> = self.wards[index].iter().map(stand_in).collect();
        let has_ways_round =
            || self.inward[index].iter().all(|from| self.has_ways_round(*from, index, detour));
        let Some(stand_ins) = stand_ins.filter(|all| !all.is_empty() && has_ways_round()) else {
            return false;
        };
        for (ward, stand_in) in std::mem::take(&mut self.wards[index]).into_iter().zip(stand_ins) {
            self.wards[stand_in].push(ward);
        }
        std::mem::take(&mut self.onward[index])
            .into_iter()
            .for_each(|to| self.inward[to].retain(|it| *it != index));
        std::mem::take(&mut self.inward[index])
            .into_iter()
            .for_each(|from| self.onward[from].retain(|it| *it != index));
        true
    }

    /// Whether all that a station leads to by way of another is reached without that. None may lose its last link.
    fn has_ways_round(&self, start: usize, gone: usize, detour: f32) -> bool {
        let limit = |end: usize| self.distance(start, gone) + self.distance(gone, end) + detour;
        let mut ends = Vec::from_iter(self.onward[gone].iter().copied().filter(|end| *end != start));
        let furthest = ends.iter().map(|end| limit(*end)).fold(0.0, f32::max);
        let mut search = RouteSearch::sparse().with_max_cost(furthest);
        search.start_at(start, ());
        while !ends.is_empty()
            && let Some((at, cost)) = search.settle()
        {
            ends.retain(|end| *end != at || cost > limit(at));
            for &next in self.onward[at].iter().filter(|next| **next != gone) {
                search.relax(next, cost + self.distance(at, next), ());
            }
        }
        ends.is_empty() && self.onward[start].len() > 1
    }
}
