//! Filling the gaps of a waypoint graph from a generated one.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_level::NodeFlag::{self, FirstTeam, SecondTeam};
use waysmith_level::{GraphEdge, GraphNode, WaypointGraph};
use waysmith_navgen::inspect::SurveyedFloor;
use waysmith_packs::{GraphRepair, PackTarget, sparsify_for_rcbot2, way};

use super::builder::RepairBuilder;
use super::routes::RouteKeeper;
use crate::audit::coverage;
use crate::audit::graph::Audit;

/// A generated waypoint this near to an original one, horizontally and vertically, is merged with it.
const SAME_WAYPOINT: [f32; 2] = [9.0, 40.0];
/// An objective needs no waypoint if an original one with its flag is this near.
const SAME_OBJECTIVE: f32 = 256.0;
/// Spots of such a kind are added only to a graph that has none.
const SPOT_FLAGS: [NodeFlag; 5] = [
    NodeFlag::Sentry,
    NodeFlag::TeleporterEntrance,
    NodeFlag::TeleporterExit,
    NodeFlag::MachineGun,
    NodeFlag::Resupply,
];

/// How much of the generated pack a repair takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Gaps,
    All,
}

/// A link by the [`RepairBuilder::points`] of its ends.
pub type LinkKey = [[Option<u32>; 2]; 2];

/// `valid` is that part of the audited graph, and `filler` is the audit of the generated pack.
pub fn filled(
    valid: &RepairBuilder,
    [audit, filler]: [&Audit; 2],
    floor: &SurveyedFloor,
    extent: Extent,
    dropped: &BTreeSet<LinkKey>,
) -> RepairBuilder {
    let (mut builder, is_rcbot2) = (valid.clone(), audit.pack.target() == PackTarget::Rcbot2);
    merge(&mut builder, &filler.graph, is_rcbot2);
    builder.graph.edges.retain(|edge| !dropped.contains(&edge.ends.map(|end| builder.points[end])));
    builder.prune(Vec::new(), false);
    if extent == Extent::Gaps {
        keep_what_gaps_need(&mut builder, valid, [audit, filler], floor);
    }
    if is_rcbot2 {
        fit_into_table(&mut builder);
    }
    builder
}

fn keep_what_gaps_need(
    builder: &mut RepairBuilder,
    valid: &RepairBuilder,
    [audit, filler]: [&Audit; 2],
    floor: &SurveyedFloor,
) {
    let ids_of = |builder: &RepairBuilder, edge: &GraphEdge| edge.ends.map(|end| builder.points[end][0]);
    let original_links = BTreeSet::from_iter(valid.graph.edges.iter().map(|edge| ids_of(valid, edge)));
    let is_original = Vec::from_iter(
        builder.graph.edges.iter().map(|edge| original_links.contains(&ids_of(builder, edge))),
    );

    let needed = needed_ids(builder, audit, filler, floor);
    let is_wanted = builder
        .points
        .iter()
        .map(|[own, generated]| own.is_some() || generated.is_some_and(|id| needed.contains(&id)));
    let mut is_kept = is_wanted.collect_vec();
    if audit.pack.target() == PackTarget::Botrix {
        let lacking = way::MIN_WAYPOINTS.saturating_sub(is_kept.iter().filter(|it| **it).count());
        is_kept.iter_mut().filter(|it| !**it).take(lacking).for_each(|it| *it = true);
    }
    let is_on_route = RouteKeeper::new(&builder.graph, &is_original).links_for(&is_kept);
    for (edge, _) in builder.graph.edges.iter().zip(&is_on_route).filter(|(_, is_on_route)| **is_on_route) {
        is_kept[edge.ends[0]] = true;
        is_kept[edge.ends[1]] = true;
    }
    let is_added = |end: &usize| builder.points[*end][0].is_none();
    let links = builder.graph.edges.iter().enumerate();
    let links = links
        .filter(|(index, edge)| is_original[*index] || is_on_route[*index] || edge.ends.iter().any(is_added));
    builder.graph.edges = links.map(|(_, edge)| *edge).collect();
    builder.retain(&is_kept);
}

/// Adds a whole graph. In a format that `has_jump_waypoints`, a take-off is merged only with a take-off, or all its links would jump.
fn merge(builder: &mut RepairBuilder, filling: &WaypointGraph, has_jump_waypoints: bool) {
    let take_offs = |graph: &WaypointGraph| {
        let jumps = graph.edges.iter().filter(|edge| has_jump_waypoints && edge.motion.jump_at.is_some());
        BTreeSet::from_iter(jumps.map(|edge| edge.ends[0]))
    };
    let (own_take_offs, new_take_offs) = (take_offs(&builder.graph), take_offs(filling));
    let own = builder
        .graph
        .nodes
        .iter()
        .enumerate()
        .map(|(index, it)| GeomWithData::new(it.feet.to_array(), index));
    let (own, [aside, height]) = (RTree::bulk_load(own.collect()), SAME_WAYPOINT);
    let place = |(index, node): (usize, &GraphNode)| {
        let is_alike = |own: usize| {
            let flags = &builder.graph.nodes[own].flags;
            own_take_offs.contains(&own) == new_take_offs.contains(&index)
                && node.flags.iter().all(|flag| !is_for_mode(flag) || flags.contains(flag))
                && [FirstTeam, SecondTeam]
                    .iter()
                    .all(|team| !flags.contains(team) || node.flags.contains(team))
        };
        let near = own.locate_within_distance(node.feet.into(), height * height);
        let near = near.map(|it| ((Vec3::from(*it.geom()) - node.feet).xy().length(), it.data));
        let free = near.filter(|(distance, own)| {
            *distance <= aside && builder.points[*own][1].is_none() && is_alike(*own)
        });
        let Some((_, own)) = free.min_by_key(|(distance, own)| (distance.to_bits(), *own)) else {
            return builder.add(filling, index);
        };
        builder.points[own][1] = Some(node.id);
        own
    };
    let places = filling.nodes.iter().enumerate().map(place).collect_vec();
    let edges =
        filling.edges.iter().map(|edge| GraphEdge { ends: edge.ends.map(|end| places[end]), ..*edge });
    builder.graph.edges.extend(edges);
}

fn is_for_mode(flag: &NodeFlag) -> bool {
    NodeFlag::OBJECTIVES.contains(flag) || SPOT_FLAGS.contains(flag)
}

/// The ids of the generated waypoints for the floor, the pickups and the objectives that the original ones do not serve.
fn needed_ids(
    builder: &RepairBuilder,
    audit: &Audit,
    filler: &Audit,
    floor: &SurveyedFloor,
) -> BTreeSet<u32> {
    let own =
        Vec::from_iter(builder.graph.nodes.iter().zip(&builder.points).filter(|(_, [own, _])| own.is_some()));
    let kept = GraphRepair {
        nodes: own.iter().map(|(_, ids)| **ids).collect(),
        edges: Vec::new(),
        sight: Vec::new(),
    };
    let Some(kept) = audit.pack.repaired(filler.pack, &kept, &audit.map_world.player()) else {
        return filler.graph.nodes.iter().map(|node| node.id).collect();
    };
    let uncovered = coverage::uncovered(&Audit::new(audit.input, audit.map_world, &kept), floor);
    let lacks_role = |node: &&GraphNode| {
        let holders = |flag| own.iter().map(|(it, _)| it).filter(move |it| it.flags.contains(flag));
        let is_far = |own: &&GraphNode| own.feet.distance(node.feet) > SAME_OBJECTIVE;
        NodeFlag::OBJECTIVES.iter().any(|flag| node.flags.contains(flag) && holders(flag).all(is_far))
            || SPOT_FLAGS.iter().any(|flag| node.flags.contains(flag) && holders(flag).next().is_none())
    };
    let covering = uncovered.into_iter().filter_map(|feet| filler.locate(feet)).map(|node| filler.id(node));
    covering.chain(filler.graph.nodes.iter().filter(lacks_role).map(|node| node.id)).collect()
}

fn fit_into_table(builder: &mut RepairBuilder) {
    for (node, index) in builder.graph.nodes.iter_mut().zip(0..) {
        node.id = index;
    }
    sparsify_for_rcbot2(&mut builder.graph, &[]);
    builder.points = builder.graph.nodes.iter().map(|node| builder.points[node.id as usize]).collect();
}
