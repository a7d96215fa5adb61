//! Where one trip leads, and what happened on it.

use glam::Vec3;
use waysmith_level::ObjectiveKind;

/// Where a bot is sent.
#[derive(Clone, Copy, PartialEq)]
pub struct Destination {
    pub feet: Vec3,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Any waypoint in sight of it will do.
    Place,
    Pickup,
    /// With its id, and whether the bot's team takes it and does not just defend it.
    Objective {
        id: u32,
        kind: ObjectiveKind,
        attacks: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TripOutcome {
    Finished,
    /// No waypoint is in sight of the bot.
    Lost,
    NoRoute,
    Stuck,
    Died,
    Late,
}

/// A link on which a bot got stuck, strayed or died. Ids are those of the pack.
#[derive(Clone, Copy)]
pub struct LinkFailure {
    /// `None` if the bot was on its way to its first waypoint, or from its last.
    pub from: Option<u32>,
    pub to: u32,
    /// The link that it had passed last.
    pub after: Option<[u32; 2]>,
    pub feet: Vec3,
    /// Where it came down alive, if it had fallen off its route.
    pub landing: Option<Vec3>,
}

/// What happened on one trip.
pub struct TripLog {
    pub outcome: TripOutcome,
    pub seconds: f32,
    pub failures: Vec<LinkFailure>,
    /// The links that the bot got to the end of.
    pub passed: Vec<[u32; 2]>,
}
