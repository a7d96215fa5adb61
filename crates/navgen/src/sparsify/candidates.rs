//! The survey's leaps, grouped by the territories that they join and ranked.

use rustc_hash::FxHashMap;
use waysmith_sim::Medium;

use super::builder::{GraphBuilder, PointId};
use super::voronoi::Territories;
use crate::survey::{LinkCandidate, NodeId, SPACING};

/// The leaps from one territory to another.
pub struct Crossing {
    pub ends: [PointId; 2],
    /// From one territory's waypoint to the other's, by the best leap.
    pub cost: f32,
    /// Best first.
    pub leaps: Vec<LinkCandidate<NodeId>>,
}

struct Candidate {
    leap: LinkCandidate<NodeId>,
    cost: f32,
    /// The cost with a surcharge for risk.
    rank: f32,
}

/// Shortest first, and those between essential waypoints before any that involve a toehold.
pub fn crossings(
    draft: &GraphBuilder,
    territories: &Territories,
    leaps: impl Iterator<Item = LinkCandidate<NodeId>>,
) -> Vec<Crossing> {
    let mut grouped: FxHashMap<[PointId; 2], Vec<Candidate>> = FxHashMap::default();
    for leap in leaps {
        if let (Some(from), Some(to)) = (territories.owner(leap.from), territories.owner(leap.to))
            && from != to
        {
            grouped.entry([from, to]).or_default().push(candidate(draft, [from, to], &leap));
        }
    }
    let is_incidental =
        |end: &PointId| !draft.graph[*end].is_essential && draft.graph[*end].spot.medium != Medium::Ladder;
    let mut groups: Vec<_> = grouped.into_iter().collect();
    groups.iter_mut().for_each(|(_, group)| group.sort_by_key(|candidate| candidate.rank.to_bits()));
    groups.sort_by_key(|(ends, group)| (ends.iter().any(is_incidental), group[0].rank.to_bits(), *ends));
    let crossing = |(ends, group): (_, Vec<Candidate>)| Crossing {
        ends,
        cost: group[0].cost,
        leaps: group.into_iter().map(|candidate| candidate.leap).collect(),
    };
    groups.into_iter().map(crossing).collect()
}

fn candidate(draft: &GraphBuilder, [from, to]: [PointId; 2], leap: &LinkCandidate<NodeId>) -> Candidate {
    let (start, end) = (&draft.lattice[leap.from].spot, &draft.lattice[leap.to].spot);
    let span = leap.via.map_or(start.distance(end), |via| start.position.distance(via));
    let cost = draft.graph[from].spot.distance(start) + span + end.distance(&draft.graph[to].spot);
    // A leap is safest where it is short and has floor on both sides of its line.
    let is_exposed = |node: &NodeId| draft.lattice[*node].beside.iter().flatten().count() < 3;
    let exposure = [leap.from, leap.to].into_iter().filter(is_exposed).count() as f32;
    Candidate {
        leap: *leap,
        cost,
        rank: cost + start.flat_distance(end).min(span) + 2.0 * SPACING * exposure,
    }
}
