//! Placing vertices. In: the anchors and the distance field. Out: a graph without links.
//!
//! Each anchor gets a vertex. The rest is a greedy disc cover: nodes are visited in order of clearance, first to
//! space vertices out along the middles of rooms and corridors, and then to cover whatever floor is left.

use waysmith_sim::Medium;
use waysmith_sim::dynamic_states::required_at;

use super::builder::GraphBuilder;
use super::graph::{SHORTEST_LINK, Vertex, VertexId};
use crate::anchors::{Anchor, AnchorKind};
use crate::survey::{Lattice, NodeId, SPACING};

/// No floor is further than this from a vertex, so neighbours are never too far apart to link.
const COVER_RADIUS: f32 = 122.0;
/// The distance between vertices where there is no clearance at all. Clearance is added to it.
const TIGHT_SPACING: f32 = 96.0;
/// The distance between vertices in the open. A triangle with this side has no point beyond [`COVER_RADIUS`].
const WIDE_SPACING: f32 = 178.0;
/// A vertex does not cover floor that is further above or below it.
const COVER_HEIGHT: f32 = 34.0;
/// The limit for flat floor is lower, so that a platform or a landing gets a vertex of its own.
const COVER_HEIGHT_ON_FLAT: f32 = 10.0;
/// A vertex at the edge of a room moves inwards until it has this clearance.
const WANTED_CLEARANCE: f32 = 2.0 * SPACING;
/// A map with room for fewer vertices than this gets them closer together.
const MIN_VERTICES: f32 = 16.0;
/// Empty floor with this much clearance is worth fetching a box for.
const CLEARANCE_WORTH_A_BOX: f32 = 3.0 * SPACING;
/// A smaller zone beside a door is a corner that its leaf cuts off, and not a closet.
const SMALLEST_CLOSET: u32 = 6;

/// Adds vertices for the anchors from `first_anchor` on, and for the floor that `is_new`.
pub fn place(
    builder: &mut GraphBuilder,
    anchors: &[Anchor],
    first_anchor: usize,
    is_new: impl Fn(NodeId) -> bool,
) {
    let node_count = builder.lattice.nodes.len();
    let room_per_vertex = (node_count as f32 / MIN_VERTICES).sqrt() * SPACING;
    let scale = (room_per_vertex / COVER_RADIUS).clamp(0.3, 1.0);
    let mut cover = Cover::new(node_count, WIDE_SPACING * scale);
    for vertex in builder.graph.node_weights() {
        cover.add(builder, vertex);
    }

    // The two ends of a lift ride must stay in line, so they come first and other anchors share their vertices.
    let is_on_lift = |index: usize| {
        let pair = &anchors[index.saturating_sub(1)..=index];
        pair.iter().any(|anchor| matches!(anchor.kind, AnchorKind::PairStart { ride: Some(_) }))
    };
    let (on_lifts, others): (Vec<_>, Vec<_>) =
        anchors.iter().enumerate().skip(first_anchor).partition(|(index, _)| is_on_lift(*index));
    for (index, anchor) in on_lifts.into_iter().chain(others) {
        place_anchor(builder, &mut cover, index, anchor);
    }

    let nodes = builder.clearance.best_first.iter().copied().filter(|node| is_new(*node));
    for node in nodes.clone() {
        let spacing = (TIGHT_SPACING + builder.clearance.at(node)).min(WIDE_SPACING);
        if cover.distances[node.index()] > spacing * scale
            && builder.clearance.is_firm(node)
            && move_inwards(builder, node) == node
        {
            place_near(builder, &mut cover, node);
        }
    }
    for node in nodes {
        if cover.distances[node.index()] > COVER_RADIUS * scale {
            place_near(builder, &mut cover, move_inwards(builder, node));
        }
    }

    for id in builder.unfixed() {
        let vertex = &builder.graph[id];
        if vertex.anchors.is_empty() && is_marginal(builder, vertex.node) {
            builder.graph[id].is_essential = false;
        }
    }
}

/// Whether another essential vertex is near enough to cover this one's spot.
pub fn is_covered_by_another(builder: &GraphBuilder, id: VertexId) -> bool {
    let position = builder.graph[id].spot.position;
    let covers =
        |other: &Vertex| other.is_essential && (other.spot.position.z - position.z).abs() <= COVER_HEIGHT;
    builder
        .around(position, COVER_RADIUS)
        .into_iter()
        .any(|other| other != id && covers(&builder.graph[other]))
}

/// Whether the floor at a node is worth a waypoint only if a route leads over it.
fn is_marginal(builder: &GraphBuilder, node: NodeId) -> bool {
    let GraphBuilder { survey, lattice, zones, clearance, .. } = builder;
    let is_wall_top = node >= survey.first_beyond_boxes && clearance.at(node) < CLEARANCE_WORTH_A_BOX;
    let is_behind_door_leaf = zones.zone_size(node) < SMALLEST_CLOSET
        && lattice[node].neighbours().any(|next| !zones.is_unconditional(next));
    is_wall_top || is_behind_door_leaf || clearance.is_obstructed(node)
}

fn place_near(builder: &mut GraphBuilder, cover: &mut Cover, node: NodeId) {
    let vertex = builder.vertex_near(node);
    let is_essential = !builder.probe.hurts(&vertex.spot)
        && vertex.spot.medium != Medium::Ladder
        && builder.clearance.is_firm(node);
    cover.add(builder, &vertex);
    builder.add(Vertex { is_essential, ..vertex });
}

/// Adds a vertex for an anchor, or reuses one that is too near to link to.
fn place_anchor(builder: &mut GraphBuilder, cover: &mut Cover, index: usize, anchor: &Anchor) {
    let world = builder.probe.world;
    let spot = builder.probe.with_support(&anchor.spot, |probe| probe.snapped(anchor.spot));
    // A lift's floor and the bottom of its shaft are two floors, however close together.
    let is_on_same_floor = |id: &VertexId| {
        let other = &builder.graph[*id].spot;
        (other.position.z - spot.position.z).abs() < 1.0
            || required_at(world, other) == required_at(world, &spot)
    };
    if let Some(id) = builder.around(spot.position, SHORTEST_LINK + 1.0).into_iter().find(is_on_same_floor) {
        builder.graph[id].is_essential |= anchor.is_essential;
        builder.graph[id].anchors.push(index);
    } else if let Some(node) = builder.survey.node_under(&builder.probe, &spot) {
        let vertex = Vertex { spot, node, anchors: vec![index], is_essential: anchor.is_essential };
        cover.add(builder, &vertex);
        builder.add(vertex);
    }
}

/// Climbs the distance field for a few steps, on level floor of one zone, until the clearance is enough.
fn move_inwards(builder: &GraphBuilder, start: NodeId) -> NodeId {
    let (lattice, zones) = (builder.lattice, builder.zones);
    let is_level = |node: &NodeId| {
        (lattice[*node].spot.position.z - lattice[start].spot.position.z).abs() < COVER_HEIGHT_ON_FLAT
            && zones.zone(*node) == zones.zone(start)
    };
    let score = |node: NodeId| builder.clearance.score(node).min(WANTED_CLEARANCE);
    let mut best = start;
    for _ in 0..2 {
        if score(best) == WANTED_CLEARANCE {
            break;
        }
        let near = lattice[best].neighbours().flat_map(|next| lattice[next].neighbours().chain([next]));
        best = near
            .filter(is_level)
            .fold(best, |best, node| if score(node) > score(best) { node } else { best });
    }
    best
}

/// Whether the floor is level for two cells in each direction.
fn is_flat(lattice: &Lattice, node: NodeId) -> bool {
    let level_neighbour = |from: NodeId, side: usize| {
        lattice[from].adjacent[side]
            .filter(|next| (lattice[*next].spot.position.z - lattice[node].spot.position.z).abs() < 0.5)
    };
    (0..4).all(|side| level_neighbour(node, side).and_then(|next| level_neighbour(next, side)).is_some())
}

/// How far each node is from the nearest vertex that covers it.
struct Cover {
    distances: Vec<f32>,
    /// Distances beyond this are not recorded.
    radius: f32,
    /// For each node, the `generation` of the last search that visited it.
    visited: Vec<u32>,
    generation: u32,
    /// A reused buffer for one breadth-first layer: each node with its distance and its height difference.
    layer: Vec<(NodeId, f32, f32)>,
    next_layer: Vec<NodeId>,
}

impl Cover {
    fn new(node_count: usize, radius: f32) -> Self {
        Self {
            distances: vec![f32::MAX; node_count],
            radius,
            visited: vec![0; node_count],
            generation: 0,
            layer: Vec::new(),
            next_layer: Vec::new(),
        }
    }

    /// Records a vertex by a breadth-first search, so that it covers nothing behind a wall or a door.
    fn add(&mut self, builder: &GraphBuilder, vertex: &Vertex) {
        let (lattice, zones) = (builder.lattice, builder.zones);
        self.generation += 1;
        let Self { radius, generation, ref mut layer, ref mut next_layer, .. } = *self;
        let (distances, visited) = (&mut self.distances[..], &mut self.visited[..]);
        next_layer.clear();
        next_layer.push(vertex.node);
        for _ in 0..=(1.5 * radius / SPACING) as u32 {
            // A whole layer is measured before any of it is tested, so that its memory loads overlap.
            layer.clear();
            layer.extend(next_layer.drain(..).map(|node| {
                let spot = &lattice[node].spot;
                (node, spot.flat_distance(&vertex.spot), (spot.position.z - vertex.spot.position.z).abs())
            }));
            for &(node, distance, height) in &*layer {
                if distance > radius || height > COVER_HEIGHT {
                    continue;
                }
                if height <= COVER_HEIGHT_ON_FLAT
                    || (distance < distances[node.index()] && !is_flat(lattice, node))
                {
                    distances[node.index()] = distances[node.index()].min(distance);
                }
                // The search may enter a doorway, but not leave it again.
                let is_outside_doorway = zones.is_unconditional(node);
                for next in lattice[node].neighbours() {
                    if (is_outside_doorway || !zones.is_unconditional(next))
                        && visited[next.index()] != generation
                    {
                        visited[next.index()] = generation;
                        next_layer.push(next);
                    }
                }
            }
        }
    }
}
