//! Seeds and marks on boxes, which change what floor players reach. The map is surveyed again, the old graph is
//! moved onto the new lattice, and sparsification runs only on the floor that is new.

use glam::Vec3;
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_level::{Edit, LinkKind, Tag, WaypointId};
use waysmith_sim::{GroundProbe, MapWorld, Spot, Subject, Target, prover};

use super::anchors::anchor_generated_tags;
use super::locate;
use super::log::{EditLog, LostAnchor};
use crate::anchors::{Anchor, AnchorKind, Anchors, AreaRequest, ResolvedConfig};
use crate::areas;
use crate::error::GenerateError;
use crate::input::GenerateInput;
use crate::level_build::LevelBuild;
use crate::position_key::position_key;
use crate::sparsify::{self, Clearance, GraphBuilder, SparseGraph, Sparsified};
use crate::survey::{Lattice, LinkCandidate, NodeId, Survey};

/// Applies the `seed`, `box` and `no-box` edits. Without any, the build is returned as it is.
pub fn apply(
    log: &mut EditLog,
    input: GenerateInput,
    map_world: &mut MapWorld,
    config: &ResolvedConfig,
    mut old: LevelBuild,
) -> Result<LevelBuild, GenerateError> {
    let seeds = seed_spots(log, map_world);
    let (old_boxes, old_steps) = (map_world.boxes().to_vec(), step_sizes(map_world));
    map_world.mark_boxes(input.config);
    if seeds.is_empty() && map_world.boxes() == old_boxes {
        return Ok(old);
    }
    let has_other_steps = step_sizes(map_world) != old_steps;
    let probe = GroundProbe::new(map_world.world());

    let mut fresh_anchors = Anchors::at_spawns(map_world, config)?;
    let survey = Survey::run(map_world, fresh_anchors.spots(), &seeds, config.has_goal())?;
    fresh_anchors.add_entities(map_world, &survey, config);
    let diff = SurveyDiff::new(&probe, &survey, &old, &seeds);
    // An area name that is meant for the new floor has so far gone to the floor below it.
    old.assign_areas(&diff.without_new_floor(&config.areas), input.profile);

    let LevelBuild { level: earlier, survey: old_survey, sparse, mut anchors, index: old_index, .. } = old;
    let mut graph = sparse.graph;
    move_to_lattice(&mut graph, &matching_nodes(&old_survey.lattice, &survey.lattice));
    if has_other_steps {
        prove_climbs_again(&mut graph, map_world);
    }
    renumber_anchors(&mut anchors, &mut graph, [&old_survey, &survey], &fresh_anchors.targets);
    let first_new_anchor = anchors.placed.len();
    let is_new = |node: NodeId| diff.is_new(node);
    add_new_anchors(&mut anchors, fresh_anchors, |spot| survey.node_under(&probe, spot).is_some_and(is_new));
    for seed in seeds {
        anchors.add(seed, AnchorKind::Seed);
    }

    let is_relevant = |candidate: &&LinkCandidate<NodeId>| {
        is_new(candidate.from) || is_new(candidate.to) || (candidate.needs_box && has_other_steps)
    };
    let candidates = Vec::from_iter(survey.candidates.iter().filter(is_relevant).copied());
    let clearance = Clearance::new(&probe, &survey.lattice, &survey.zones);
    let mut builder = GraphBuilder::resume(map_world, &survey, &clearance, graph);
    let reached =
        sparsify::extend(&mut builder, map_world, &anchors.placed, first_new_anchor, is_new, &candidates);
    let sparse = Sparsified {
        graph: builder.graph,
        reached: diff.with_old_floor(&reached),
        clearance,
        falls_under_terrain: sparse.falls_under_terrain,
    };

    let mut build = LevelBuild::assemble(input, map_world, survey, sparse, anchors);
    build.assign_areas(&config.areas, input.profile);
    areas::inherit(&mut build.level, &earlier);
    log_lost_anchors(log, &old_index.anchor_waypoints, &build);
    anchor_generated_tags(&mut build);
    Ok(build)
}

/// Resolves the `seed` edits, and returns the spots of those that have floor.
fn seed_spots(log: &mut EditLog, map_world: &MapWorld) -> Vec<Spot> {
    let mut seeds = Vec::new();
    for index in 0..log.edits.len() {
        if let (Edit::Seed { .. }, &[at]) = (log.edits[index], log.outcomes[index].places.as_slice()) {
            let spot = locate::floor_spot(map_world, at);
            seeds.extend(spot);
            log.record(index, spot.map(|spot| vec![spot.position]));
        }
    }
    seeds
}

/// The sizes of the steps that boxes make, which decide what can be climbed.
fn step_sizes(map_world: &MapWorld) -> Vec<[f32; 2]> {
    map_world.box_steps().iter().map(|step| [step.width, step.height]).collect()
}

/// How the nodes of a new survey relate to those of the old one. Each list is indexed by new node.
struct SurveyDiff<'a> {
    survey: &'a Survey,
    was_surveyed: Vec<bool>,
    was_reached: Vec<bool>,
    /// The zones of the seeds that are on floor which no link led to, though it may have been surveyed.
    seeded_zones: FxHashSet<u32>,
}

impl<'a> SurveyDiff<'a> {
    fn new(probe: &GroundProbe, survey: &'a Survey, old: &LevelBuild, seeds: &[Spot]) -> Self {
        let old_nodes = matching_nodes(&survey.lattice, &old.survey.lattice);
        let is_reached = |node: NodeId| old.sparse.reached.binary_search(&node).is_ok();
        let was_reached = Vec::from_iter(old_nodes.iter().map(|node| node.is_some_and(is_reached)));
        let seeded_zones = seeds
            .iter()
            .filter_map(|seed| survey.node_under(probe, seed))
            .filter(|node| !was_reached[node.index()])
            .map(|node| survey.zones.zone(node))
            .collect();
        Self {
            survey,
            was_surveyed: old_nodes.iter().map(Option::is_some).collect(),
            was_reached,
            seeded_zones,
        }
    }

    fn is_new(&self, node: NodeId) -> bool {
        !self.was_surveyed[node.index()]
            || (self.seeded_zones.contains(&self.survey.zones.zone(node)) && !self.was_reached[node.index()])
    }

    /// The nodes that were reached before, and the new ones among those that are `reached` now.
    fn with_old_floor(&self, reached: &[NodeId]) -> Vec<NodeId> {
        let is_floor = |node: &NodeId| {
            self.was_reached[node.index()] || (self.is_new(*node) && reached.binary_search(node).is_ok())
        };
        self.survey.lattice.ids().filter(is_floor).collect()
    }

    /// The requests without their positions on floor that was not surveyed before.
    fn without_new_floor(&self, requests: &[AreaRequest]) -> Vec<AreaRequest> {
        let is_old = |position: &Vec3| {
            let node = areas::node_meant_by(&self.survey.lattice, *position, |_| true);
            node.is_none_or(|node| self.was_surveyed[node.index()])
        };
        let old_part = |request: &AreaRequest| AreaRequest {
            name: request.name.clone(),
            positions: request.positions.iter().copied().filter(is_old).collect(),
        };
        requests.iter().map(old_part).collect()
    }
}

/// For each node of one lattice, the node in its place in another.
fn matching_nodes(lattice: &Lattice, other: &Lattice) -> Vec<Option<NodeId>> {
    let by_position = FxHashMap::from_iter(other.ids().map(|id| (position_key(other[id].spot.position), id)));
    let matching = |id: NodeId| {
        let node = &lattice[id];
        // Several nodes may share a position. Both surveys begin alike, so the same id is the best match.
        if other.nodes.get(id.index()).is_some_and(|same_id| same_id.spot == node.spot) {
            return Some(id);
        }
        by_position.get(&position_key(node.spot.position)).copied().or_else(|| other.find(&node.cell_spot()))
    };
    lattice.ids().map(matching).collect()
}

/// Gives each vertex its node in the new lattice, and removes those whose floor is gone.
fn move_to_lattice(graph: &mut SparseGraph, new_nodes: &[Option<NodeId>]) {
    for id in Vec::from_iter(graph.node_indices()) {
        if let Some(node) = new_nodes[graph[id].node.index()] {
            graph[id].node = node;
        } else {
            graph.remove_node(id);
        }
    }
}

fn prove_climbs_again(graph: &mut SparseGraph, map_world: &MapWorld) {
    let climbs = graph.edge_references().filter(|edge| edge.weight().kind == LinkKind::Climb);
    for (edge, from, to) in Vec::from_iter(climbs.map(|edge| (edge.id(), edge.source(), edge.target()))) {
        let (from, to) = (&graph[from].spot, &graph[to].spot);
        if let Some(proof) = prover::find_climb(map_world.world(), map_world.box_steps(), from, to) {
            graph[edge] = proof;
        } else {
            graph.remove_edge(edge);
        }
    }
}

/// Gives the anchors the indices that their rides have in the new survey, and their targets in the new list.
fn renumber_anchors(
    anchors: &mut Anchors,
    graph: &mut SparseGraph,
    [old, new]: [&Survey; 2],
    targets: &[Target],
) {
    for (index, anchor) in anchors.placed.iter_mut().enumerate() {
        if let AnchorKind::PairStart { ride } = &mut anchor.kind {
            let trip = ride.map(|ride| (old.rides[ride].lift, old.rides[ride].trip));
            *ride = new.rides.iter().position(|it| Some((it.lift, it.trip)) == trip);
        } else if let AnchorKind::Proved { target, .. } = &mut anchor.kind {
            let old_target = &anchors.targets[*target];
            if let Some(same) = targets.iter().position(|it| it.is_same(old_target)) {
                *target = same;
            } else if let Subject::Box(removed_box) = old_target.subject {
                // The anchor is kept only so that its loss is reported.
                anchor.kind = AnchorKind::Hint(Tag::Box { index: removed_box });
                for vertex in graph.node_weights_mut() {
                    vertex.anchors.retain(|it| *it != index);
                }
            }
        }
    }
}

/// Takes from the new survey's anchors those that are on new floor, and those of new boxes.
fn add_new_anchors(anchors: &mut Anchors, fresh: Anchors, is_on_new_floor: impl Fn(&Spot) -> bool) {
    let is_new_target =
        |target: usize| !anchors.targets.iter().any(|old| old.is_same(&fresh.targets[target]));
    let is_new = |anchor: &Anchor| {
        matches!(anchor.kind, AnchorKind::Interaction(target) if is_new_target(target))
            || is_on_new_floor(&anchor.spot)
    };
    let mut is_taken = Vec::from_iter(fresh.placed.iter().map(is_new));
    // The two ends of a doorway or a ride stay together.
    for (index, anchor) in fresh.placed.iter().enumerate() {
        if matches!(anchor.kind, AnchorKind::PairStart { .. }) && (is_taken[index] || is_taken[index + 1]) {
            is_taken[index..=index + 1].fill(true);
        }
    }
    let taken = fresh.placed.into_iter().zip(is_taken).filter(|(_, is_taken)| *is_taken);
    anchors.placed.extend(taken.map(|(anchor, _)| anchor));
    anchors.targets = fresh.targets;
}

/// Logs each anchor that had a waypoint and has none now, under the nearest edit that could be the cause.
fn log_lost_anchors(log: &mut EditLog, old_waypoints: &[Option<WaypointId>], build: &LevelBuild) {
    for (anchor, (before, after)) in old_waypoints.iter().zip(&build.index.anchor_waypoints).enumerate() {
        if before.is_none() || after.is_some() {
            continue;
        }
        let position = build.anchors.placed[anchor].spot.position;
        let cause = log
            .nearest(position, |edit| matches!(edit, Edit::NoBox { .. }))
            .or_else(|| log.nearest(position, |edit| matches!(edit, Edit::Box { .. } | Edit::Seed { .. })));
        if let Some((edit, _)) = cause {
            log.lost.push(LostAnchor { edit, anchor, node: None });
        }
    }
}
