//! Converting an `.rcw` file to and from a [`WaypointGraph`].

use glam::Vec3;
use waysmith_level::{Aim, GraphEdge, GraphNode, NodeFlag, PlayerSize, WaypointGraph};

use super::file::{RcwFile, RcwWaypoint};
use super::flags::{JUMP, MOVE_FLAGS, UNREACHABLE, add_link, mask_of, motion_between, node_flags};
use crate::bot_params::BotParams;
use crate::formats::graph::graph_from_links;
use crate::formats::limits::is_in_world;
use crate::report::ExportReport;

impl RcwWaypoint {
    fn to_node(&self, id: u32, player: &PlayerSize) -> GraphNode {
        let mut flags = Vec::from_iter(node_flags(player).filter(|(mask, _)| self.flags & mask != 0));
        flags.dedup_by_key(|(mask, _)| *mask);
        let is_aimed = flags.iter().any(|(_, flag)| flag.is_aimed() || *flag == NodeFlag::Ladder);
        let yaw = (i64::from(self.yaw) + 180).rem_euclid(360) - 180;
        GraphNode {
            id,
            feet: Vec3::from(self.position) - Vec3::Z * BotParams::RCBOT2.height,
            flags: flags.into_iter().map(|(_, flag)| flag).collect(),
            aim: is_aimed.then_some(Aim([0.0, yaw as f32])),
            radius: self.radius.max(0.0),
            objective: self.area,
        }
    }

    fn from_node(node: &GraphNode, player: &PlayerSize, report: &mut ExportReport) -> Self {
        let mut flags = 0;
        for flag in &node.flags {
            match mask_of(*flag, player) {
                0 => report.add_unsupported("flags of waypoints", 1),
                mask => flags |= mask,
            }
        }
        Self {
            position: (node.feet + Vec3::Z * BotParams::RCBOT2.height).into(),
            yaw: node.aim.map_or(0, |Aim([_, yaw])| yaw.round() as i32),
            flags,
            used: 1,
            area: node.objective,
            radius: node.radius,
            ..Self::default()
        }
    }
}

impl RcwFile {
    pub(crate) fn to_graph(&self, player: &PlayerSize) -> WaypointGraph {
        let valid = self.used().filter(|(it, _)| it.flags & UNREACHABLE == 0 && is_in_world(it.position));
        let nodes = valid.map(|(waypoint, id)| waypoint.to_node(id, player)).collect();
        let links = self.used().flat_map(|(start, from)| {
            start.links.0.iter().filter_map(move |&to| {
                let end = self.waypoints.get(to as usize)?;
                Some(([from, to], motion_between(start.flags, end.flags, player)))
            })
        });
        graph_from_links(nodes, links)
    }

    pub(crate) fn report_graph_losses(&self, player: &PlayerSize, report: &mut ExportReport) {
        let known = node_flags(player).fold(MOVE_FLAGS | UNREACHABLE, |all, (mask, _)| all | mask);
        for (waypoint, _) in self.used() {
            report.add_unsupported("flags of waypoints", (waypoint.flags & !known).count_ones() as usize);
            let is_unreachable = waypoint.flags & UNREACHABLE != 0;
            report.add_unsupported("waypoints that are there for sight only", usize::from(is_unreachable));
            report.add_unsupported("waypoints' objectives", usize::from(waypoint.area != 0));
        }
    }

    pub(crate) fn from_graph(
        graph: &WaypointGraph,
        map: &str,
        player: &PlayerSize,
        report: &mut ExportReport,
    ) -> Self {
        let mut waypoints = Vec::new();
        for node in &graph.nodes {
            waypoints.push(RcwWaypoint::from_node(node, player, report));
        }
        for edge in &graph.edges {
            add_link(&mut waypoints, edge, player);
        }
        for GraphEdge { ends: [from, _], motion } in &graph.edges {
            let gains_jump = motion.jump_at.is_none() && waypoints[*from].flags & JUMP != 0;
            report
                .add_unsupported("links with no jump from a waypoint that has one", usize::from(gains_jump));
            report.add_unsupported("delays of jumps", usize::from(motion.jump_at.is_some_and(|at| at > 0.0)));
            report.add_unsupported("climbs from a box", usize::from(motion.climbs_box));
            report.add_unsupported("links that want the flashlight", usize::from(motion.is_dark));
        }
        Self::new(map, waypoints)
    }
}
