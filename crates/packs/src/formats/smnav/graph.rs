//! Converting an `.smnav` file to a [`WaypointGraph`], area for area.

use itertools::Itertools;
use waysmith_level::{EdgeMove, WaypointGraph};

use super::area::move_type;
use super::file::SmnavFile;
use crate::formats::graph::graph_from_links;
use crate::report::ExportReport;

impl SmnavFile {
    /// A node in the middle of each area, and an edge for each connection, ladder, off-mesh link and ride.
    pub(crate) fn to_area_graph(&self) -> WaypointGraph {
        let WaypointGraph { nodes, edges } = self.mesh().to_area_graph();
        let on_mesh =
            Vec::from_iter(edges.iter().map(|edge| (edge.ends.map(|end| nodes[end].id), edge.motion)));
        let off_mesh = EdgeMove { is_off_mesh: true, ..EdgeMove::default() };
        let links = self.areas.iter().flat_map(|area| {
            area.off_mesh_links.0.iter().map(|link| {
                let jumps =
                    matches!(link.kind, move_type::DOUBLE_JUMP | move_type::GAP_JUMP | move_type::JUMP_UP);
                ([area.id, link.to], EdgeMove { jump_at: jumps.then_some(0.0), ..off_mesh })
            })
        });
        let rides = self.elevators.iter().flat_map(|elevator| {
            // Each pair of neighbouring floors will do to join them all.
            let pairs = elevator
                .floors
                .0
                .iter()
                .tuple_windows()
                .flat_map(|(a, b)| [[a.area, b.area], [b.area, a.area]]);
            pairs.map(|ids| (ids, EdgeMove { rides_lift: true, ..off_mesh }))
        });
        graph_from_links(nodes, on_mesh.into_iter().chain(links).chain(rides))
    }

    pub(crate) fn report_graph_losses(&self, report: &mut ExportReport) {
        report.add_unsupported(
            "off-mesh links",
            self.areas.iter().map(|area| area.off_mesh_links.0.len()).sum(),
        );
        report.add_unsupported("elevators", self.elevators.len());
        report.add_unsupported("prerequisites and volumes", self.prerequisites.len() + self.volumes.len());
        report.add_unsupported("hint waypoints", self.waypoints.len());
    }
}
