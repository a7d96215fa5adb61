//! The graph that the waypoint exporters work on, and the description of the bots that it is for.

use glam::Vec3;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use waysmith_level::{Aim, DeviceId, Level, LinkKind, Skill, Tag, Technique, WaypointId};

use super::falls::Flight;
use super::variants::Variant;
use crate::export::corrections::PackLink;

pub type BotGraph = DiGraph<BotNode, BotLink>;

/// What each edge was made from, by the indices of its ends.
pub fn pack_links(graph: &BotGraph) -> FxHashMap<[u32; 2], PackLink> {
    let edges = graph.raw_edges().iter();
    edges
        .map(|edge| ([edge.source(), edge.target()].map(|end| end.index() as u32), edge.weight.origin))
        .collect()
}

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
    /// The feet at the start of the level's link that it was made from.
    pub start: Vec3,
    /// The feet at its end.
    pub end: Vec3,
    pub kind: LinkKind,
    pub technique: Technique,
    pub take_off: Option<Vec3>,
    /// The bot may end up somewhere else: it falls along a wall, starts a lift under itself, or has failed in a trial.
    pub is_unreliable: bool,
    pub damage: u32,
    pub flashlight: bool,
    /// Something must be broken on the way.
    pub breaks: bool,
    /// The bot is to come to a halt before it sets off.
    pub stops_first: bool,
    pub variant: Variant,
    /// The only team that can take it.
    pub team: Option<u8>,
    /// It is shut until something is captured.
    pub opens_later: bool,
    /// What a trial of the pack needs to know of it.
    pub origin: PackLink,
    /// The door that the link leads through, or the lift that it rides.
    pub mover: Option<DeviceId>,
    /// How to activate the mover from the start of the link.
    pub press: Option<UsePress>,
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

    /// The same, with nothing left to do but walk. It is for the stretch before or after the move itself.
    pub fn as_walk(&self) -> Self {
        let technique = Technique { jump_at: None, air_jump_at: None, ..self.technique };
        Self { kind: LinkKind::Walk, technique, damage: 0, ..*self }
    }

    /// The same, for a stretch after the first, when whatever was to be done at the start is done.
    pub fn continued(&self) -> Self {
        Self { stops_first: false, press: None, ..*self }
    }

    /// A walk back to its start, from a waypoint that was added on it.
    pub fn as_way_back(&self) -> Self {
        Self { origin: PackLink { is_exempt: true, ..self.origin }, ..self.as_walk().continued() }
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
    /// The bot has reached a waypoint when it is this near, as seen from above.
    pub touch_radius: f32,
    pub skills: &'static [Skill],
    /// The bot can be told to use a door.
    pub uses_doors: bool,
    /// The bot can be told to press a button that is in its reach, to open a door.
    pub presses_door_buttons: bool,
    /// The same, to start a lift.
    pub presses_lift_buttons: bool,
    /// The bot can be told to come to a halt.
    pub stops: bool,
    /// How it flies, if it has to be led through the air.
    pub flight: Option<Flight>,
    /// The bot's routing leaves out a link that is marked as opening later, for as long as that is shut.
    pub sees_what_is_shut: bool,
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
