//! The record of a move that worked.

use glam::Vec3;
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::StateAssignment;

/// A move that a simulated player has made, with all that a link says about it.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub kind: LinkKind,
    pub technique: Technique,
    /// The health lost, rounded up.
    pub damage: u32,
    /// The player slid along a wall on the way.
    pub scraped: bool,
    /// Where the jump key was first pressed.
    pub take_off: Option<Vec3>,
    /// The states of dynamic entities in which the move works.
    pub needs: StateAssignment,
}

impl Proof {
    /// A move that takes only the forward key and does no damage.
    pub fn plain(kind: LinkKind, needs: StateAssignment) -> Self {
        Self { kind, technique: Technique::default(), damage: 0, scraped: false, take_off: None, needs }
    }

    /// Whether the move takes a box, or depends on the state of a dynamic entity.
    pub fn is_conditional(&self) -> bool {
        !self.needs.is_empty() || self.kind == LinkKind::Climb
    }
}
