//! Choosing waypoints: one on each anchor, then the roomiest places until all the floor
//! is near one.

use waysmith_sim::Medium;
use waysmith_sim::dynamic_states::required_at;

use super::builder::{GraphBuilder, Point, PointId, SHORTEST_LINK};
use crate::anchors::{Anchor, Purpose};
use crate::survey::{Lattice, NodeId, SPACING};

/// No floor is further than this from a waypoint, so neighbours are never too far apart to link.
const COVER_RADIUS: f32 = 122.0;
/// The distance between waypoints where there is no clearance at all. Clearance adds to it.
const TIGHT_SPACING: f32 = 96.0;
/// The distance in the open. Triangles with this side have no point beyond [`COVER_RADIUS`].
const WIDE_SPACING: f32 = 178.0;
/// A waypoint does not serve floor that is further above or below it.
const HEIGHT_SERVED: f32 = 34.0;
/// Nor, on a platform or a landing, floor that is a step away.
const HEIGHT_SERVED_ON_PLATEAU: f32 = 10.0;
/// The clearance that a waypoint at the fringe of a room moves inwards to gain.
const COMFORTABLE: f32 = 2.0 * SPACING;
/// A level with room for fewer waypoints than this gets them closer together.
const FEWEST_WAYPOINTS: f32 = 16.0;
/// The clearance from which floor is worth fetching a box for, even with nothing on it.
const WORTH_A_BOX: f32 = 3.0 * SPACING;
/// Less floor than this beside a gate is a corner that its leaf cuts off, and no closet.
const FEWEST_NODES_BEHIND_A_DOOR: u32 = 6;

/// For the anchors from `first_anchor` on, and the floor that `is_new`.
pub fn place(
    draft: &mut GraphBuilder,
    anchors: &[Anchor],
    first_anchor: usize,
    is_new: impl Fn(NodeId) -> bool,
) {
    let lattice = draft.lattice;
    let room_per_waypoint = (lattice.nodes.len() as f32 / FEWEST_WAYPOINTS).sqrt() * SPACING;
    let scale = (room_per_waypoint / COVER_RADIUS).clamp(0.3, 1.0);
    let mut cover = Cover::new(lattice.nodes.len(), WIDE_SPACING * scale);
    draft.graph.node_weights().for_each(|point| cover.spread(draft, point));
    // The two ends of a ride must stay in line, so they come first and others give way to them.
    let is_aboard = |index: usize| {
        let pair = &anchors[index.saturating_sub(1)..=index];
        pair.iter().any(|anchor| matches!(anchor.purpose, Purpose::Before { ride: Some(_) }))
    };
    let (aboard, others): (Vec<_>, Vec<_>) =
        anchors.iter().enumerate().skip(first_anchor).partition(|(index, _)| is_aboard(*index));
    for (index, anchor) in aboard.into_iter().chain(others) {
        pin(draft, &mut cover, index, anchor);
    }

    let order = draft.clearance.order.iter().copied().filter(|node| is_new(*node));
    for node in order.clone() {
        let spacing = (TIGHT_SPACING + draft.clearance.at(node)).min(WIDE_SPACING);
        if cover.nearest[node.index()] > spacing * scale
            && draft.clearance.is_firm(node)
            && inwards(draft, node) == node
        {
            found(draft, &mut cover, node);
        }
    }
    for node in order {
        if cover.nearest[node.index()] > COVER_RADIUS * scale {
            found(draft, &mut cover, inwards(draft, node));
        }
    }
    for id in draft.unfixed() {
        let Point { node, ref anchors, .. } = draft.graph[id];
        let is_perch = node >= draft.survey.first_beyond_boxes && draft.clearance.at(node) < WORTH_A_BOX;
        let is_behind_a_leaf = draft.zones.size(node) < FEWEST_NODES_BEHIND_A_DOOR
            && lattice[node].neighbours().any(|next| !draft.zones.is_free(next));
        if anchors.is_empty() && (is_perch || is_behind_a_leaf || draft.clearance.is_obstructed(node)) {
            draft.graph[id].is_essential = false;
        }
    }
}

/// Whether another essential waypoint is near enough to serve this one's place.
pub fn has_stand_in(draft: &GraphBuilder, id: PointId) -> bool {
    let position = draft.graph[id].spot.position;
    let serves =
        |other: &Point| other.is_essential && (other.spot.position.z - position.z).abs() <= HEIGHT_SERVED;
    draft.around(position, COVER_RADIUS).into_iter().any(|other| other != id && serves(&draft.graph[other]))
}

fn found(draft: &mut GraphBuilder, cover: &mut Cover, node: NodeId) {
    let point = draft.point_near(node);
    let is_pleasant = !draft.ground_probe.hurts(&point.spot) && point.spot.medium != Medium::Ladder;
    cover.spread(draft, &point);
    draft.add(Point { is_essential: is_pleasant && draft.clearance.is_firm(node), ..point });
}

fn pin(draft: &mut GraphBuilder, cover: &mut Cover, index: usize, anchor: &Anchor) {
    let spot =
        draft.ground_probe.with_support(&anchor.spot, |ground_probe| ground_probe.snapped(anchor.spot));
    // A lift's floor and the bottom of its shaft are two floors, however close together.
    let is_on_its_floor = |twin: &PointId| {
        let (other, world) = (&draft.graph[*twin].spot, draft.ground_probe.world);
        (other.position.z - spot.position.z).abs() < 1.0
            || required_at(world, other) == required_at(world, &spot)
    };
    if let Some(twin) = draft.around(spot.position, SHORTEST_LINK + 1.0).into_iter().find(is_on_its_floor) {
        draft.graph[twin].is_essential |= anchor.is_essential;
        return draft.graph[twin].anchors.push(index);
    }
    if let Some(node) = draft.survey.node_under(&draft.ground_probe, &spot) {
        let point = Point { spot, node, anchors: vec![index], is_essential: anchor.is_essential };
        cover.spread(draft, &point);
        draft.add(point);
    }
}

/// The most comfortable node within a few steps, or the node itself if it is good enough.
fn inwards(draft: &GraphBuilder, start: NodeId) -> NodeId {
    let (lattice, clearance) = (draft.lattice, draft.clearance);
    let is_level = |node: &NodeId| {
        (lattice[*node].spot.position.z - lattice[start].spot.position.z).abs() < HEIGHT_SERVED_ON_PLATEAU
            && draft.zones.zone(*node) == draft.zones.zone(start)
    };
    let comfort = |node: NodeId| clearance.comfort(node).min(COMFORTABLE);
    let mut best = start;
    for _ in 0..2 {
        if comfort(best) == COMFORTABLE {
            break;
        }
        let near = lattice[best].neighbours().flat_map(|next| lattice[next].neighbours().chain([next]));
        best = near
            .filter(is_level)
            .fold(best, |best, node| if comfort(node) > comfort(best) { node } else { best });
    }
    best
}

/// Whether the floor is level for two cells all round.
fn is_plateau(lattice: &Lattice, node: NodeId) -> bool {
    let level_beside = |from: NodeId, side: usize| {
        lattice[from].beside[side]
            .filter(|next| (lattice[*next].spot.position.z - lattice[node].spot.position.z).abs() < 0.5)
    };
    (0..4).all(|side| level_beside(node, side).and_then(|next| level_beside(next, side)).is_some())
}

/// How far each node is from the nearest waypoint that serves it.
struct Cover {
    nearest: Vec<f32>,
    radius: f32,
    /// The number of the last spread that came by each node.
    visits: Vec<u32>,
    spreads: u32,
    /// The nodes that are equally many steps away, each with its distance and its rise.
    ring: Vec<(NodeId, f32, f32)>,
    next_ring: Vec<NodeId>,
}

impl Cover {
    fn new(nodes: usize, radius: f32) -> Self {
        Self {
            nearest: vec![f32::MAX; nodes],
            radius,
            visits: vec![0; nodes],
            spreads: 0,
            ring: Vec::new(),
            next_ring: Vec::new(),
        }
    }

    /// Walks outwards, so that a waypoint serves nothing behind a wall or a door.
    fn spread(&mut self, draft: &GraphBuilder, point: &Point) {
        self.spreads += 1;
        let Self { nearest, radius, visits, spreads, ring, next_ring } = self;
        let (nearest, visits, radius, spread) = (&mut nearest[..], &mut visits[..], *radius, *spreads);
        next_ring.clear();
        next_ring.push(point.node);
        for _ in 0..=(1.5 * radius / SPACING) as u32 {
            // All are measured before any is judged, so that their loads overlap.
            ring.clear();
            ring.extend(next_ring.drain(..).map(|node| {
                let spot = &draft.lattice[node].spot;
                (node, spot.flat_distance(&point.spot), (spot.position.z - point.spot.position.z).abs())
            }));
            for &(node, distance, rise) in &*ring {
                if distance > radius || rise > HEIGHT_SERVED {
                    continue;
                }
                if rise <= HEIGHT_SERVED_ON_PLATEAU
                    || (distance < nearest[node.index()] && !is_plateau(draft.lattice, node))
                {
                    nearest[node.index()] = nearest[node.index()].min(distance);
                }
                let is_free = draft.zones.is_free(node);
                draft.lattice[node].neighbours().for_each(|next| {
                    let stays_on_its_side = is_free || !draft.zones.is_free(next);
                    if stays_on_its_side && std::mem::replace(&mut visits[next.index()], spread) != spread {
                        next_ring.push(next);
                    }
                });
            }
        }
    }
}
