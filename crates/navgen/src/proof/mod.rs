//! Proving links. [`pilot`] plays a given plan with the movement tick, and [`search`] looks for a
//! plan that works, within the [`Envelope`] of what a jump can do at all.

mod envelope;
mod pilot;
mod search;

use waysmith_level::{Level, Link, LinkKind, Tag, Technique, WaypointId};
use waysmith_physics::World;

pub(crate) use envelope::Envelope;
pub(crate) use pilot::coast;
pub(crate) use search::{Effort, leap, walk};

use crate::footing::{Medium, Spot};
use pilot::Plan;

/// A move that worked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proof {
    pub kind: LinkKind,
    pub technique: Technique,
    pub damage: u32,
    /// The player slid along a wall on the way.
    pub scraped: bool,
}

/// Plays a link of a level with the movement tick. True if the player arrives, by a move of the
/// link's kind, with no more damage than the link states.
pub fn replay(world: &World, level: &Level, link: &Link) -> bool {
    let spot = |id: WaypointId| {
        let waypoint = level.waypoint(id);
        let medium = match (waypoint.has(&Tag::Ladder), waypoint.has(&Tag::Water)) {
            (true, _) => Medium::Ladder,
            (false, true) => Medium::Submerged,
            (false, false) => Medium::Ground,
        };
        Spot { position: waypoint.position, is_low: waypoint.has(&Tag::Crouch), medium }
    };
    let plan = Plan {
        technique: Technique {
            crouch: link.technique.crouch || link.kind == LinkKind::Crouch,
            ..link.technique
        },
        tucks: link.kind == LinkKind::CrouchJump,
        stays_down: false,
    };
    let flight = pilot::fly(world, &spot(link.from), &spot(link.to), &plan);
    flight.proof.is_some_and(|proof| proof.kind == link.kind && proof.damage <= link.damage)
}
