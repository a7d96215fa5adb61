//! The graph that the waypoint exporters work on, and the description of the bots that it is for.

use glam::Vec3;
use petgraph::graph::DiGraph;
use waysmith_level::{Aim, DeviceId, Level, LinkKind, Skill, Tag, Technique, WaypointId};

pub type BotGraph = DiGraph<BotNode, BotLink>;

/// A waypoint of the pack.
#[derive(Clone, Copy)]
pub struct BotNode {
    /// The position that the pack stores, which is above the feet.
    pub position: Vec3,
    /// The level's waypoint. An added node shares the visibility of the waypoint that it was made from.
    pub waypoint: WaypointId,
    /// The exporter added the node, so it does not have the waypoint's tags.
    pub is_added: bool,
}

/// A link of the pack.
#[derive(Clone, Copy)]
pub struct BotLink {
    /// The ends of the level's link that it was made from.
    pub ends: (WaypointId, WaypointId),
    pub kind: LinkKind,
    pub technique: Technique,
    pub take_off: Option<Vec3>,
    /// The bot may end up somewhere else: it falls along a wall, or starts a lift under itself.
    pub is_unreliable: bool,
    pub damage: u32,
    pub flashlight: bool,
    /// Something must be broken on the way.
    pub breaks: bool,
    /// The move was proved from rest, and may fail with speed left over from the link before.
    pub starts_at_rest: bool,
    /// The door that the link leads through, or the lift that it rides.
    pub mover: Option<DeviceId>,
    /// How to activate the mover from the start of the link.
    pub press: Option<UsePress>,
    /// When the map starts, something is in the way that the bot can do nothing about.
    pub is_blocked: bool,
}

/// A press of the use key.
#[derive(Clone, Copy)]
pub struct UsePress {
    /// `None` if the mover itself is used.
    pub button: Option<DeviceId>,
    pub aim: Aim,
}

impl BotLink {
    pub fn jumps(&self) -> bool {
        self.technique.jump_at.is_some() || self.kind.is_jump()
    }

    pub fn crouches(&self) -> bool {
        self.kind == LinkKind::Crouch || self.technique.crouch
    }
}

/// What one program's bots can do in one game.
#[derive(Clone, Copy)]
pub struct BotAbilities {
    /// How far above the feet a waypoint is stored.
    pub standing_height: f32,
    /// The same, where there is no room to stand.
    pub crouched_height: f32,
    /// The height from which the bot takes a fall to be harmful.
    pub safe_fall: f32,
    /// The bot looks up its nearest waypoint again when it is further than this from its current one.
    pub range: f32,
    pub skills: &'static [Skill],
    /// Waypoints must lie within Botrix's spatial grid.
    pub has_grid: bool,
    /// The bot plans its way to the goal instead of roaming, so it needs no way back. It rides no lifts.
    pub solves_puzzles: bool,
}

impl BotAbilities {
    pub(super) fn node_for(&self, level: &Level, id: WaypointId) -> BotNode {
        let waypoint = level.waypoint(id);
        let height = if waypoint.has(&Tag::Crouch) { self.crouched_height } else { self.standing_height };
        BotNode { position: waypoint.position + Vec3::Z * height, waypoint: id, is_added: false }
    }
}
