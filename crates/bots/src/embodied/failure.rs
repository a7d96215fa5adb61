//! What a simulated player failed to do.

use glam::Vec3;
use waysmith_level::WaypointId;
use waysmith_sim::Harm;

#[derive(Clone, Debug, PartialEq)]
pub struct MoveFailure {
    /// For people to read. The wording may change.
    pub message: String,
    /// Where the player was.
    pub position: Vec3,
    pub cause: FailureCause,
    /// The ends of the link that the player was on or about to take.
    pub link: Option<[WaypointId; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureCause {
    Death(Harm),
    /// The player set out along a link, and did not get to its end.
    Move,
    /// The map is not as the plan expects it.
    Mismatch,
}
