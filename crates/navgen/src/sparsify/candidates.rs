//! The survey's link candidates, grouped by the two Voronoi regions that they join, and ranked. The graph needs
//! at most one move from each group.

use rustc_hash::FxHashMap;
use waysmith_sim::Medium;

use super::builder::GraphBuilder;
use super::graph::VertexId;
use super::voronoi::Voronoi;
use crate::survey::{LinkCandidate, NodeId, SPACING};

/// The candidates from one region to another.
pub struct CandidateGroup {
    /// The owners of the two regions.
    pub ends: [VertexId; 2],
    /// The cost from one owner to the other, by the best candidate.
    pub cost: f32,
    /// Best first, and never empty.
    pub candidates: Vec<LinkCandidate<NodeId>>,
}

struct RankedCandidate {
    candidate: LinkCandidate<NodeId>,
    cost: f32,
    /// The cost plus a penalty for risk.
    rank: f32,
}

/// Returns the groups between essential vertices first, and within that order the shortest first.
pub fn group(
    builder: &GraphBuilder,
    voronoi: &Voronoi,
    candidates: impl Iterator<Item = LinkCandidate<NodeId>>,
) -> Vec<CandidateGroup> {
    let mut by_ends: FxHashMap<[VertexId; 2], Vec<RankedCandidate>> = FxHashMap::default();
    for candidate in candidates {
        if let (Some(from), Some(to)) = (voronoi.owner(candidate.from), voronoi.owner(candidate.to))
            && from != to
        {
            by_ends.entry([from, to]).or_default().push(rank(builder, [from, to], candidate));
        }
    }
    let mut groups: Vec<_> = by_ends.into_iter().collect();
    for (_, group) in &mut groups {
        group.sort_by_key(|it| it.rank.to_bits());
    }
    let is_optional = |end: &VertexId| {
        !builder.graph[*end].is_essential && builder.graph[*end].spot.medium != Medium::Ladder
    };
    groups.sort_by_key(|(ends, group)| (ends.iter().any(is_optional), group[0].rank.to_bits(), *ends));
    let finish = |(ends, group): (_, Vec<RankedCandidate>)| CandidateGroup {
        ends,
        cost: group[0].cost,
        candidates: group.into_iter().map(|it| it.candidate).collect(),
    };
    groups.into_iter().map(finish).collect()
}

fn rank(
    builder: &GraphBuilder,
    [from, to]: [VertexId; 2],
    candidate: LinkCandidate<NodeId>,
) -> RankedCandidate {
    let (start, end) = (&builder.lattice[candidate.from].spot, &builder.lattice[candidate.to].spot);
    let length = candidate.via.map_or(start.distance(end), |via| start.position.distance(via));
    let cost = builder.graph[from].spot.distance(start) + length + end.distance(&builder.graph[to].spot);
    // A move is safest where it is short and has floor on both sides of its line.
    let is_exposed = |node: &NodeId| builder.lattice[*node].adjacent.iter().flatten().count() < 3;
    let exposed_ends = [candidate.from, candidate.to].into_iter().filter(is_exposed).count() as f32;
    let rank = cost + start.flat_distance(end).min(length) + 2.0 * SPACING * exposed_ends;
    RankedCandidate { candidate, cost, rank }
}
