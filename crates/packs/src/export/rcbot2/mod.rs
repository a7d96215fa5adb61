//! The exporter for RCBot2.

mod sparsify;

use glam::Vec3;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
pub use sparsify::sparsify;
use waysmith_level::{
    Activation, Aim, EdgeMove, GraphEdge, GraphNode, Level, Link, LinkKind, Need, NodeFlag, Skill, Tag,
    WaypointGraph, WaypointId,
};

use super::bot_graph::{BotAbilities, BotGraph, BotLink, add_take_offs, select};
use super::floor_index::FloorIndex;
use crate::bot_params::{BotParams, safe_fall};
use crate::error::PackError;
use crate::formats::rcw::RcwFile;
use crate::report::ExportReport;

/// Bots head for any point within a waypoint's radius, which keeps them from walking in single file.
const MAX_RADIUS: f32 = 48.0;

pub fn export(level: &Level) -> Result<(RcwFile, ExportReport), PackError> {
    let bot = BotAbilities {
        standing_height: BotParams::RCBOT2.height,
        crouched_height: BotParams::RCBOT2.height,
        safe_fall: safe_fall(&level.player),
        range: BotParams::RCBOT2.range,
        skills: &[Skill::Swim, Skill::Sprint, Skill::AirJump],
        has_grid: false,
        solves_puzzles: false,
    };
    let (mut bot_graph, mut report) = select(level, &bot)?;
    report.take_offs = add_take_offs(level, &mut bot_graph, 0.0, |_| false);
    let mut graph = NodeEncoder::new(level, &bot_graph).to_waypoint_graph();
    report.sparsified_waypoints = sparsify(&mut graph)?;

    let originals = bot_graph.node_weights().filter(|node| !node.is_added);
    let tags = originals.flat_map(|node| &level.waypoint(node.waypoint).tags);
    let weapons = tags.filter(|tag| matches!(tag, Tag::Weapon { .. }));
    report.add_unsupported("weapons, which its bots find by themselves", weapons.count());
    report.add_unsupported("names of areas", level.areas.len());
    let file = RcwFile::from_graph(&graph, &level.map, &level.player, &mut report);
    Ok((file, report))
}

/// Works out each node's flags, aim and radius from its tags and its links.
struct NodeEncoder<'a> {
    level: &'a Level,
    graph: &'a BotGraph,
    floor: FloorIndex<'a>,
    level_links: FxHashMap<(WaypointId, WaypointId), &'a Link>,
}

impl<'a> NodeEncoder<'a> {
    fn new(level: &'a Level, graph: &'a BotGraph) -> Self {
        let level_links = level.links.iter().map(|link| ((link.from, link.to), link)).collect();
        Self { level, graph, floor: FloorIndex::new(&level.floor), level_links }
    }

    fn to_waypoint_graph(&self) -> WaypointGraph {
        let mut edges = Vec::from_iter(self.graph.edge_references().map(|edge| GraphEdge {
            ends: [edge.source().index(), edge.target().index()],
            motion: motion(edge.weight()),
        }));
        edges.sort_by_key(|edge| edge.ends);
        WaypointGraph { nodes: self.graph.node_indices().map(|id| self.node(id)).collect(), edges }
    }

    fn node(&self, id: NodeIndex) -> GraphNode {
        let node = self.graph[id];
        let waypoint = self.level.waypoint(node.waypoint);
        let outgoing = || self.graph.edges(id).map(|edge| edge.weight());
        let incoming = || self.graph.edges_directed(id, Incoming).map(|edge| edge.weight());
        let presses = outgoing().filter_map(|link| Some((NodeFlag::Use, Some(link.press?.aim))));
        let tags = waypoint.tags.iter().filter(|tag| !node.is_added || **tag == Tag::Crouch);
        let marks = Vec::from_iter(presses.chain(tags.filter_map(flag_for_tag)));

        let mut encoded = GraphNode {
            id: id.index() as u32,
            feet: node.position - Vec3::Z * BotParams::RCBOT2.height,
            flags: marks.iter().map(|(flag, _)| *flag).collect(),
            aim: marks.iter().find_map(|(_, aim)| *aim),
            radius: 0.0,
        };
        // Links have no flags, so the waypoint behind a barrier carries its restriction.
        if let Some(team) = incoming().find_map(|link| self.required_team(link)) {
            encoded.flags.insert(if team == 2 { NodeFlag::FirstTeam } else { NodeFlag::SecondTeam });
        }
        if incoming().any(|link| link.is_blocked) {
            encoded.flags.insert(NodeFlag::OpensLater);
        }
        let is_plain =
            |link: &BotLink| link.kind == LinkKind::Walk && link.mover.is_none() && !link.starts_at_rest;
        if marks.is_empty() && !node.is_added && incoming().chain(outgoing()).all(is_plain) {
            encoded.radius = (self.clearance(waypoint.position) / 2.0).floor().min(MAX_RADIUS);
        }
        encoded
    }

    /// The one team that can take a link, because of a filter or of a door that opens only at that team's touch.
    fn required_team(&self, link: &BotLink) -> Option<u8> {
        self.level_links.get(&link.ends)?.needs.iter().find_map(|need| match need {
            Need::Team { team } => Some(*team),
            Need::Door { door, .. } => {
                let triggers = self.level.doors[*door as usize].triggers.iter();
                let mut teams = triggers
                    .map(|index| &self.level.triggers[*index as usize])
                    .filter(|trigger| trigger.by.contains(&Activation::Touch))
                    .map(|trigger| trigger.team);
                let first = teams.next()?;
                if teams.all(|team| team == first) { first } else { None }
            }
            Need::Break { .. } | Need::Device { .. } | Need::Box { .. } => None,
        })
    }

    /// How far a player can move from a position in every direction, and stay wholly on its floor patch.
    fn clearance(&self, feet: Vec3) -> f32 {
        let Some(index) = self.floor.under(feet) else { return 0.0 };
        let patch = &self.level.floor[index];
        let to_edge = (feet.truncate() - patch.min()).min(patch.max() - feet.truncate()).min_element();
        (to_edge - self.level.player.width / 2.0).max(0.0)
    }
}

fn motion(link: &BotLink) -> EdgeMove {
    EdgeMove {
        jump_at: link.jumps().then(|| link.technique.jump_at.unwrap_or(0.0)),
        jumps_twice: link.technique.air_jump_at.is_some(),
        crouches: link.crouches(),
        sprints: link.technique.sprint,
        rides_lift: link.kind == LinkKind::Lift,
        breaks: link.breaks,
        hurts: link.damage > 0 && !link.kind.is_on_foot(),
        ..EdgeMove::default()
    }
}

/// RCBot2 has no flag for weapons or for stopping, and a button is only marked where a link needs it pressed.
fn flag_for_tag(tag: &Tag) -> Option<(NodeFlag, Option<Aim>)> {
    if matches!(tag, Tag::Weapon { .. } | Tag::Button { .. } | Tag::SeeButton { .. } | Tag::Stop) {
        return None;
    }
    tag.flag()
}
