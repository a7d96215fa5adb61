//! Warns of parts of a spec that are plainly of no use. Whether the rest can be solved is for a planner to say.

use waysmith_game::{GameRole, Profile};

use crate::entities::CRATE_MODEL;
use crate::resolved::{DoorInput, ResolvedSpec};

pub fn unusable_parts(spec: &ResolvedSpec, profile: &Profile) -> Vec<String> {
    let mut warnings = Vec::new();
    let is_cut_off = |room: &usize| {
        !spec.spawns.contains(room) && !spec.passages.iter().any(|passage| passage.rooms.contains(room))
    };
    let cut_off: Vec<usize> = (0..spec.rooms.len()).filter(is_cut_off).collect();
    if !cut_off.is_empty() {
        warnings.push(format!("no door or wall leads to {}", spec.room_list(cut_off)));
    }

    for door in spec.passages.iter().filter_map(|passage| passage.door.as_ref()) {
        let mut outputs = spec.buttons.iter().flat_map(|button| &button.outputs);
        let has_button = outputs.any(|(name, input)| *name == door.name && *input != DoorInput::Close);
        if !door.open && !door.by_hand && !has_button {
            warnings.push(format!("nothing opens `{}`; give it a button, or `by_hand = true`", door.name));
        }
    }

    let weapons = profile.body.weapons.iter().chain(spec.weapons.iter().map(|(class, _)| class));
    let roles = || weapons.clone().map(|class| profile.role(class));
    let mass = profile.stock.models.get(CRATE_MODEL).and_then(|stock| stock.mass);
    if !spec.boxes.is_empty()
        && mass.is_some_and(|mass| mass > profile.lifting.hand_mass)
        && !roles().any(GameRole::is_gravity_gun)
    {
        warnings.push(match profile.entities.gravity_guns.first() {
            Some(gun) => format!("nothing lifts the boxes, so no wall is climbed; add a {gun}"),
            None => format!("in {} nothing lifts the boxes, so no wall is climbed", profile.name),
        });
    }
    let is_shot = spec.buttons.iter().any(|button| button.is_shot);
    if is_shot && profile.body.needs_scope && !roles().any(GameRole::has_scope) {
        warnings.push(format!(
            "only a scoped weapon shoots a button; add {}",
            profile.entities.scoped_weapons.join(" or ")
        ));
    }
    warnings
}
