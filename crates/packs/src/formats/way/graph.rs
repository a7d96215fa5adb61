//! Converting a `.way` file to and from a [`WaypointGraph`].

use glam::Vec3;
use waysmith_level::{EdgeMove, GraphNode, NodeFlag, PlayerSize, WaypointGraph};

use super::file::{BotrixPath, BotrixWaypoint, WayFile};
use super::flags::{
    NODE_FLAGS, bit_of, decode_aim, encode_aim, in_both_halves, path, point, timing_argument,
};
use crate::bot_params::{botrix_crouched_height, botrix_params};
use crate::formats::binary::flags_where;
use crate::formats::graph::graph_from_links;
use crate::formats::limits::is_in_world;
use crate::report::ExportReport;

/// The waypoint flags whose argument has two aims.
const TWO_AIMS: u16 = point::CAMPER | point::SNIPER;
/// The waypoint flags whose argument has at least one aim.
const AIMED: u16 =
    TWO_AIMS | point::HEALTH_CHARGER | point::ARMOR_CHARGER | point::BUTTON | point::SEE_BUTTON | point::USE;

impl BotrixPath {
    /// What the link's flags tell a bot to do.
    pub fn motion(&self, is_2013: bool) -> EdgeMove {
        let has = |flag: u16| self.flags & flag != 0;
        EdgeMove {
            jump_at: has(path::JUMP).then(|| f32::from(self.argument[0]) / 10.0),
            jumps_twice: false,
            crouches: has(path::CROUCH) && !has(path::JUMP),
            sprints: has(path::SPRINT),
            stops_first: has(path::STOP),
            climbs_ladder: has(path::LADDER),
            climbs_box: has(if is_2013 { path::TOTEM_IN_2013 } else { path::TOTEM }),
            rides_lift: has(path::ELEVATOR) && !is_2013,
            is_off_mesh: false,
            passes_door: has(path::DOOR),
            breaks: has(path::BREAK),
            hurts: has(path::DAMAGE),
            is_dark: has(path::FLASHLIGHT),
        }
    }

    /// A link that tells a bot to make a move. It has no door number: Botrix fills that in when the map starts.
    pub fn from_motion(target: usize, motion: &EdgeMove, is_2013: bool) -> Self {
        let argument = timing_argument(motion.jump_at, motion.breaks);
        // Timing and door numbers share the argument.
        let is_untimed = argument == [0; 2];
        let flags = flags_where([
            (motion.jump_at.is_some(), path::JUMP),
            (motion.crouches, path::CROUCH),
            (motion.sprints, path::SPRINT),
            (motion.stops_first, path::STOP),
            (motion.climbs_ladder, path::LADDER),
            (motion.climbs_box, if is_2013 { path::TOTEM_IN_2013 } else { path::TOTEM }),
            (motion.rides_lift && !is_2013 && is_untimed, path::ELEVATOR),
            (motion.passes_door && is_untimed, path::DOOR),
            (motion.breaks, path::BREAK),
            (motion.hurts, path::DAMAGE),
            (motion.is_dark, path::FLASHLIGHT),
        ]);
        Self { target: target as u32, flags, argument }
    }
}

impl BotrixWaypoint {
    fn to_node(self, id: u32, player: &PlayerSize) -> GraphNode {
        let flags = NODE_FLAGS.iter().filter(|(bit, _)| self.flags & bit != 0).map(|(_, flag)| *flag);
        GraphNode {
            id,
            feet: Vec3::from(self.position) - Vec3::Z * botrix_params(player).height,
            flags: flags.collect(),
            aim: (self.flags & AIMED != 0).then(|| decode_aim(self.argument)),
            ..GraphNode::default()
        }
    }

    fn from_node(node: &GraphNode, player: &PlayerSize, is_2013: bool, report: &mut ExportReport) -> Self {
        let known_bits = if is_2013 { point::USE - 1 } else { u16::MAX };
        let mut height = botrix_params(player).height;
        let mut flags = 0;
        for &flag in &node.flags {
            if flag == NodeFlag::Crouch {
                height = botrix_crouched_height(player);
            } else if bit_of(flag) & known_bits == 0 {
                report.add_unsupported("flags of waypoints", 1);
            } else {
                flags |= bit_of(flag);
            }
        }
        let aim = node.aim.map_or(0, encode_aim);
        let argument = match flags & AIMED {
            0 => 0,
            aimed if aimed & !TWO_AIMS == 0 => in_both_halves(aim),
            _ => aim,
        };
        Self { position: (node.feet + Vec3::Z * height).into(), flags, area: is_2013.into(), argument }
    }
}

impl WayFile {
    pub(crate) fn to_graph(&self, player: &PlayerSize) -> WaypointGraph {
        let valid = self.points.iter().zip(0..).filter(|(point, _)| is_in_world(point.position));
        let nodes = valid.map(|(point, id)| point.to_node(id, player)).collect();
        let is_2013 = self.is_2013();
        graph_from_links(nodes, self.links().map(|(from, path)| ([from, path.target], path.motion(is_2013))))
    }

    pub(crate) fn report_graph_losses(&self, report: &mut ExportReport) {
        let names_button = |it: &&BotrixWaypoint| {
            it.flags & (point::BUTTON | point::SEE_BUTTON) != 0 && it.argument >> 16 != 0
        };
        report.add_unsupported("numbers of buttons", self.points.iter().filter(names_button).count());
        let named_areas = self.area_names.iter().filter(|name| *name != b"default");
        report.add_unsupported("names of areas", named_areas.count());
        report.add_unsupported("marked items", self.item_marks.as_ref().map_or(0, |marks| marks.0.len()));
    }

    /// A file with the graph's nodes in their order, and no visibility table.
    pub fn from_graph(
        graph: &WaypointGraph,
        map: &str,
        player: &PlayerSize,
        is_2013: bool,
        report: &mut ExportReport,
    ) -> Self {
        let mut points = Vec::new();
        for node in &graph.nodes {
            points.push(BotrixWaypoint::from_node(node, player, is_2013, report));
            report.add_unsupported("radii of waypoints", usize::from(node.radius > 0.0));
        }
        let mut paths = vec![Vec::new(); points.len()];
        for edge in &graph.edges {
            paths[edge.ends[0]].push(BotrixPath::from_motion(edge.ends[1], &edge.motion, is_2013));
            report.add_unsupported("double jumps", usize::from(edge.motion.jumps_twice));
            report.add_unsupported("rides on lifts", usize::from(edge.motion.rides_lift && is_2013));
        }
        let file = Self::new(map, points, paths);
        if is_2013 { file.into_2013(map, vec![b"area-all".into()]) } else { file }
    }
}
