//! Each node's flags, aim and radius, from its tags and its links.

use glam::{Vec2, Vec3};
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use waysmith_level::{
    Aim, EdgeMove, GraphEdge, GraphNode, Level, LinkKind, NodeFlag, ObjectiveKind, TEAMS, Tag, WaypointGraph,
    WaypointId,
};

use crate::bot_game::BotGame;
use crate::bot_params::BotParams;
use crate::export::bot_graph::{BotGraph, BotLink, Variant, is_tagged_by_edit};
use crate::export::floor_index::FloorIndex;
use crate::export::pruning::reachable;

/// Bots head for any point within a waypoint's radius, which keeps them from walking in single file.
const MAX_RADIUS: f32 = 48.0;

pub fn to_waypoint_graph(level: &Level, graph: &BotGraph) -> WaypointGraph {
    let encoder = NodeEncoder {
        level,
        graph,
        game: BotGame::of(&level.player),
        floor: FloorIndex::new(&level.floor),
        is_reached_by: TEAMS.map(|team| reached_by(level, graph, team)),
    };
    let mut edges = Vec::from_iter(graph.edge_references().map(|edge| GraphEdge {
        ends: [edge.source().index(), edge.target().index()],
        motion: motion(edge.weight()),
    }));
    edges.sort_by_key(|edge| edge.ends);
    WaypointGraph { nodes: graph.node_indices().map(|id| encoder.node(id)).collect(), edges }
}

/// The flag that keeps the other team away.
pub fn team_flag(team: u8) -> NodeFlag {
    if team == TEAMS[0] { NodeFlag::FirstTeam } else { NodeFlag::SecondTeam }
}

/// How far a player can move from a position in every direction, and stay wholly on its floor patch.
pub fn clearance(level: &Level, floor: &FloorIndex, feet: Vec3) -> f32 {
    let Some(index) = floor.under(feet) else { return 0.0 };
    let patch = &level.floor[index];
    let to_edge = (feet.truncate() - patch.min()).min(patch.max() - feet.truncate()).min_element();
    (to_edge - level.player.width / 2.0).max(0.0)
}

fn reached_by(level: &Level, graph: &BotGraph, team: u8) -> Vec<bool> {
    let spawns = Vec::from_iter(level.spawns_of(team));
    let starts =
        graph.node_indices().filter(|id| !graph[*id].is_added && spawns.contains(&graph[*id].waypoint));
    let open = graph.raw_edges().iter().filter(|edge| edge.weight.team.is_none_or(|only| only == team));
    reachable(
        graph.node_count(),
        open.map(|edge| [edge.source().index(), edge.target().index()]),
        starts.map(NodeIndex::index),
    )
}

struct NodeEncoder<'a> {
    level: &'a Level,
    graph: &'a BotGraph,
    game: BotGame,
    floor: FloorIndex<'a>,
    /// For each team and each node, whether its bots can get there.
    is_reached_by: [Vec<bool>; 2],
}

impl NodeEncoder<'_> {
    fn node(&self, id: NodeIndex) -> GraphNode {
        let node = self.graph[id];
        let waypoint = self.level.waypoint(node.waypoint);
        let outgoing = || self.graph.edges(id).map(|edge| edge.weight());
        let incoming = || self.graph.edges_directed(id, Incoming).map(|edge| edge.weight());
        let tags = waypoint.tags.iter().filter(|tag| !node.is_added || **tag == Tag::Crouch);
        let marks = Vec::from_iter(tags.filter_map(|tag| self.flag_for_tag(node.waypoint, tag)));

        let mut encoded = GraphNode {
            id: id.index() as u32,
            feet: node.position - Vec3::Z * BotParams::RCBOT2.height,
            flags: marks.iter().map(|(flag, _)| *flag).collect(),
            aim: marks.iter().find_map(|(_, aim)| *aim),
            ..GraphNode::default()
        };
        if let Some(team) = self.only_team(id).filter(|_| self.game != BotGame::HalfLife) {
            encoded.flags.insert(team_flag(team));
        }
        if incoming().any(|link| link.opens_later) {
            encoded.flags.insert(if self.game == BotGame::DayOfDefeat {
                NodeFlag::BombWall
            } else {
                NodeFlag::OpensLater
            });
        }
        if self.game == BotGame::CounterStrike {
            if outgoing().any(|link| link.press.is_some()) {
                encoded.flags.insert(NodeFlag::Door);
            }
            let has_hostages = self.level.mode.objectives.iter().any(|it| it.kind == ObjectiveKind::Hostage);
            if has_hostages && (waypoint.has(&Tag::Crouch) || outgoing().any(BotLink::jumps)) {
                encoded.flags.insert(NodeFlag::NoHostages);
            }
        }
        let is_plain = |link: &BotLink| link.origin.is_plain && link.variant == Variant::AsProved;
        if marks.is_empty() && !node.is_added && incoming().chain(outgoing()).all(is_plain) {
            encoded.radius =
                (clearance(self.level, &self.floor, waypoint.position) / 2.0).floor().min(MAX_RADIUS);
        }
        encoded
    }

    /// The one team that can get to a node, as in its spawn room or behind its barrier.
    fn only_team(&self, id: NodeIndex) -> Option<u8> {
        let has_spawns = |team: &u8| self.level.spawns_of(*team).next().is_some();
        match self.is_reached_by.each_ref().map(|is_reached| is_reached[id.index()]) {
            [true, false] if has_spawns(&TEAMS[1]) => Some(TEAMS[0]),
            [false, true] if has_spawns(&TEAMS[0]) => Some(TEAMS[1]),
            _ => {
                let mut teams = self.graph.edges_directed(id, Incoming).map(|edge| edge.weight().team);
                teams.next().flatten().filter(|_| self.graph[id].is_added)
            }
        }
    }

    fn flag_for_tag(&self, id: WaypointId, tag: &Tag) -> Option<(NodeFlag, Option<Aim>)> {
        let (mode, position) = (&self.level.mode, self.level.waypoint(id).position);
        match tag {
            // RCBot2 has no flag for these.
            Tag::Weapon { .. } | Tag::Button { .. } | Tag::SeeButton { .. } | Tag::Stop => None,
            Tag::Armor { .. } | Tag::ArmorCharger { .. } if self.game != BotGame::HalfLife => None,
            // The game mode has better ones, with a team and an objective.
            Tag::Objective { .. } if !mode.objectives.is_empty() => None,
            Tag::Sniper { .. } | Tag::Camper { .. }
                if !mode.spots.is_empty() && !is_tagged_by_edit(self.level, position) =>
            {
                None
            }
            Tag::Health { .. } if mode.lockers.iter().any(|locker| locker.waypoint == id) => None,
            Tag::Ladder => Some((NodeFlag::Ladder, self.aim_at_ladder(position))),
            _ => tag.flag(),
        }
    }

    /// A bot climbs by looking along a ladder waypoint's yaw, which must lead into the wall.
    fn aim_at_ladder(&self, rung: Vec3) -> Option<Aim> {
        let distance =
            |bottom: Vec3, top: Vec3| rung.distance(bottom.with_z(rung.z.max(bottom.z).min(top.z)));
        let ladder = self.level.ladders.iter().min_by_key(|it| distance(it.bottom, it.top).to_bits())?;
        Some(Aim::along(-Vec2::from(ladder.facing.map(f32::from)).extend(0.0)))
    }
}

fn motion(link: &BotLink) -> EdgeMove {
    EdgeMove {
        jump_at: link.jumps().then_some(0.0),
        jumps_twice: link.technique.air_jump_at.is_some(),
        crouches: link.crouches(),
        sprints: link.technique.sprint,
        rides_lift: link.kind == LinkKind::Lift,
        hurts: link.damage > 0 && !link.kind.is_on_foot(),
        ..EdgeMove::default()
    }
}
