//! The level's kinds of link as the planner's kinds of passage.

use waysmith_level::LinkKind;
use waysmith_planner::PassageKind;

/// The kind of the passage that a link of this kind becomes.
pub const fn passage_kind(kind: LinkKind) -> PassageKind {
    match kind {
        LinkKind::Walk => PassageKind::Walk,
        LinkKind::Crouch => PassageKind::Crouch,
        LinkKind::Jump => PassageKind::Jump,
        LinkKind::CrouchJump => PassageKind::CrouchJump,
        LinkKind::Drop => PassageKind::Drop,
        LinkKind::Ladder => PassageKind::Ladder,
        LinkKind::Swim => PassageKind::Swim,
        LinkKind::Teleport => PassageKind::Teleport,
        LinkKind::Push => PassageKind::Push,
        LinkKind::Lift => PassageKind::Lift,
        LinkKind::Climb => PassageKind::Climb,
    }
}
