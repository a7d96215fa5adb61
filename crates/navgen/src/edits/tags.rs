//! Giving and taking tags.

use std::cell::OnceCell;

use glam::Vec3;
use waysmith_level::{Aim, Claim, Edit, Level, Means, Misfit, Tag, WaypointId};

use super::places;
use crate::Playfield;
use crate::proof::spot_of;
use crate::targets::{self, Subject, Target};

/// How far a button may be from the target that an edit gives.
const BUTTON_REACH: f32 = 32.0;

pub struct Tagger<'a> {
    field: &'a Playfield<'a>,
    targets: OnceCell<Vec<Target>>,
}

/// What an edit may take away. The links of a waypoint depend on its being low, or on a ladder.
fn claim_of(tag: &Tag) -> Option<Claim> {
    tag.claim().map(|(claim, _)| claim).filter(|_| !matches!(tag, Tag::Crouch | Tag::Ladder))
}

pub fn button_of(tag: &Tag) -> Option<u32> {
    if let Tag::Button { button, .. } | Tag::SeeButton { button, .. } = tag { Some(*button) } else { None }
}

impl<'a> Tagger<'a> {
    pub fn new(field: &'a Playfield<'a>) -> Self {
        Self { field, targets: OnceCell::new() }
    }

    /// Returns the tags that it took away.
    pub fn apply(&self, level: &mut Level, id: WaypointId, edit: &Edit) -> Result<Vec<Tag>, Misfit> {
        let mut taken = Vec::new();
        match *edit {
            Edit::Tag { tag: claim, aim, ref target, .. } => {
                let target = target.as_ref().map(|place| places::point(self.field, place)).transpose()?;
                let new = self.tag(level, id, claim, aim, target)?;
                let tags = &mut level.waypoints[id.index()].tags;
                // A tag that is given again gets the new aim, and a proved one without an aim stays.
                tags.retain(|old| {
                    !(claim.is_aimed() && claim_of(old) == Some(claim) && button_of(old) == button_of(&new))
                });
                let is_there =
                    !claim.is_aimed() && tags.iter().any(|old| old.claim().is_some_and(|it| it.0 == claim));
                tags.extend((!is_there).then_some(new));
            }
            Edit::Untag { tag: unwanted, .. } => {
                let is_unwanted =
                    |tag: &mut Tag| claim_of(tag).is_some_and(|own| unwanted.is_none_or(|it| it == own));
                taken.extend(level.waypoints[id.index()].tags.extract_if(.., is_unwanted));
                if taken.is_empty() {
                    return Err(Misfit::NoTag);
                }
            }
            _ => {}
        }
        let own = Vec::from_iter(level.waypoint(id).tags.iter().filter_map(button_of));
        for (button, index) in level.buttons.iter_mut().zip(0..) {
            match (button.waypoints.binary_search(&id), own.contains(&index)) {
                (Ok(place), false) => _ = button.waypoints.remove(place),
                (Err(place), true) => {
                    button.waypoints.insert(place, id);
                    button.untagged = None;
                }
                _ => {}
            }
        }
        Ok(taken)
    }

    fn tag(
        &self,
        level: &Level,
        id: WaypointId,
        claim: Claim,
        aim: Option<Aim>,
        target: Option<Vec3>,
    ) -> Result<Tag, Misfit> {
        let (field, spot) = (self.field, spot_of(level.waypoint(id)));
        let Some(point) = target.filter(|_| matches!(claim, Claim::Button | Claim::SeeButton)) else {
            let towards = target.map(|point| Aim::along(point - spot.eye(&field.world)));
            return Ok(Tag::claiming(claim, aim.or(towards).filter(|_| claim.is_aimed())));
        };
        let meant = self.targets.get_or_init(|| targets::all(field, None)).iter().filter_map(|it| {
            let Subject::Button(button) = it.subject else { return None };
            let far = point.clamp(it.bounds.min, it.bounds.max).distance(point);
            ((it.means == Means::Shoot) == (claim == Claim::SeeButton) && far <= BUTTON_REACH)
                .then_some((far, button, it))
        });
        let (_, button, target) = meant.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Misfit::OutOfReach)?;
        let (aim, needs) = target.prove(&field.world, &spot).ok_or(Misfit::OutOfReach)?;
        let needs = field.gates.needs(&field.wiring, &needs);
        Ok(if claim == Claim::Button {
            Tag::Button { button, aim, needs }
        } else {
            Tag::SeeButton { button, aim, needs }
        })
    }
}
