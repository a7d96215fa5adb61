//! Adding, moving and removing waypoints. Each change is followed by a local repair: the links around it are
//! proved again, and new ones are added as a greedy spanner would.

use glam::Vec3;
use petgraph::Direction::{Incoming, Outgoing};
use waysmith_level::{EditFailure, LinkKind};
use waysmith_sim::{MoveEffort, Proof, prover};

use super::editor::{EDIT_RADIUS, GraphEditor, LinkEnds, VertexRef};
use super::log::EditResult;
use crate::sparsify::{LONGEST_LINK, RouteFilter, SHORTEST_LINK, Vertex, VertexId, link_cost};

/// A link is added unasked if the existing route is more than this many times as long.
const STRETCH: f32 = 1.3;
/// How many neighbours of a new waypoint are tried.
const MAX_NEIGHBOURS: usize = 12;

/// A route of two links through a vertex that is being removed.
struct RouteThrough {
    cost: f32,
    ends: LinkEnds,
    proofs: [Proof; 2],
}

impl GraphEditor<'_, '_> {
    /// Adds a waypoint, unless there is one within `radius`.
    pub(super) fn add(&mut self, at: Vec3, radius: f32) -> Result<VertexId, EditFailure> {
        let vertex = self.existing_or_new(at, radius)?;
        Ok(self.insert(vertex))
    }

    /// Adds a vertex if it is new, and links it to its neighbours.
    pub(super) fn insert(&mut self, vertex: VertexRef) -> VertexId {
        match vertex {
            VertexRef::Existing(id) => id,
            VertexRef::New(vertex) => {
                let id = self.builder.add(vertex);
                self.link_neighbours(id);
                self.adopt_lost_anchors(id);
                id
            }
        }
    }

    fn link_neighbours(&mut self, id: VertexId) {
        let (world, here) = (self.map_world.world(), self.spot(id));
        let mut neighbours = self.builder.around(here.position, LONGEST_LINK);
        neighbours.retain(|other| self.spot(*other).flat_distance(&here) >= SHORTEST_LINK);
        neighbours.truncate(MAX_NEIGHBOURS);
        for &other in &neighbours {
            // Each door has its own pair of waypoints, so a walk may need no more than its ends do.
            let (there, given) = (self.spot(other), self.builder.needs_at([id, other]));
            if !self.builder.has_route(id, other, STRETCH * here.distance(&there), RouteFilter::Walks, &given)
                && let Some([out, back]) = prover::find_two_way_walk(world, &given, &here, &there)
            {
                self.link_unless_banned([id, other], out);
                self.link_unless_banned([other, id], back);
            }
        }
        // If no walk leads out or in, the first plain move that does is added.
        for direction in [Outgoing, Incoming] {
            for &other in &neighbours {
                if self.builder.graph.edges_directed(id, direction).next().is_some() {
                    break;
                }
                let ends = if direction == Outgoing { [id, other] } else { [other, id] };
                let [from, to] = ends.map(|end| self.spot(end));
                if let Some(proof) = prover::find_walk_or_move(world, &from, &to, MoveEffort::Plain) {
                    self.link_unless_banned(ends, proof);
                }
            }
        }
    }

    /// Proves any move between two vertices, through the trigger at `via` if that is given.
    fn prove_any(&self, ends: LinkEnds, via: Option<Vec3>) -> Option<Proof> {
        let (world, [from, to]) = (self.map_world.world(), ends.map(|end| self.spot(end)));
        match via {
            Some(_) => prover::find_move(world, &from, &to, via, MoveEffort::AllOut),
            None => prover::find_walk_or_move(world, &from, &to, MoveEffort::AllOut),
        }
    }

    /// Proves an `old` link again between other ends. No general search finds a lift ride or a climb from a box.
    pub(super) fn prove_again(&self, ends: LinkEnds, old: &Proof) -> Option<Proof> {
        let (world, [from, to]) = (self.map_world.world(), ends.map(|end| self.spot(end)));
        let same_kind = match old.kind {
            LinkKind::Lift => self.map_world.lifts().iter().find_map(|lift| {
                lift.trips.iter().find_map(|trip| prover::verify_ride(world, lift, trip, &from, &to))
            }),
            LinkKind::Climb => prover::find_climb(world, self.map_world.box_steps(), &from, &to),
            LinkKind::Walk
            | LinkKind::Crouch
            | LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Swim
            | LinkKind::Teleport
            | LinkKind::Push => None,
        };
        same_kind.or_else(|| self.prove_any(ends, old.technique.via))
    }

    pub(super) fn relocate(&mut self, edit: usize, from: Vec3, to: Vec3) -> EditResult {
        // If there is nothing to move any more, the mapper still wants a waypoint at the new position.
        let Ok(id) = self.existing(from) else {
            return self.add(to, 0.0).map(|id| vec![from, self.position(id)]);
        };
        let moved = self.new_vertex(to)?;
        if self.builder.around(moved.spot.position, SHORTEST_LINK).iter().any(|other| *other != id) {
            return Err(EditFailure::Occupied);
        }
        let old = &self.builder.graph[id];
        let (old_position, old_node) = (old.spot.position, old.node);
        let (kept, dropped): (Vec<usize>, Vec<usize>) =
            old.anchors.iter().partition(|anchor| self.anchor_holds_at(**anchor, &moved));
        if dropped.iter().any(|anchor| self.is_required(*anchor)) {
            return Err(EditFailure::Needed);
        }

        self.builder.replace(id, Vertex { anchors: kept, ..moved });
        self.adopt_lost_anchors(id);
        for anchor in dropped {
            self.reassign_anchor(edit, anchor, old_node);
        }
        for (ends, old_proof) in self.links_of(id) {
            self.relink(ends, old_proof);
        }
        self.link_neighbours(id);
        Ok(vec![old_position, self.position(id)])
    }

    /// Replaces a link after one of its ends has moved. A forced link stays as it is.
    fn relink(&mut self, ends: LinkEnds, old: Proof) {
        self.builder.unlink(ends[0], ends[1]);
        let is_forced = self.added_links.get(&ends).is_some_and(|added| added.is_forced);
        let proof = if is_forced { Some(old) } else { self.prove_again(ends, &old) };
        if let Some(proof) = proof {
            self.link_unless_banned(ends, proof);
        } else if let Some(added) = self.added_links.remove(&ends) {
            self.broken_edits.push(added.edit);
            self.unproved_directions.push((added.edit, ends.map(|end| self.position(end))));
        }
    }

    pub(super) fn remove(&mut self, edit: usize, at: Vec3) -> EditResult {
        let id = self.existing(at)?;
        let position = self.position(id);
        self.hand_over_required_anchors(edit, id)?;
        let mut routes = self.routes_through(id);
        routes.retain(|route| {
            route.ends.iter().any(|end| self.position(*end).distance(position) <= EDIT_RADIUS)
        });

        let Vertex { anchors, node, .. } = self.builder.graph[id].clone();
        self.builder.remove(id);
        for anchor in anchors {
            if !self.is_required(anchor) {
                self.reassign_anchor(edit, anchor, node);
            }
        }
        self.undo_edits_at(edit, id);
        for route in routes {
            self.bypass(&route);
        }
        Ok(vec![position])
    }

    /// Gives a vertex's spawns and goal to other vertices. If one cannot be given, nothing is changed.
    fn hand_over_required_anchors(&mut self, edit: usize, id: VertexId) -> Result<(), EditFailure> {
        let graph = &self.builder.graph;
        let mut handovers = Vec::new();
        for &anchor in graph[id].anchors.iter().filter(|anchor| self.is_required(**anchor)) {
            let mut near = self.builder.around(self.position(id), 2.0 * LONGEST_LINK).into_iter();
            let taker = near.find(|other| *other != id && self.anchor_holds_at(anchor, &graph[*other]));
            handovers.push((anchor, taker.ok_or(EditFailure::Needed)?));
        }
        for (anchor, taker) in handovers {
            self.give_anchor(edit, anchor, taker);
        }
        Ok(())
    }

    /// Forgets the earlier edits at a vertex that `edit` has removed.
    fn undo_edits_at(&mut self, edit: usize, id: VertexId) {
        let tags = self.tag_edits.extract_if(.., |(_, tagged)| *tagged == id).map(|(earlier, _)| earlier);
        let links =
            self.added_links.iter().filter(|(ends, _)| ends.contains(&id)).map(|(_, added)| added.edit);
        self.undone_edits.extend(tags.chain(links).map(|earlier| [edit, earlier]));
        self.added_links.retain(|ends, _| !ends.contains(&id));
        self.banned_links.retain(|ends, _| !ends.contains(&id));
    }

    /// Each route into a vertex and out to another, cheapest first.
    fn routes_through(&self, id: VertexId) -> Vec<RouteThrough> {
        let cost =
            |([from, to], proof): &(LinkEnds, Proof)| link_cost(&self.spot(*from), &self.spot(*to), proof);
        let (incoming, outgoing): (Vec<_>, Vec<_>) =
            self.links_of(id).into_iter().partition(|([_, to], _)| *to == id);
        let mut routes = Vec::new();
        for first @ ([from, _], first_proof) in &incoming {
            for second @ ([_, to], second_proof) in &outgoing {
                if from != to {
                    let proofs = [*first_proof, *second_proof];
                    routes.push(RouteThrough {
                        cost: cost(first) + cost(second),
                        ends: [*from, *to],
                        proofs,
                    });
                }
            }
        }
        routes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        routes
    }

    /// Replaces a lost route by one link that is no harder, unless another route is nearly as short. This is the
    /// shortcut that a contraction hierarchy adds.
    fn bypass(&mut self, &RouteThrough { cost, ends, proofs: [first, second] }: &RouteThrough) {
        let given = first.needs.and(&second.needs);
        if self.builder.has_route(ends[0], ends[1], STRETCH * cost, RouteFilter::Anything, &given) {
            return;
        }
        let was_on_foot = first.kind.is_on_foot() && second.kind.is_on_foot();
        if let Some(proof) = self.prove_any(ends, first.technique.via.or(second.technique.via))
            && (proof.kind.is_on_foot() || !was_on_foot)
            && proof.damage <= first.damage + second.damage
        {
            self.link_unless_banned(ends, proof);
        }
    }
}
