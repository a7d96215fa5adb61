//! Choosing waypoints: one on each spawn and pickup, then the roomiest places until all the floor
//! is near one.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::draft::{Draft, Point, PointId, SHORTEST_LINK};
use crate::anchors::Anchor;
use crate::footing::Medium;
use crate::survey::{Lattice, NodeId, Place, SPACING, cells_around};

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

pub fn place(draft: &mut Draft, anchors: &[Anchor]) {
    let lattice = draft.lattice;
    let room_per_waypoint = (lattice.nodes.len() as f32 / FEWEST_WAYPOINTS).sqrt() * SPACING;
    let scale = (room_per_waypoint / COVER_RADIUS).clamp(0.3, 1.0);
    let mut cover = Cover::new(lattice.nodes.len(), WIDE_SPACING * scale);
    for (index, anchor) in anchors.iter().enumerate() {
        pin(draft, &mut cover, index, anchor);
    }

    let mut order: Vec<NodeId> = lattice.ids().collect();
    order.sort_by_cached_key(|id| {
        (Reverse(draft.clearance.comfort(*id) as i32), lattice[*id].cell.y, lattice[*id].cell.x)
    });
    for &node in &order {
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
}

/// Whether another essential waypoint is near enough to serve this one's place.
pub fn has_stand_in(draft: &Draft, id: PointId) -> bool {
    let position = draft.graph[id].spot.position;
    let serves =
        |other: &Point| other.is_essential && (other.spot.position.z - position.z).abs() <= HEIGHT_SERVED;
    draft.around(position, COVER_RADIUS).into_iter().any(|other| other != id && serves(&draft.graph[other]))
}

fn found(draft: &mut Draft, cover: &mut Cover, node: NodeId) {
    let point = draft.point_near(node);
    let is_pleasant = !draft.footing.hurts(&point.spot) && point.spot.medium != Medium::Ladder;
    cover.spread(draft, &point);
    draft.add(Point { is_essential: is_pleasant && draft.clearance.is_firm(node), ..point });
}

fn pin(draft: &mut Draft, cover: &mut Cover, index: usize, anchor: &Anchor) {
    let (lattice, spot) = (draft.lattice, draft.footing.tidied(anchor.spot));
    if let Some(twin) = draft.around(spot.position, SHORTEST_LINK + 1.0).first() {
        return draft.graph[*twin].anchors.push(index);
    }
    let own = Place::nearest(spot);
    let around = cells_around(own.cell, 1);
    let mut nodes: Vec<NodeId> = around.flat_map(|cell| lattice.in_cell(cell)).collect();
    nodes.sort_by_key(|node| lattice[*node].spot.distance(&spot).to_bits());
    let joined = nodes.into_iter().find(|node| draft.footing.joins(&spot, &lattice[*node].spot));
    if let Some(node) = joined.or_else(|| lattice.find(&own)) {
        let point = Point { spot, node, anchors: vec![index], is_essential: true };
        cover.spread(draft, &point);
        draft.add(point);
    }
}

/// The most comfortable node within a few steps, or the node itself if it is good enough.
fn inwards(draft: &Draft, start: NodeId) -> NodeId {
    let (lattice, clearance) = (draft.lattice, &draft.clearance);
    let is_level = |node: &NodeId| {
        (lattice[*node].spot.position.z - lattice[start].spot.position.z).abs() < HEIGHT_SERVED_ON_PLATEAU
    };
    let mut best = start;
    for _ in 0..2 {
        let near = lattice[best].neighbours().flat_map(|next| lattice[next].neighbours().chain([next]));
        let comfort = |node: NodeId| clearance.comfort(node).min(COMFORTABLE);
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
    queue: VecDeque<(NodeId, u32)>,
}

impl Cover {
    fn new(nodes: usize, radius: f32) -> Self {
        Self {
            nearest: vec![f32::MAX; nodes],
            radius,
            visits: vec![0; nodes],
            spreads: 0,
            queue: VecDeque::new(),
        }
    }

    /// Walks outwards, so that a waypoint serves nothing behind a wall.
    fn spread(&mut self, draft: &Draft, point: &Point) {
        let most_steps = (1.5 * self.radius / SPACING) as u32;
        self.spreads += 1;
        self.queue.push_back((point.node, 0));
        while let Some((node, steps)) = self.queue.pop_front() {
            let spot = &draft.lattice[node].spot;
            let distance = spot.flat_distance(&point.spot);
            if distance > self.radius || (spot.position.z - point.spot.position.z).abs() > HEIGHT_SERVED {
                continue;
            }
            if (spot.position.z - point.spot.position.z).abs() <= HEIGHT_SERVED_ON_PLATEAU
                || !is_plateau(draft.lattice, node)
            {
                self.nearest[node.index()] = self.nearest[node.index()].min(distance);
            }
            for next in draft.lattice[node].neighbours().filter(|_| steps < most_steps) {
                if std::mem::replace(&mut self.visits[next.index()], self.spreads) != self.spreads {
                    self.queue.push_back((next, steps + 1));
                }
            }
        }
    }
}
