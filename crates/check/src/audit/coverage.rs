//! The spawns, pickups and floor where a bot would find no node of the graph.

use glam::{IVec3, Vec3};
use itertools::{Itertools, iproduct};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_navgen::inspect::SurveyedFloor;

use super::graph::{Audit, NodeLookup};
use crate::{Finding, Rule};

/// In samples. Less floor than a small room has is not reported.
const SMALLEST_GAP: usize = 12;

type FloorSamples = Vec<(Vec3, usize)>;

pub(super) fn findings(audit: &Audit, floor: &SurveyedFloor) -> Vec<Finding> {
    let noun = audit.noun();
    let (remedy, lacking) = match audit.lookup {
        NodeLookup::Areas(_) => ("add an area there", "has no area under it".into()),
        NodeLookup::Waypoints(_) => {
            ("add a waypoint there", format!("has no {noun} in sight within {}", audit.bot_params.range))
        }
    };
    let spawns = floor.spawns.iter().filter(|(_, feet)| audit.locate(*feet).is_none());
    let spawns = spawns
        .map(|(spawn, feet)| Finding::new(Rule::UncoveredSpawn, *feet, format!("{spawn} {lacking}"), remedy));
    let pickups = floor.pickups.iter().filter(|(pickup, feet)| !is_served(audit, pickup.position, *feet));
    let pickups = pickups.map(|(pickup, feet)| {
        let message = format!("{pickup} has no {noun} near it, so bots do not fetch it");
        Finding::new(Rule::UncoveredPickup, *feet, message, remedy)
    });
    let floor = gaps(audit, floor).into_iter().map(|(places, is_walked_to)| {
        let middle = places.iter().sum::<Vec3>() / places.len() as f32;
        let position =
            places.iter().copied().min_by_key(|at| at.distance(middle).to_bits()).unwrap_or(middle);
        let side = (places.len() as f32).sqrt() * SurveyedFloor::SPACING;
        let message = format!("floor of about {side:.0} by {side:.0} {lacking}");
        let doubt =
            (!is_walked_to).then(|| "no walk leads there from the graph, so bots may never get to it".into());
        Finding::new(Rule::UncoveredFloor, position, message, remedy).with_doubt(doubt)
    });
    spawns.chain(pickups).chain(floor).collect()
}

/// The positions of the feet at all that [`findings`] reports.
pub(super) fn uncovered(audit: &Audit, floor: &SurveyedFloor) -> Vec<Vec3> {
    let spawns = floor.spawns.iter().filter(|(_, feet)| audit.locate(*feet).is_none());
    let pickups = floor.pickups.iter().filter(|(pickup, feet)| !is_served(audit, pickup.position, *feet));
    let gaps = gaps(audit, floor).into_iter().flat_map(|(places, _)| places);
    spawns.chain(pickups).map(|(_, feet)| *feet).chain(gaps).collect()
}

fn is_served(audit: &Audit, pickup: Vec3, feet: Vec3) -> bool {
    match &audit.lookup {
        NodeLookup::Waypoints(loaded) => loaded.serves(pickup),
        NodeLookup::Areas(mesh) => mesh.under(feet).is_some(),
    }
}

/// The stretches of uncovered floor, the largest first, each with whether a walk leads there from floor that is covered.
fn gaps(audit: &Audit, floor: &SurveyedFloor) -> Vec<(Vec<Vec3>, bool)> {
    let (covered, bare): (FloorSamples, FloorSamples) =
        floor.floor.par_iter().partition(|(feet, _)| audit.locate(*feet).is_some());
    let walked = FxHashSet::from_iter(covered.iter().map(|(_, part)| *part));
    let cell = |index: usize| (bare[index].0 / SurveyedFloor::SPACING).round().as_ivec3();
    let in_cell = FxHashMap::from_iter((0..bare.len()).map(|index| ((cell(index), bare[index].1), index)));
    let mut groups = UnionFind::new(bare.len());
    for (index, x, y, z) in iproduct!(0..bare.len(), -1..=1, -1..=1, -1..=1) {
        if let Some(other) = in_cell.get(&(cell(index) + IVec3::new(x, y, z), bare[index].1)) {
            groups.union(index, *other);
        }
    }
    let groups = (0..bare.len()).into_group_map_by(|index| groups.find(*index)).into_values();
    let large = groups.filter(|group| group.len() >= SMALLEST_GAP);
    let gap = |group: Vec<usize>| {
        (group.iter().map(|index| bare[*index].0).collect(), walked.contains(&bare[group[0]].1))
    };
    large.sorted_by_key(|group| (std::cmp::Reverse(group.len()), group[0])).map(gap).collect()
}
