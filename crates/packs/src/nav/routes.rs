//! A mesh as a graph: area for area, or with stations that a bot can steer straight between.

use glam::{Vec2, Vec3};
use itertools::iproduct;
use rustc_hash::FxHashMap;
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, NodeFlag, PlayerSize, WaypointGraph};

use super::{Area, CROUCH, Crossing, NavFile};
use crate::ExportReport;
use crate::bytes::is_in_world;
use crate::pack::sketch_of;

/// What the games' bots walk up and down.
const STEP: f32 = 18.0;
/// Longer legs are divided, for bots that lose sight of a far waypoint.
const LONGEST_LEG: f32 = 224.0;
/// No real area is so large that a leg across it has more parts.
const MOST_PARTS: f32 = 32.0;
const WIDEST_CELL: f32 = 320.0;
/// Along one side.
const MOST_CELLS: f32 = 8.0;
const SNIPING: u8 = 2 | 4;

fn station(area: &Area, feet: Vec3) -> GraphNode {
    GraphNode {
        id: area.id,
        feet,
        claims: (area.attributes & CROUCH != 0).then_some(NodeFlag::Crouch).into_iter().collect(),
        ..GraphNode::default()
    }
}

impl NavFile {
    fn sound_areas(&self) -> impl Iterator<Item = &Area> + Clone {
        self.areas.iter().filter(|area| area.is_sound())
    }

    pub(crate) fn outline(&self) -> WaypointGraph {
        let walks = self
            .sound_areas()
            .flat_map(|area| area.neighbours().map(|(_, to)| ([area.id, to], EdgeMove::default())));
        let climbs = self.ladders.iter().flat_map(|ladder| {
            let both_ways = |top: u32| [[ladder.bottom_area, top], [top, ladder.bottom_area]];
            ladder
                .top_areas
                .into_iter()
                .flat_map(both_ways)
                .map(|ids| (ids, EdgeMove { climbs_ladder: true, ..EdgeMove::default() }))
        });
        sketch_of(self.sound_areas().map(|area| station(area, area.centre())).collect(), climbs.chain(walks))
    }

    pub(crate) fn tell_unsketched(&self, report: &mut ExportReport) {
        report.cannot_say("hiding spots", self.areas.iter().map(|area| area.hiding_spots.0.len()).sum());
        report.cannot_say("names of places", self.header.places.0.len());
    }

    /// A station in the middle of each area and of each crossing, and at both ends of each ladder.
    pub(crate) fn routes(&self, player: &PlayerSize) -> WaypointGraph {
        let areas = Vec::from_iter(self.sound_areas());
        let indices = FxHashMap::from_iter(areas.iter().enumerate().map(|(index, area)| (area.id, index)));
        let mut drawing = Drawing::default();
        for area in &areas {
            let index = drawing.add(station(area, area.centre()));
            let is_post = area.hiding_spots.0.iter().any(|spot| spot.flags & SNIPING != 0);
            drawing.0.stations[index].claims.extend(is_post.then_some(NodeFlag::Sniper));
        }
        areas.iter().enumerate().for_each(|(middle, area)| drawing.spread(middle, area));
        let mut doorways = FxHashMap::default();
        for (from, area) in areas.iter().enumerate() {
            for to in
                area.neighbours().filter_map(|(_, id)| indices.get(&id).copied()).filter(|to| *to != from)
            {
                let Crossing { ends: [near, far], outwards, .. } = area.crossing(areas[to]);
                if (far.z - near.z).abs() <= STEP && near.truncate().distance(far.truncate()) <= player.width
                {
                    let middle = station(
                        if area.attributes & CROUCH != 0 { area } else { areas[to] },
                        near.midpoint(far),
                    );
                    let middle =
                        *doorways.entry([from.min(to), from.max(to)]).or_insert_with(|| drawing.add(middle));
                    drawing.walk(from, middle, area);
                    drawing.walk(middle, to, areas[to]);
                    continue;
                }
                let inside = |area: &Area, edge: Vec3, by: f32| {
                    station(area, area.nearest(edge.truncate() + outwards * by))
                };
                let is_drop =
                    far.z < near.z && near.truncate().distance(far.truncate()) <= 2.0 * player.width;
                let run_up = if far.z > near.z + STEP { 1.25 * player.width } else { 0.25 * player.width };
                let [start, end] = [inside(area, near, -run_up), inside(areas[to], far, player.width)]
                    .map(|it| drawing.add(it));
                drawing.walk(from, start, area);
                drawing.link(
                    start,
                    end,
                    EdgeMove { jump_at: (!is_drop).then_some(0.0), ..EdgeMove::default() },
                );
                drawing.walk(end, to, areas[to]);
            }
        }
        for ladder in
            self.ladders.iter().filter(|ladder| is_in_world(ladder.top) && is_in_world(ladder.bottom))
        {
            let off = [Vec3::NEG_Y, Vec3::X, Vec3::Y, Vec3::NEG_X][ladder.facing as usize % 4]
                * (player.width / 2.0 + 1.0);
            let rung = |at: [f32; 3]| GraphNode {
                id: ladder.bottom_area,
                feet: Vec3::from(at) + off,
                claims: [NodeFlag::Ladder].into(),
                ..GraphNode::default()
            };
            let [bottom, top] = [ladder.bottom, ladder.top].map(|at| drawing.add(rung(at)));
            let landings = ladder.top_areas.iter().map(|id| (top, id)).chain([(bottom, &ladder.bottom_area)]);
            let landings = landings.filter_map(|(rung, id)| Some((rung, *indices.get(id)?)));
            for (a, b) in landings.chain([(bottom, top)]).flat_map(|(a, b)| [(a, b), (b, a)]) {
                drawing.link(a, b, EdgeMove { climbs_ladder: true, ..EdgeMove::default() });
            }
        }
        let links = drawing.0.legs.iter().map(|leg| (leg.ends.map(|end| end as u32), leg.motion));
        let stations =
            drawing.0.stations.iter().zip(0..).map(|(station, id)| GraphNode { id, ..station.clone() });
        sketch_of(stations.collect(), links)
    }
}

/// With the stations that divide each long walk, which its two directions share.
#[derive(Default)]
struct Drawing(WaypointGraph, FxHashMap<[usize; 2], Vec<usize>>);

impl Drawing {
    fn add(&mut self, station: GraphNode) -> usize {
        self.0.stations.push(station);
        self.0.stations.len() - 1
    }

    fn link(&mut self, from: usize, to: usize, motion: EdgeMove) {
        self.0.legs.push(GraphEdge { ends: [from, to], motion });
    }

    /// A grid over an area whose corners would be out of a bot's range from its middle.
    fn spread(&mut self, middle: usize, area: &Area) {
        let [min, max] = area.span();
        let counts = ((max - min) / WIDEST_CELL).ceil().clamp(Vec2::ONE, Vec2::splat(MOST_CELLS));
        let [columns, rows] = counts.to_array().map(|count| count as usize);
        let mut cells = Vec::new();
        for (y, x) in iproduct!(0..rows, 0..columns) {
            let (at, is_central) = (Vec2::new(x as f32, y as f32) + 0.5, (x, y) == (columns / 2, rows / 2));
            let is_middle = 2.0 * at == counts;
            let own = if is_middle {
                middle
            } else {
                self.add(station(area, area.nearest(min + (max - min) * at / counts)))
            };
            let earlier =
                [(x > 0).then(|| cells[cells.len() - 1]), (y > 0).then(|| cells[cells.len() - columns])];
            for other in earlier.into_iter().flatten().chain((is_central && !is_middle).then_some(middle)) {
                self.walk(own, other, area);
                self.walk(other, own, area);
            }
            cells.push(own);
        }
    }

    fn walk(&mut self, from: usize, to: usize, over: &Area) {
        let ends = [from.min(to), from.max(to)];
        let [a, b] = ends.map(|end| self.0.stations[end].feet);
        let parts = (a.distance(b) / LONGEST_LEG).ceil().min(MOST_PARTS);
        let mut way = self.1.get(&ends).cloned().unwrap_or_else(|| {
            let between =
                (1..parts as u32).map(|part| self.add(station(over, a.lerp(b, part as f32 / parts))));
            [ends[0]].into_iter().chain(between).chain([ends[1]]).collect()
        });
        self.1.insert(ends, way.clone());
        if from > to {
            way.reverse();
        }
        let motion = EdgeMove { crouches: over.attributes & CROUCH != 0, ..EdgeMove::default() };
        way.windows(2).for_each(|pair| self.link(pair[0], pair[1], motion));
    }
}
