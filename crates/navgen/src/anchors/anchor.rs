//! A spot that must get a waypoint, and the reason.

use waysmith_level::{Tag, UnplacedEntity};
use waysmith_physics::StateAssignment;
use waysmith_sim::Spot;

pub struct Anchor {
    pub spot: Spot,
    pub kind: AnchorKind,
    /// Its waypoint is kept even if no route needs it.
    pub is_essential: bool,
}

pub enum AnchorKind {
    /// A spawn, pickup, objective or goal, for which it is enough to be at the spot.
    Entity {
        tag: Tag,
        entity: UnplacedEntity,
    },
    /// One side of a doorway, or the start of the survey's lift ride with this index. The next anchor in the
    /// list is always its [`PairEnd`](Self::PairEnd).
    PairStart {
        ride: Option<usize>,
    },
    PairEnd,
    /// Where to wait for a lift.
    LiftLanding,
    /// The floor around it is kept though no move leads there: a `seed` edit asks for it, or an output teleports
    /// players there.
    Seed,
    /// The interaction spot for the target with this index: from here it is used, shot or touched.
    Interaction(usize),
    /// A node of the base graph.
    Imported {
        node: usize,
        tags: Vec<Tag>,
        /// The anchors that its edges lead to.
        successors: Vec<usize>,
    },
    /// Before the edits, the target with this index had a proved tag here, with these needs.
    Proved {
        target: usize,
        needs: StateAssignment,
    },
    /// Before the edits, the waypoint here had this hint.
    Hint(Tag),
}

impl Anchor {
    pub fn is_spawn(&self) -> bool {
        matches!(self.kind, AnchorKind::Entity { tag: Tag::Spawn { .. }, .. })
    }
}
