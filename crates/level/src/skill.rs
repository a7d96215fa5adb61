//! The one rule for which moves the simplest bot can make.

use crate::model::{LinkKind, Technique};

/// Something that a move takes and that not every bot can do.
///
/// The generator prefers routes that take no skill, and an exporter leaves out the links that take one which its
/// bots lack. Both go by [`Skill::needed_for`], so that the routes which are preferred are those which are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skill {
    Swim,
    Teleport,
    /// Steering into a push trigger, such as a jump pad.
    Push,
    /// Fetching a box and climbing from it.
    BoxClimb,
    Sprint,
    AirJump,
    Prone,
    /// Mounting a ladder with the use key.
    Mount,
    /// Crouching in the very tick of a jump.
    CrouchFirst,
    /// Going somewhere else first, to have the map change the player's gravity.
    FetchModifiers,
}

impl Skill {
    /// The skills that a move takes: first any for its kind, and then those for its keys.
    #[inline]
    pub fn needed_for(kind: LinkKind, technique: &Technique) -> impl Iterator<Item = Self> + use<> {
        let for_kind = match kind {
            LinkKind::Walk
            | LinkKind::Crouch
            | LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Lift => None,
            LinkKind::Swim => Some(Self::Swim),
            LinkKind::Teleport => Some(Self::Teleport),
            LinkKind::Push => Some(Self::Push),
            LinkKind::Climb => Some(Self::BoxClimb),
        };
        let for_keys = [
            (technique.sprint, Self::Sprint),
            (technique.air_jump_at.is_some(), Self::AirJump),
            (technique.prone, Self::Prone),
            (technique.mount, Self::Mount),
            (technique.crouch_first, Self::CrouchFirst),
            (technique.needs_modifiers, Self::FetchModifiers),
        ];
        for_kind
            .into_iter()
            .chain(for_keys.into_iter().filter_map(|(is_needed, skill)| is_needed.then_some(skill)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_takes_the_skill_of_its_kind_and_those_of_its_keys() {
        let skills = |kind, technique| Vec::from_iter(Skill::needed_for(kind, &technique));
        let jump = Technique { jump_at: Some(0.2), ..Technique::default() };
        assert_eq!(skills(LinkKind::CrouchJump, jump), []);
        let double_jump = Technique { sprint: true, air_jump_at: Some(0.5), ..jump };
        assert_eq!(skills(LinkKind::Swim, double_jump), [Skill::Swim, Skill::Sprint, Skill::AirJump]);
    }
}
