//! Seeds and marks on boxes, which change what floor players get to. The map is surveyed again, and the graph
//! grows onto the floor that is new.

use glam::Vec3;
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_level::{Edit, LinkKind, Tag};
use waysmith_sim::{GroundProbe, MapWorld, Spot, Subject, Target, prover};

use super::anchors::{Lost, hold_tags};
use super::{Edits, locate, record};
use crate::anchors::{Anchor, Anchors, AreaWish, Choices, Purpose};
use crate::sparsify::{self, Clearance, Graph, GraphBuilder, Thinned, bits};
use crate::survey::{self, Lattice, LinkCandidate, NodeId, Survey};
use crate::{GenerateError, GenerateInput, LevelBuild, areas};

impl Edits<'_> {
    fn seeds(&mut self, field: &MapWorld) -> Vec<Spot> {
        let mut seeds = Vec::new();
        for (edit, outcome) in self.edits.iter().zip(&mut self.outcomes) {
            if let (Edit::Seed { .. }, &[at]) = (edit, outcome.places.as_slice()) {
                let spot = locate::stand(field, at);
                seeds.extend(spot);
                record(outcome, spot.map(|spot| vec![spot.position]));
            }
        }
        seeds
    }

    pub(super) fn extend(
        &mut self,
        source: GenerateInput,
        field: &mut MapWorld,
        choices: &Choices,
        mut build: LevelBuild,
    ) -> Result<LevelBuild, GenerateError> {
        let (seeds, unmarked, old_sizes) = (self.seeds(field), field.boxes().to_vec(), step_sizes(field));
        field.mark_boxes(source.author);
        if seeds.is_empty() && field.boxes() == unmarked {
            return Ok(build);
        }
        let (field, has_other_steps) = (&*field, step_sizes(field) != old_sizes);
        let ground_probe = GroundProbe::new(field.world());
        let mut found = Anchors::of_spawns(field, choices)?;
        let survey = survey::survey(field, found.spots(), &seeds)?;
        found.add_the_rest(field, &survey, choices);
        let clearance = Clearance::new(&ground_probe, &survey.lattice, &survey.zones);
        let old_nodes = same_nodes(&survey.lattice, &build.survey.lattice);
        // A name for the new floor has so far gone to the floor below it.
        let wishes = without_new_floor(&choices.areas, &survey.lattice, &old_nodes);
        build.assign_areas(&wishes, source.profile);

        let LevelBuild { level: earlier, survey: old_survey, thinned, mut anchors, homes, .. } = build;
        let Thinned { mut graph, floor: old_floor, falls_under_terrain, .. } = thinned;
        let was_floor =
            |node: NodeId| old_nodes[node.index()].is_some_and(|old| old_floor.binary_search(&old).is_ok());
        // The survey may have found a seed's floor before, and no link have borne it out.
        let seeded = seeds.iter().filter_map(|seed| survey.node_under(&ground_probe, seed));
        let seeded =
            FxHashSet::from_iter(seeded.filter(|node| !was_floor(*node)).map(|node| survey.zones.zone(node)));
        let is_new = |node: NodeId| {
            old_nodes[node.index()].is_none()
                || (seeded.contains(&survey.zones.zone(node)) && !was_floor(node))
        };

        move_to_lattice(&mut graph, &same_nodes(&old_survey.lattice, &survey.lattice));
        if has_other_steps {
            prove_climbs_again(&mut graph, field);
        }
        renumber(&mut anchors, &mut graph, [&old_survey, &survey], &found.targets);
        let first_anchor = anchors.placed.len();
        add_new(&mut anchors, found, |spot| survey.node_under(&ground_probe, spot).is_some_and(is_new));
        seeds.into_iter().for_each(|seed| anchors.add(seed, Purpose::Seed));

        let is_wanted = |leap: &&LinkCandidate<NodeId>| {
            is_new(leap.from) || is_new(leap.to) || (leap.needs_box && has_other_steps)
        };
        let leaps = Vec::from_iter(survey.leaps.iter().filter(is_wanted).copied());
        let mut draft = GraphBuilder::resume(field, &survey, &clearance, graph);
        let reached = sparsify::extend(&mut draft, field, &anchors.placed, first_anchor, is_new, &leaps);
        let is_floor =
            |node: &NodeId| was_floor(*node) || (is_new(*node) && reached.binary_search(node).is_ok());
        let floor = survey.lattice.ids().filter(is_floor).collect();
        let thinned = Thinned { graph: draft.graph, floor, clearance, falls_under_terrain };

        let mut build = LevelBuild::assemble(source, field, survey, thinned, anchors);
        build.assign_areas(&choices.areas, source.profile);
        areas::inherit(&mut build.level, &earlier);
        for (anchor, (before, after)) in homes.iter().zip(&build.homes).enumerate() {
            if before.is_none() || after.is_some() {
                continue;
            }
            let position = build.anchors.placed[anchor].spot.position;
            let cause = self.nearest(position, |edit| matches!(edit, Edit::NoBox { .. })).or_else(|| {
                self.nearest(position, |edit| matches!(edit, Edit::Box { .. } | Edit::Seed { .. }))
            });
            self.lost.extend(cause.map(|(edit, _)| Lost { edit, anchor, node: None }));
        }
        hold_tags(&mut build);
        Ok(build)
    }
}

fn without_new_floor(wishes: &[AreaWish], lattice: &Lattice, old_nodes: &[Option<NodeId>]) -> Vec<AreaWish> {
    let is_old = |place: &Vec3| {
        areas::floor_at(lattice, *place, |_| true).is_none_or(|node| old_nodes[node.index()].is_some())
    };
    let old_part = |wish: &AreaWish| AreaWish {
        name: wish.name.clone(),
        places: wish.places.iter().copied().filter(is_old).collect(),
    };
    wishes.iter().map(old_part).collect()
}

fn step_sizes(field: &MapWorld) -> Vec<[f32; 2]> {
    field.box_steps().iter().map(|step| [step.width, step.height]).collect()
}

/// For each node of one lattice, the one in its place in another.
fn same_nodes(lattice: &Lattice, other: &Lattice) -> Vec<Option<NodeId>> {
    let exact = FxHashMap::from_iter(other.ids().map(|id| (bits(other[id].spot.position), id)));
    let same = |id: NodeId| {
        let node = &lattice[id];
        // Both surveys begin alike, and several nodes may share a position.
        if other.nodes.get(id.index()).is_some_and(|twin| twin.spot == node.spot) {
            return Some(id);
        }
        exact.get(&bits(node.spot.position)).copied().or_else(|| other.find(&node.place()))
    };
    lattice.ids().map(same).collect()
}

/// Waypoints whose floor is gone go too.
fn move_to_lattice(graph: &mut Graph, new_nodes: &[Option<NodeId>]) {
    for id in Vec::from_iter(graph.node_indices()) {
        match new_nodes[graph[id].node.index()] {
            Some(node) => graph[id].node = node,
            None => _ = graph.remove_node(id),
        }
    }
}

fn prove_climbs_again(graph: &mut Graph, field: &MapWorld) {
    let climbs = graph.edge_references().filter(|edge| edge.weight().kind == LinkKind::Climb);
    for (edge, from, to) in Vec::from_iter(climbs.map(|edge| (edge.id(), edge.source(), edge.target()))) {
        match prover::find_climb(field.world(), field.box_steps(), &graph[from].spot, &graph[to].spot) {
            Some(proof) => graph[edge] = proof,
            None => _ = graph.remove_edge(edge),
        }
    }
}

/// Gives the anchors the indices that their rides and targets now have.
fn renumber(anchors: &mut Anchors, graph: &mut Graph, [old, new]: [&Survey; 2], targets: &[Target]) {
    for (index, anchor) in anchors.placed.iter_mut().enumerate() {
        match &mut anchor.purpose {
            Purpose::Before { ride } => {
                let own = ride.map(|ride| (old.rides[ride].lift, old.rides[ride].trip));
                *ride = new.rides.iter().position(|it| Some((it.lift, it.trip)) == own);
            }
            Purpose::Proved { target, .. } => {
                let own = &anchors.targets[*target];
                if let Some(same) = targets.iter().position(|it| it.is_same(own)) {
                    *target = same;
                } else if let Subject::Box(unmarked) = own.subject {
                    anchor.purpose = Purpose::Hint(Tag::Box { index: unmarked });
                    graph.node_weights_mut().for_each(|point| point.anchors.retain(|it| *it != index));
                }
            }
            _ => {}
        }
    }
}

/// Takes from a second set of anchors those on new floor, and those of new boxes.
fn add_new(anchors: &mut Anchors, found: Anchors, is_on_new_floor: impl Fn(&Spot) -> bool) {
    let is_new = |anchor: &Anchor| match anchor.purpose {
        Purpose::Errand(target) if !anchors.targets.iter().any(|it| it.is_same(&found.targets[target])) => {
            true
        }
        _ => is_on_new_floor(&anchor.spot),
    };
    let mut wanted = Vec::from_iter(found.placed.iter().map(is_new));
    // The two ends of a doorway or a ride stay together.
    for (index, anchor) in found.placed.iter().enumerate() {
        if matches!(anchor.purpose, Purpose::Before { .. }) && (wanted[index] || wanted[index + 1]) {
            wanted[index..=index + 1].fill(true);
        }
    }
    anchors
        .placed
        .extend(found.placed.into_iter().zip(wanted).filter(|(_, is_wanted)| *is_wanted).map(|(it, _)| it));
    anchors.targets = found.targets;
}
