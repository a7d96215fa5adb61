//! What an export kept, added and left out.

use std::collections::BTreeMap;
use std::fmt;

use waysmith_level::{LinkKind, Skill};

/// How a pack differs from the level or graph that it was made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportReport {
    /// Waypoints in the pack, or areas of a nav mesh.
    pub waypoints: usize,
    /// Links in the pack.
    pub links: usize,
    /// Links that the bots cannot follow, by cause.
    pub unusable_links: BTreeMap<Unusable, usize>,
    /// Waypoints left out because only unusable links lead to them.
    pub unreachable_waypoints: usize,
    /// Waypoints left out because a bot could not get back from them.
    pub trapped_waypoints: usize,
    /// Waypoints left out of small, empty places whose only way in is a risky link.
    pub risky_waypoints: usize,
    /// The number of connected components.
    pub components: usize,
    /// Spawns among the waypoints left out.
    pub lost_spawns: usize,
    /// Pickups among the waypoints left out.
    pub lost_pickups: usize,
    /// Waypoints added to reach Botrix's minimum.
    pub added_waypoints: usize,
    /// Waypoints added to lead bots through jumps, teleports, rides and tight spots.
    pub guiding_waypoints: usize,
    /// Waypoints left out to stay within RCBot2's maximum.
    pub sparsified_waypoints: usize,
    /// What the format cannot express, with the number of cases of each.
    pub unsupported: BTreeMap<&'static str, usize>,
    /// Doors that the pack's links lead through.
    pub doors: usize,
    /// Whether simulated bots have tried the links.
    pub is_tried: bool,
    /// Links on which those had trouble, and that are written in another way.
    pub mended_links: usize,
    /// Links on which they had trouble, and that are left out.
    pub dropped_links: usize,
    /// Doors for which Botrix may take the wrong waypoint for one of the two sides.
    pub misbound_doors: usize,
}

impl ExportReport {
    /// Records `count` cases of something that the format cannot express.
    pub(crate) fn add_unsupported(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.unsupported.entry(what).or_default() += count;
        }
    }
}

/// Why a bot cannot follow a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unusable {
    /// The bot has no logic for this kind of move.
    Kind(LinkKind),
    /// The bot cannot sprint.
    Sprint,
    /// The bot cannot jump again in the air.
    AirJump,
    /// The bot cannot lie down.
    Prone,
    /// The bot does not mount ladders with the use key.
    Mount,
    /// The bot crouches too late for the highest jumps.
    CrouchFirst,
    /// The bot may come with a gravity at which the move fails.
    Modifiers,
    /// The bot loses its route on a link that is more than twice its range long.
    TooLong,
    /// An end lies outside Botrix's spatial grid.
    OutsideGrid,
    /// The bot would not wait for a bridge or platform to be in place.
    MovingFloor,
    /// A door or a wall is in the way that the bot cannot open.
    Shut,
}

impl From<Skill> for Unusable {
    fn from(missing: Skill) -> Self {
        match missing {
            Skill::Swim => Self::Kind(LinkKind::Swim),
            Skill::Teleport => Self::Kind(LinkKind::Teleport),
            Skill::Push => Self::Kind(LinkKind::Push),
            Skill::BoxClimb => Self::Kind(LinkKind::Climb),
            Skill::Sprint => Self::Sprint,
            Skill::AirJump => Self::AirJump,
            Skill::Prone => Self::Prone,
            Skill::Mount => Self::Mount,
            Skill::CrouchFirst => Self::CrouchFirst,
            Skill::FetchModifiers => Self::Modifiers,
        }
    }
}

impl fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Kind(kind) => kind.name(),
            Self::Sprint => "sprint",
            Self::AirJump => "air jump",
            Self::Prone => "prone",
            Self::Mount => "use key at a ladder",
            Self::CrouchFirst => "highest crouch-jump",
            Self::Modifiers => "other gravity",
            Self::TooLong => "too long",
            Self::OutsideGrid => "outside its grid",
            Self::Shut => "shut to them",
            Self::MovingFloor => "over something that moves",
        })
    }
}
