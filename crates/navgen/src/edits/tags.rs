//! Giving and taking tags.

use std::cell::OnceCell;

use glam::Vec3;
use waysmith_level::{Activation, Aim, Edit, EditFailure, Level, NodeFlag, Tag, WaypointId};
use waysmith_sim::{MapWorld, Spot, Subject, Target};

use super::locate;

/// How far a button may be from the target that an edit gives.
const BUTTON_REACH: f32 = 32.0;

pub struct Tagger<'a> {
    field: &'a MapWorld<'a>,
    targets: OnceCell<Vec<Target>>,
}

/// What an edit may take away. The links of a waypoint depend on its being low, or on a ladder.
fn claim_of(tag: &Tag) -> Option<NodeFlag> {
    tag.claim().map(|(claim, _)| claim).filter(|_| !matches!(tag, Tag::Crouch | Tag::Ladder))
}

pub fn button_of(tag: &Tag) -> Option<u32> {
    if let Tag::Button { button, .. } | Tag::SeeButton { button, .. } = tag { Some(*button) } else { None }
}

impl<'a> Tagger<'a> {
    pub fn new(field: &'a MapWorld<'a>) -> Self {
        Self { field, targets: OnceCell::new() }
    }

    /// Returns the tags that it took away.
    pub fn apply(&self, level: &mut Level, id: WaypointId, edit: &Edit) -> Result<Vec<Tag>, EditFailure> {
        let mut taken = Vec::new();
        match *edit {
            Edit::Tag { tag: claim, aim, ref target, .. } => {
                let target = target.as_ref().map(|place| locate::point(self.field, place)).transpose()?;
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
                    return Err(EditFailure::NoTag);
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
        claim: NodeFlag,
        aim: Option<Aim>,
        target: Option<Vec3>,
    ) -> Result<Tag, EditFailure> {
        let (field, spot) = (self.field, Spot::of_waypoint(level.waypoint(id)));
        let Some(point) = target.filter(|_| matches!(claim, NodeFlag::Button | NodeFlag::SeeButton)) else {
            let towards = target.map(|point| Aim::along(point - spot.eye(field.world())));
            return Ok(Tag::claiming(claim, aim.or(towards).filter(|_| claim.is_aimed())));
        };
        let meant = self.targets.get_or_init(|| Target::all(field, None)).iter().filter_map(|it| {
            let Subject::Button(button) = it.subject else { return None };
            let far = point.clamp(it.bounds.min, it.bounds.max).distance(point);
            ((it.means == Activation::Shoot) == (claim == NodeFlag::SeeButton) && far <= BUTTON_REACH)
                .then_some((far, button, it))
        });
        let (_, button, target) = meant.min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(EditFailure::OutOfReach)?;
        let (aim, needs) = target.prove(field.world(), &spot).ok_or(EditFailure::OutOfReach)?;
        let needs = field.needs(&needs);
        Ok(if claim == NodeFlag::Button {
            Tag::Button { button, aim, needs }
        } else {
            Tag::SeeButton { button, aim, needs }
        })
    }
}
