//! Adding and removing tags on an assembled level. A button tag with a target is proved; the others are taken as
//! the mapper gives them.

use std::cell::OnceCell;

use glam::Vec3;
use waysmith_level::{Activation, Aim, Edit, EditFailure, Level, NodeFlag, Tag, WaypointId};
use waysmith_sim::{MapWorld, Spot, Subject, Target};

use super::locate;

/// How far a button may be from the target position that an edit gives.
const BUTTON_RADIUS: f32 = 32.0;

pub struct Tagger<'a> {
    map_world: &'a MapWorld<'a>,
    /// Listed only if an edit needs them.
    targets: OnceCell<Vec<Target>>,
}

impl<'a> Tagger<'a> {
    pub fn new(map_world: &'a MapWorld<'a>) -> Self {
        Self { map_world, targets: OnceCell::new() }
    }

    /// Applies a `tag` or `untag` edit to a waypoint, and returns the tags that `untag` removed.
    pub fn apply(&self, level: &mut Level, id: WaypointId, edit: &Edit) -> Result<Vec<Tag>, EditFailure> {
        let mut removed = Vec::new();
        if let Edit::Tag { tag: flag, aim, ref target, .. } = *edit {
            let target = target.as_ref().map(|place| locate::position(self.map_world, place)).transpose()?;
            let tag = self.make_tag(&Spot::of_waypoint(level.waypoint(id)), flag, aim, target)?;
            add_tag(&mut level.waypoints[id.index()].tags, flag, tag);
        } else if let Edit::Untag { tag: named, .. } = *edit {
            let is_unwanted =
                |tag: &mut Tag| removable_flag(tag).is_some_and(|own| named.is_none_or(|it| it == own));
            removed.extend(level.waypoints[id.index()].tags.extract_if(.., is_unwanted));
            if removed.is_empty() {
                return Err(EditFailure::NoTag);
            }
        }
        update_buttons(level, id);
        Ok(removed)
    }

    fn make_tag(
        &self,
        spot: &Spot,
        flag: NodeFlag,
        aim: Option<Aim>,
        target: Option<Vec3>,
    ) -> Result<Tag, EditFailure> {
        if let Some(target) = target
            && matches!(flag, NodeFlag::Button | NodeFlag::SeeButton)
        {
            return self
                .prove_button(spot, target, flag == NodeFlag::SeeButton)
                .ok_or(EditFailure::OutOfReach);
        }
        let towards_target = target.map(|target| Aim::along(target - spot.eye(self.map_world.world())));
        Ok(Tag::from_flag(flag, aim.or(towards_target).filter(|_| flag.is_aimed())))
    }

    /// The tag for the button nearest to a position, if it can be pressed or shot from a spot.
    fn prove_button(&self, spot: &Spot, position: Vec3, is_shot: bool) -> Option<Tag> {
        let targets = self.targets.get_or_init(|| Target::all(self.map_world, None));
        let buttons = targets.iter().filter_map(|target| {
            let Subject::Button(button) = target.subject else { return None };
            let distance = locate::distance_to(&target.bounds, position);
            let matches = (target.means == Activation::Shoot) == is_shot && distance <= BUTTON_RADIUS;
            matches.then_some((distance, button, target))
        });
        let (_, button, target) = buttons.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (aim, needs) = target.prove(self.map_world.world(), spot)?;
        let needs = self.map_world.needs(&needs);
        if !is_shot {
            return Some(Tag::Button { button, aim, needs });
        }
        let range = target.shot_range(self.map_world.world(), spot, aim);
        Some(Tag::SeeButton { button, aim, range, needs })
    }
}

/// A tag that has an aim replaces the same one with another aim. One without an aim leaves the generator's own.
fn add_tag(tags: &mut Vec<Tag>, flag: NodeFlag, new: Tag) {
    if flag.is_aimed() {
        tags.retain(|old| removable_flag(old) != Some(flag) || button_of(old) != button_of(&new));
        tags.push(new);
    } else if !tags.iter().any(|old| old.flag().is_some_and(|(own, _)| own == flag)) {
        tags.push(new);
    }
}

/// Makes each button's list of waypoints agree with the tags of one waypoint.
fn update_buttons(level: &mut Level, id: WaypointId) {
    let tagged = Vec::from_iter(level.waypoint(id).tags.iter().filter_map(button_of));
    for (button, index) in level.buttons.iter_mut().zip(0..) {
        match (button.waypoints.binary_search(&id), tagged.contains(&index)) {
            (Ok(listed_at), false) => {
                button.waypoints.remove(listed_at);
            }
            (Err(insert_at), true) => {
                button.waypoints.insert(insert_at, id);
                button.untagged = None;
            }
            (Ok(_), true) | (Err(_), false) => {}
        }
    }
}

/// The flag by which an edit may remove a tag. Crouch and ladder tags stay, since links depend on them.
fn removable_flag(tag: &Tag) -> Option<NodeFlag> {
    if matches!(tag, Tag::Crouch | Tag::Ladder) { None } else { tag.flag().map(|(flag, _)| flag) }
}

pub fn button_of(tag: &Tag) -> Option<u32> {
    if let Tag::Button { button, .. } | Tag::SeeButton { button, .. } = tag { Some(*button) } else { None }
}
