//! The bytes of a `.way` file, in the one layout that every version of the loader reads alike:
//! a visibility table, no named areas and no item marks.

use petgraph::visit::EdgeRef;
use waysmith_level::Level;

use super::numbers::Numbers;
use super::{Graph, marks};

pub(super) const MAGIC: &[u8] = b"BtxW";
/// Where the map's name is, NUL-terminated.
pub(super) const NAME: std::ops::Range<usize> = 4..68;
const VERSION: u32 = 1;
const HAS_VISIBILITY_AND_AREAS: u32 = 3;

pub(super) fn write(level: &Level, numbers: &Numbers, graph: &Graph) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(level.map.to_ascii_lowercase().bytes().take(NAME.len() - 1));
    bytes.resize(NAME.end, 0);
    bytes.extend(
        [VERSION, graph.node_count() as u32, HAS_VISIBILITY_AND_AREAS].into_iter().flat_map(u32::to_le_bytes),
    );

    let marks: Vec<(u16, u32)> =
        graph.node_indices().map(|id| marks::of_waypoint(level, numbers, graph, id)).collect();
    for (stop, (flags, argument)) in graph.node_weights().zip(&marks) {
        let area = 0u8;
        bytes.extend(stop.eye.to_array().into_iter().flat_map(f32::to_le_bytes));
        bytes.extend(flags.to_le_bytes().into_iter().chain([area]).chain(argument.to_le_bytes()));
    }
    for from in graph.node_indices() {
        let mut edges: Vec<_> = graph.edges(from).collect();
        edges.sort_by_key(EdgeRef::target);
        bytes.extend((edges.len() as u32).to_le_bytes());
        for edge in edges {
            let (flags, argument) = marks::of_link(numbers, edge.weight(), marks[from.index()]);
            bytes.extend((edge.target().index() as u32).to_le_bytes());
            bytes.extend(flags.to_le_bytes().into_iter().chain(argument));
        }
    }
    let area_count = 0u32;
    bytes.extend(area_count.to_le_bytes());
    bytes.extend(visibility(level, graph));
    bytes
}

fn visibility(level: &Level, graph: &Graph) -> Vec<u8> {
    let mut stops_of = vec![Vec::new(); level.waypoints.len()];
    graph.node_indices().for_each(|id| stops_of[graph[id].source.index()].push(id.index()));
    let row = graph.node_count().div_ceil(8);
    let mut table = vec![0; row * graph.node_count()];
    let itself = (0..level.waypoints.len()).map(|index| (index, index));
    for (a, b) in level.sight_pairs().map(|(a, b)| (a.index(), b.index())).chain(itself) {
        for (i, j) in stops_of[a].iter().flat_map(|i| stops_of[b].iter().map(move |j| (i, j))) {
            table[i * row + j / 8] |= 1 << (j % 8);
            table[j * row + i / 8] |= 1 << (i % 8);
        }
    }
    table
}
