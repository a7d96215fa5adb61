//! Links that keep out of a trigger: round it, over it or under it.
//!
//! The other steps take no notice of triggers, so all their routes may lead through one that a player can avoid. Whether
//! the level can be finished, or lost, may depend on that.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_game::Hull;
use waysmith_level::{LinkKind, RouteSearch, Technique};
use waysmith_map::Bounds;
use waysmith_sim::{JumpEnvelope, MapWorld, Medium, Proof, Spot, Target, prover};

use super::builder::GraphBuilder;
use super::graph::{LONGEST_LINK, MAX_DEGREE, SHORTEST_LINK, Vertex, VertexId};
use crate::survey::{AXES, NodeId, SPACING};

/// A dodge keeps this far from the trigger, since a player does not follow a link exactly.
const MARGIN: f32 = 3.0;
/// A walk keeps this far from it if it can.
const WIDE_MARGIN: f32 = 16.0;
/// A route that avoids the trigger is looked for up to this length.
const LONGEST_DETOUR: f32 = 2048.0;
/// The cells between the ends of a jump or a crawl and the last that are clear of the trigger.
const RUN_UP_CELLS: [usize; 2] = [3, 5];
const MAX_CELLS_CROSSED: i32 = 16;
/// How many places are tried for a crossing from one side to another.
const MAX_TRIES: usize = 4;
const TAKE_OFF_SECONDS: [f32; 4] = [0.2, 0.3, 0.1, 0.4];

/// A straight move from one side of a trigger to another.
#[derive(Clone, Copy)]
struct Crossing {
    ends: [NodeId; 2],
    /// How far beside the nodes it runs, to keep to a wall.
    offset: Vec2,
}

pub fn link(builder: &mut GraphBuilder, map_world: &MapWorld, targets: &[Target]) {
    for target in targets {
        let Some(index) = target.as_touch_trigger() else { continue };
        let trigger = &map_world.entity_io().triggers[index as usize];
        if trigger.effects.iter().any(|effect| effect.device != trigger.device) {
            Dodger::new(builder, target).link_sides();
        }
    }
}

struct Dodger<'a, 'b> {
    builder: &'a mut GraphBuilder<'b>,
    trigger: &'a Target,
    /// The links that touch the trigger.
    touching: FxHashSet<[VertexId; 2]>,
    /// For each side, the vertices that are to be joined. A side is floor near the trigger that is walked without
    /// touching it.
    sides: Vec<Vec<VertexId>>,
    side_of: FxHashMap<NodeId, usize>,
    /// The steps that lead into the trigger: the node before each, and its index into [`AXES`].
    edges: Vec<(NodeId, usize)>,
}

impl<'a, 'b> Dodger<'a, 'b> {
    fn new(builder: &'a mut GraphBuilder<'b>, trigger: &'a Target) -> Self {
        let (touching, side_of) = Default::default();
        Self { builder, trigger, touching, sides: Vec::new(), side_of, edges: Vec::new() }
    }

    fn link_sides(mut self) {
        let outside = self.find_touching_links();
        if outside.iter().all(|vertex| self.are_joined(outside[0], *vertex)) {
            return;
        }
        for vertex in outside {
            let node = self.builder.graph[vertex].node;
            if let Some(side) = self.side_of.get(&node).copied().or_else(|| self.flood_side(node)) {
                self.sides[side].push(vertex);
            }
        }
        let crossings = self.edges.iter().filter_map(|(node, axis)| self.crossing_from(*node, *axis));
        let by_sides = crossings.into_group_map_by(|it| it.ends.map(|end| self.side_of[&end]));
        for ([from, to], crossings) in by_sides.into_iter().sorted_by_key(|(sides, _)| *sides) {
            if !self.has_route(self.sides[from][0], self.sides[to][0]) {
                self.cross(crossings);
            }
        }
        for side in std::mem::take(&mut self.sides) {
            for (index, &vertex) in side.iter().enumerate().skip(1) {
                if !self.are_joined(side[0], vertex) {
                    self.walk_round(vertex, &side[..index]);
                }
            }
        }
    }

    fn spot(&self, node: NodeId) -> Spot {
        self.builder.lattice[node].spot
    }

    fn touches(&self, path: &[Vec3], is_crouched: bool, margin: f32) -> bool {
        let body = &self.builder.probe.world.profile.body;
        self.trigger.is_touched(Hull::new(body.width + 2.0 * margin, body.hull(is_crouched).height()), path)
    }

    fn is_inside(&self, spot: &Spot, margin: f32) -> bool {
        self.touches(&[spot.position; 2], spot.is_low, margin)
    }

    fn move_touches(&self, [from, to]: [&Spot; 2], proof: &Proof, margin: f32) -> bool {
        let is_crouched = proof.kind == LinkKind::Crouch || proof.technique.crouch;
        if proof.kind.is_on_foot() || proof.kind.uses_lift_or_box() {
            return self.touches(&[from.position, to.position], is_crouched, margin);
        }
        let trajectory = prover::proof_trajectory(self.builder.probe.world, from, to, proof);
        trajectory.iter().any(|part| self.touches(part, is_crouched, margin))
    }

    /// Returns those of their ends that are outside the trigger.
    fn find_touching_links(&mut self) -> Vec<VertexId> {
        let (graph, bounds) = (&self.builder.graph, self.trigger.bounds);
        let near = self.builder.around(bounds.centre(), bounds.size().length() / 2.0 + LONGEST_LINK);
        let touching = near.into_iter().flat_map(|vertex| graph.edges(vertex)).filter(|edge| {
            let ends = [edge.source(), edge.target()].map(|end| &graph[end].spot);
            let space = Bounds::around(ends.map(|end| end.position));
            space.touches(&self.trigger.surroundings(self.builder.probe.world).grown(Vec3::Z * LONGEST_LINK))
                && self.move_touches(ends, edge.weight(), 0.0)
        });
        self.touching = touching.map(|edge| [edge.source(), edge.target()]).collect();
        let ends = self.touching.iter().flatten().copied().sorted().dedup();
        ends.filter(|end| !self.is_inside(&graph[*end].spot, 0.0)).collect()
    }

    /// Whether links lead from one vertex to another without touching the trigger, in every state of the map.
    fn has_route(&self, from: VertexId, to: VertexId) -> bool {
        let graph = &self.builder.graph;
        let mut search = RouteSearch::sparse().with_max_cost(LONGEST_DETOUR);
        search.start_at(from.index(), ());
        while let Some((index, spent)) = search.settle() {
            let at = VertexId::new(index);
            if at == to {
                return true;
            }
            for edge in graph.edges(at).filter(|edge| !edge.weight().is_conditional()) {
                let next = &graph[edge.target()].spot;
                if !self.touching.contains(&[at, edge.target()]) {
                    let cost = spent + graph[at].spot.distance(next);
                    search.relax_with_heuristic(
                        edge.target().index(),
                        cost,
                        next.distance(&graph[to].spot),
                        (),
                    );
                }
            }
        }
        false
    }

    fn are_joined(&self, one: VertexId, other: VertexId) -> bool {
        self.has_route(one, other) && self.has_route(other, one)
    }

    /// Labels the side that a node is on. `None` if it is on a door, a lift or the like.
    fn flood_side(&mut self, seed: NodeId) -> Option<usize> {
        let GraphBuilder { lattice, zones, .. } = *self.builder;
        let near = self.trigger.bounds.grown(Vec3::splat(LONGEST_LINK + 2.0 * SPACING));
        let is_floor = |node: NodeId| {
            let spot = lattice[node].spot;
            spot.medium == Medium::Ground
                && zones.is_unconditional(node)
                && near.touches(&Bounds::around([spot.position]))
        };
        if !is_floor(seed) {
            return None;
        }
        let side = self.sides.len();
        self.sides.push(Vec::new());
        self.side_of.insert(seed, side);
        let mut open = vec![seed];
        while let Some(node) = open.pop() {
            for next in lattice[node].neighbours().filter(|next| is_floor(*next)) {
                if self.side_of.contains_key(&next) {
                    continue;
                }
                if self.is_inside(&lattice[next].spot, MARGIN) {
                    let axis = lattice[node].adjacent.iter().position(|own| *own == Some(next));
                    self.edges.extend(axis.map(|axis| (node, axis)));
                } else {
                    self.side_of.insert(next, side);
                    open.push(next);
                }
            }
        }
        Some(side)
    }

    /// The way to a wall beside a node, if a player who keeps to it stays clear of the trigger ahead.
    fn offset_to_wall(&self, edge: NodeId, axis: usize) -> Option<Vec2> {
        let (probe, feet) = (&self.builder.probe, self.spot(edge).position);
        let ahead = (AXES[axis].as_vec2() * 2.0 * SPACING).extend(0.0);
        [1, 3].into_iter().find_map(|turns| {
            let aside = (AXES[(axis + turns) % 4].as_vec2() * SPACING).extend(0.0);
            let wall = probe.world.sweep(probe.standing, feet + Vec3::Z, aside);
            let offset = (aside * wall.fraction).move_towards(Vec3::ZERO, 0.25);
            (wall.hit() && !self.touches(&[feet + offset, feet + offset + ahead], false, 0.5))
                .then(|| offset.xy())
        })
    }

    /// A straight move past the trigger to another side, if the trigger leaves room beside, above or below it.
    fn crossing_from(&self, edge: NodeId, axis: usize) -> Option<Crossing> {
        let (lattice, probe) = (self.builder.lattice, &self.builder.probe);
        let (feet, envelope) = (self.spot(edge).position, JumpEnvelope::new(&probe.world.profile, true));
        let Bounds { min, max } = self.trigger.bounds;
        let fills_height = max.z > feet.z + envelope.rise && min.z < feet.z + probe.crouched.height();
        let offset = if fills_height { self.offset_to_wall(edge, axis)? } else { Vec2::ZERO };
        let floor_in = |cells: i32| {
            let below = lattice.in_cell(lattice[edge].cell + AXES[axis] * cells);
            let below = below.filter(|node| self.spot(*node).position.z <= feet.z + envelope.rise);
            below.max_by(|a, b| self.spot(*a).position.z.total_cmp(&self.spot(*b).position.z))
        };
        let beyond =
            (2..=MAX_CELLS_CROSSED).filter_map(floor_in).find(|node| self.side_of.contains_key(node))?;
        let back_from = |node: NodeId, direction| {
            let has_room =
                |end: &NodeId| self.builder.around(self.spot(*end).position, SHORTEST_LINK).is_empty();
            RUN_UP_CELLS.into_iter().map(|cells| lattice.along(node, direction, cells)).find(has_room)
        };
        let ends = [back_from(edge, -AXES[axis])?, back_from(beyond, AXES[axis])?];
        (self.side_of.get(&ends[0])? != self.side_of.get(&ends[1])?).then_some(Crossing { ends, offset })
    }

    /// Links the first of some crossings that a player makes, and tries those in the open first.
    fn cross(&mut self, mut crossings: Vec<Crossing>) {
        crossings.sort_by_key(|Crossing { ends, .. }| {
            let [from, to] = ends.map(|end| self.spot(end));
            (
                self.builder.clearance.is_tight(ends[0]),
                (from.position.xy().distance(to.position.xy()) / SPACING) as u32,
                *ends,
            )
        });
        let proved = crossings.iter().step_by(crossings.len().div_ceil(MAX_TRIES)).find_map(|crossing| {
            let [from, to] = crossing.ends.map(|end| self.vertex_beside(end, crossing.offset));
            let (from, to) = (from?, to?);
            Some((crossing.ends, self.prove_crossing(&from.spot, &to.spot)?, [from, to]))
        });
        let Some((ends, proof, vertices)) = proved else { return };
        let [from, to] = vertices.map(|vertex| {
            let side = self.side_of[&vertex.node];
            let vertex = self.builder.add(vertex);
            self.sides[side].push(vertex);
            vertex
        });
        let spots = [from, to].map(|end| self.builder.graph[end].spot);
        if let Some(back) = self.prove_crossing(&spots[1], &spots[0]) {
            self.builder.link(to, from, back);
        }
        self.builder.link(from, to, proof);
        // They are joined to their sides at once, so that the way back is not made a second time.
        for (end, vertex) in ends.into_iter().zip([from, to]) {
            let others =
                Vec::from_iter(self.sides[self.side_of[&end]].iter().copied().filter(|it| *it != vertex));
            if !self.walk_round(vertex, &others) {
                self.remove([from, to]);
                return;
            }
        }
    }

    fn vertex_beside(&self, node: NodeId, offset: Vec2) -> Option<Vertex> {
        let (mut vertex, probe) = (self.builder.vertex_on(node), &self.builder.probe);
        if offset != Vec2::ZERO {
            vertex.spot =
                probe.snapped(probe.stride(&vertex.spot, self.spot(node).position.xy() + offset).ok()?);
        }
        Some(vertex)
    }

    fn remove(&mut self, vertices: [VertexId; 2]) {
        for side in &mut self.sides {
            side.retain(|vertex| !vertices.contains(vertex));
        }
        for vertex in vertices {
            self.builder.remove(vertex);
        }
    }

    fn prove_crossing(&self, from: &Spot, to: &Spot) -> Option<Proof> {
        let world = self.builder.probe.world;
        if !self.touches(&[from.position, to.position], false, 0.5) {
            return prover::find_walk(world, from, to);
        }
        let paces =
            [false, true].into_iter().filter(|sprint| !sprint || world.profile.body.sprint_speed.is_some());
        let jumps = paces.cartesian_product(TAKE_OFF_SECONDS).map(|(sprint, at)| {
            (LinkKind::CrouchJump, Technique { sprint, jump_at: Some(at), ..Technique::default() })
        });
        let moves = [(LinkKind::Crouch, Technique::default())].into_iter().chain(jumps);
        let mut proofs =
            moves.filter_map(|(kind, technique)| prover::verify_move(world, from, to, kind, technique));
        proofs.find(|proof| {
            from.flat_distance(to) <= LONGEST_LINK && !self.move_touches([from, to], proof, MARGIN)
        })
    }

    /// Joins a vertex to the nearest of some others on its side, by walks. Returns whether that worked.
    fn walk_round(&mut self, from: VertexId, ends: &[VertexId]) -> bool {
        let graph = &self.builder.graph;
        let has_room = |vertex: &&VertexId| graph.edges(**vertex).count() < MAX_DEGREE;
        let ends = FxHashMap::from_iter(ends.iter().filter(has_room).map(|end| (graph[*end].node, *end)));
        let path = self.path_to(graph[from].node, |node| ends.contains_key(&node));
        let Some(path) = path.filter(|_| has_room(&&from)) else { return false };
        let to = ends[&path[path.len() - 1]];
        let mut spots = Vec::from_iter(path.iter().map(|node| self.builder.vertex_on(*node).spot));
        spots[0] = graph[from].spot;
        spots.push(graph[to].spot);
        let Some(hops) = self.pull_string(&spots) else { return false };
        let mut last = from;
        for (index, [there, back]) in hops {
            let next = path.get(index).map_or(to, |node| self.builder.add(self.builder.vertex_on(*node)));
            self.builder.link(last, next, there);
            self.builder.link(next, last, back);
            last = next;
        }
        true
    }

    /// The best path within one side to a node that `is_end`.
    fn path_to(&self, start: NodeId, is_end: impl Fn(NodeId) -> bool) -> Option<Vec<NodeId>> {
        const CRAMPED_PENALTY: f32 = 4.0;
        let mut search = RouteSearch::sparse();
        search.start_at(start.index(), ());
        while let Some((index, spent)) = search.settle() {
            let at = NodeId::new(index);
            if is_end(at) {
                let mut path = Vec::from_iter(search.path_back(index).map(NodeId::new));
                path.reverse();
                return Some(path);
            }
            for next in self.builder.lattice[at].neighbours().filter(|next| self.side_of.contains_key(next)) {
                let is_cramped =
                    self.builder.clearance.is_tight(next) || self.is_inside(&self.spot(next), WIDE_MARGIN);
                search.relax(next.index(), spent + if is_cramped { CRAMPED_PENALTY } else { 1.0 }, ());
            }
        }
        None
    }

    /// The fewest walks that follow some spots from the first to the last: the index at which each ends, and its
    /// proofs there and back.
    fn pull_string(&self, spots: &[Spot]) -> Option<Vec<(usize, [Proof; 2])>> {
        let (mut hops, mut at, last) = (Vec::new(), 0, spots.len() - 1);
        while at < last {
            let walk_to = |(margin, index): (f32, usize)| {
                let (from, to) = (&spots[at], &spots[index]);
                let is_clear = from.flat_distance(to) >= SHORTEST_LINK
                    && (index == last || to.flat_distance(&spots[last]) >= SHORTEST_LINK)
                    && !self.touches(&[from.position, to.position], from.is_low && to.is_low, margin);
                Some((index, is_clear.then(|| self.builder.walk_both_ways(from, to, false))??))
            };
            let hop = [WIDE_MARGIN, MARGIN, 0.0]
                .into_iter()
                .cartesian_product((at + 1..=last).rev())
                .find_map(walk_to)?;
            at = hop.0;
            hops.push(hop);
        }
        Some(hops)
    }
}
