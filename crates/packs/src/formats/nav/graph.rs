//! Converting a nav mesh to a [`WaypointGraph`]: either area for area, or with enough nodes that a bot can steer
//! straight from each to the next.

use glam::{Vec2, Vec3};
use itertools::iproduct;
use rustc_hash::FxHashMap;
use waysmith_level::{EdgeMove, GraphNode, NodeFlag, PlayerSize, WaypointGraph};

use super::area::{CROUCH, HidingSpot, NavArea, OUTWARDS, Portal};
use super::file::{NavFile, NavLadder};
use crate::formats::graph::graph_from_links;
use crate::formats::limits::is_in_world;
use crate::report::ExportReport;

/// The highest step that the games' bots walk up and down.
const STEP_HEIGHT: f32 = 18.0;
/// Longer walks are subdivided, because bots lose track of a distant waypoint.
const MAX_EDGE_LENGTH: f32 = 224.0;
/// No real area is so large that a walk across it has more segments.
const MAX_SEGMENTS: f32 = 32.0;
/// A wider area gets a grid of nodes, since its corners would be out of a bot's range from its middle.
const MAX_CELL_WIDTH: f32 = 320.0;
const MAX_CELLS_PER_SIDE: f32 = 8.0;

fn node_on(area: &NavArea, feet: Vec3) -> GraphNode {
    let mut node = GraphNode { id: area.id, feet, ..GraphNode::default() };
    if area.attributes & CROUCH != 0 {
        node.flags.insert(NodeFlag::Crouch);
    }
    node
}

fn ladder_move() -> EdgeMove {
    EdgeMove { climbs_ladder: true, ..EdgeMove::default() }
}

impl NavFile {
    fn valid_areas(&self) -> impl Iterator<Item = &NavArea> {
        self.areas.iter().filter(|area| area.is_valid())
    }

    /// A node in the middle of each area, and an edge for each connection and ladder.
    pub(crate) fn to_area_graph(&self) -> WaypointGraph {
        let climbs = self.ladders.iter().flat_map(|ladder| {
            let both_ways = |top: u32| [[ladder.bottom_area, top], [top, ladder.bottom_area]];
            ladder.top_areas.into_iter().flat_map(both_ways).map(|ids| (ids, ladder_move()))
        });
        let walks = self
            .valid_areas()
            .flat_map(|area| area.neighbours().map(|(_, to)| ([area.id, to], EdgeMove::default())));
        let nodes = self.valid_areas().map(|area| node_on(area, area.centre())).collect();
        graph_from_links(nodes, climbs.chain(walks))
    }

    pub(crate) fn report_graph_losses(&self, report: &mut ExportReport) {
        report.add_unsupported("hiding spots", self.areas.iter().map(|area| area.hiding_spots.0.len()).sum());
        report.add_unsupported("names of places", self.header.places.0.len());
    }

    /// A node in the middle of each area and of each portal, and at both ends of each ladder.
    pub(crate) fn to_waypoint_graph(&self, player: &PlayerSize) -> WaypointGraph {
        let areas = Vec::from_iter(self.valid_areas());
        let indices = FxHashMap::from_iter(areas.iter().enumerate().map(|(index, area)| (area.id, index)));
        let mut builder = MeshGraphBuilder::default();
        // These come first, so that an area's index is that of its middle node.
        for area in &areas {
            let mut middle = node_on(area, area.centre());
            let sniping = HidingSpot::GOOD_FOR_SNIPING | HidingSpot::IDEAL_FOR_SNIPING;
            if area.hiding_spots.0.iter().any(|spot| spot.flags & sniping != 0) {
                middle.flags.insert(NodeFlag::Sniper);
            }
            builder.add_node(middle);
        }
        for (middle, area) in areas.iter().enumerate() {
            builder.add_grid(middle, area);
        }
        for (from, area) in areas.iter().enumerate() {
            for (_, id) in area.neighbours() {
                if let Some(&to) = indices.get(&id)
                    && to != from
                {
                    builder.add_connection([from, to], [area, areas[to]], player);
                }
            }
        }
        for ladder in self.ladders.iter().filter(|it| is_in_world(it.top) && is_in_world(it.bottom)) {
            builder.add_ladder(ladder, &indices, player);
        }
        graph_from_links(builder.nodes, builder.links.into_iter())
    }
}

#[derive(Default)]
struct MeshGraphBuilder {
    /// A node's id is its index.
    nodes: Vec<GraphNode>,
    links: Vec<([u32; 2], EdgeMove)>,
    /// The node in the portal between two areas, which both directions share. The lower index comes first.
    portals: FxHashMap<[usize; 2], usize>,
    /// All nodes along the walk between two nodes, which both directions share. The lower index comes first.
    walks: FxHashMap<[usize; 2], Vec<usize>>,
}

impl MeshGraphBuilder {
    fn add_node(&mut self, node: GraphNode) -> usize {
        let index = self.nodes.len();
        self.nodes.push(GraphNode { id: index as u32, ..node });
        index
    }

    fn add_edge(&mut self, from: usize, to: usize, motion: EdgeMove) {
        self.links.push(([from as u32, to as u32], motion));
    }

    /// Joins the middles of two areas: through their portal if they are level, or else by a jump or a drop.
    fn add_connection(
        &mut self,
        [from, to]: [usize; 2],
        [from_area, to_area]: [&NavArea; 2],
        player: &PlayerSize,
    ) {
        let Portal { ends: [near, far], outwards, .. } = from_area.portal_to(to_area);
        let gap = near.truncate().distance(far.truncate());
        if (far.z - near.z).abs() <= STEP_HEIGHT && gap <= player.width {
            let key = [from.min(to), from.max(to)];
            let portal = self.portals.get(&key).copied().unwrap_or_else(|| {
                let lower_area = if from_area.attributes & CROUCH != 0 { from_area } else { to_area };
                self.add_node(node_on(lower_area, near.midpoint(far)))
            });
            self.portals.insert(key, portal);
            self.add_walk(from, portal, from_area);
            self.add_walk(portal, to, to_area);
            return;
        }
        let beside = |area: &NavArea, edge: Vec3, by: f32| {
            node_on(area, area.nearest(edge.truncate() + outwards * by))
        };
        let is_drop = far.z < near.z && gap <= 2.0 * player.width;
        let run_up = if far.z > near.z + STEP_HEIGHT { 1.25 * player.width } else { 0.25 * player.width };
        let start = self.add_node(beside(from_area, near, -run_up));
        let end = self.add_node(beside(to_area, far, player.width));
        self.add_walk(from, start, from_area);
        self.add_edge(start, end, EdgeMove { jump_at: (!is_drop).then_some(0.0), ..EdgeMove::default() });
        self.add_walk(end, to, to_area);
    }

    /// `middles` has the middle node of each area, by the area's id.
    fn add_ladder(&mut self, ladder: &NavLadder, middles: &FxHashMap<u32, usize>, player: &PlayerSize) {
        let offset = OUTWARDS[ladder.facing as usize % 4].extend(0.0) * (player.width / 2.0 + 1.0);
        let [bottom, top] = [ladder.bottom, ladder.top].map(|end| GraphNode {
            feet: Vec3::from(end) + offset,
            flags: [NodeFlag::Ladder].into(),
            ..GraphNode::default()
        });
        let (bottom, top) = (self.add_node(bottom), self.add_node(top));
        let landings = ladder.top_areas.iter().map(|id| (top, id)).chain([(bottom, &ladder.bottom_area)]);
        let landings = landings.filter_map(|(end, id)| Some((end, *middles.get(id)?)));
        for (a, b) in landings.chain([(bottom, top)]) {
            self.add_edge(a, b, ladder_move());
            self.add_edge(b, a, ladder_move());
        }
    }

    /// Covers a wide area with a grid of nodes, joined to each other and to its middle.
    fn add_grid(&mut self, middle: usize, area: &NavArea) {
        let [min, max] = area.corners();
        let counts = ((max - min) / MAX_CELL_WIDTH).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_CELLS_PER_SIDE));
        let [columns, rows] = counts.to_array().map(|count| count as usize);
        let mut cells = Vec::new();
        for (y, x) in iproduct!(0..rows, 0..columns) {
            let at = Vec2::new(x as f32, y as f32) + 0.5;
            let is_middle = 2.0 * at == counts;
            let cell = if is_middle {
                middle
            } else {
                self.add_node(node_on(area, area.nearest(min + (max - min) * at / counts)))
            };
            let neighbours = [
                (x > 0).then(|| cells[cells.len() - 1]),
                (y > 0).then(|| cells[cells.len() - columns]),
                (!is_middle && (x, y) == (columns / 2, rows / 2)).then_some(middle),
            ];
            for neighbour in neighbours.into_iter().flatten() {
                self.add_walk(cell, neighbour, area);
                self.add_walk(neighbour, cell, area);
            }
            cells.push(cell);
        }
    }

    /// Adds the edges of a straight walk across an area, subdivided if it is long.
    fn add_walk(&mut self, from: usize, to: usize, area: &NavArea) {
        let ends = [from.min(to), from.max(to)];
        let mut path = self.walks.get(&ends).cloned().unwrap_or_else(|| self.subdivide(ends, area));
        if from > to {
            path.reverse();
        }
        let motion = EdgeMove { crouches: area.attributes & CROUCH != 0, ..EdgeMove::default() };
        for pair in path.windows(2) {
            self.add_edge(pair[0], pair[1], motion);
        }
    }

    fn subdivide(&mut self, ends: [usize; 2], area: &NavArea) -> Vec<usize> {
        let [a, b] = ends.map(|end| self.nodes[end].feet);
        let segments = (a.distance(b) / MAX_EDGE_LENGTH).ceil().min(MAX_SEGMENTS);
        let mut path = vec![ends[0]];
        for segment in 1..segments as u32 {
            path.push(self.add_node(node_on(area, a.lerp(b, segment as f32 / segments))));
        }
        path.push(ends[1]);
        self.walks.insert(ends, path.clone());
        path
    }
}
