//! Packs for the Botrix plugin: for version 1.0 here, and for the [`puzzle`] mod of 2013.
//!
//! [`export`] takes what its bots can roam, clears the way for its [`binding`] of doors, and adds [`padding`] up to the
//! size at which they start to move.

mod binding;
mod marks;
mod numbers;
mod padding;
pub mod puzzle;

use numbers::Numbers;
use petgraph::visit::EdgeRef;
use waysmith_level::{Level, PlayerSize};

use crate::roaming::{Bot, Graph, add_take_offs, select};
use crate::way::{self, Path, Point, WayFile};
use crate::{ExportReport, PackError};

/// Under a low ceiling a waypoint is at this height, so that it stays in open space.
pub fn crouched_eye(player: &PlayerSize) -> f32 {
    if way::is_fortress(player) { 48.0 } else { 36.0 }
}

fn bot(player: &PlayerSize) -> Bot {
    Bot {
        heights: [way::habits(player).height, crouched_eye(player)],
        safe_fall: way::safe_fall(player),
        range: way::RANGE,
        is_agile: false,
        solves_puzzles: false,
    }
}

pub fn export(level: &Level) -> Result<(WayFile, ExportReport), PackError> {
    let numbers = Numbers::new(level);
    let (mut graph, mut report) = select(level, &bot(&level.player))?;
    report.take_offs = add_take_offs(level, &mut graph, way::habits(&level.player).touch_radius, |eye| {
        binding::is_reserved(level, &numbers, eye)
    });
    binding::favour_pairs(level, &numbers, &mut graph);
    let unpadded = graph.node_count();
    padding::pad(&mut graph, |eye| binding::is_reserved(level, &numbers, eye));
    report.added_waypoints = graph.node_count() - unpadded;
    binding::report(level, &numbers, &graph, &mut report);
    report.cannot_say("names of areas, which Botrix would mix up", level.areas.len());
    let mut way = written(level, &numbers, &graph);
    let mut stops_of = vec![Vec::new(); level.waypoints.len()];
    graph.node_indices().for_each(|id| stops_of[graph[id].source.index()].push(id.index()));
    let itself = (0..level.waypoints.len()).map(|index| (index, index));
    let pairs = level.sight_pairs().map(|(a, b)| (a.index(), b.index())).chain(itself);
    way.set_sight(
        pairs.flat_map(|(a, b)| itertools::iproduct!(&stops_of[a], &stops_of[b]).map(|(a, b)| [*a, *b])),
    );
    Ok((way, report))
}

/// With no areas and no visibility.
fn written(level: &Level, numbers: &Numbers, graph: &Graph) -> WayFile {
    let point = |id| {
        let (flags, argument) = marks::of_waypoint(level, numbers, graph, id);
        Point { position: graph[id].eye.into(), flags, area: 0, argument }
    };
    let points = Vec::from_iter(graph.node_indices().map(point));
    let paths = graph.node_indices().map(|from| {
        let mut paths = Vec::from_iter(graph.edges(from).map(|edge| {
            let (flags, argument) = marks::of_link(numbers, edge.weight(), &points[from.index()]);
            Path { target: edge.target().index() as u32, flags, argument }
        }));
        paths.sort_by_key(|path| path.target);
        paths
    });
    WayFile::new(&level.map, points.clone(), paths.collect())
}
