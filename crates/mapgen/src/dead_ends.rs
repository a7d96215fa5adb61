//! Parts of a spec that are plainly of no use. Whether the rest can be solved is for a planner to say.

use waysmith_game::{GameRole, Profile};

use crate::puzzle::Puzzle;
use crate::rooms::CRATE;

pub fn of(puzzle: &Puzzle, profile: &Profile) -> Vec<String> {
    let mut warnings = Vec::new();
    let is_cut_off = |room: &usize| {
        !puzzle.spawns.contains(room) && !puzzle.passages.iter().any(|passage| passage.rooms.contains(room))
    };
    let cut_off: Vec<usize> = (0..puzzle.rooms.len()).filter(is_cut_off).collect();
    warnings
        .extend((!cut_off.is_empty()).then(|| format!("no door or wall leads to {}", puzzle.names(cut_off))));

    let outputs = || puzzle.buttons.iter().flat_map(|button| &button.outputs);
    let shut = puzzle.passages.iter().filter_map(|passage| passage.door.as_ref()).filter(|door| {
        !door.open && !door.by_hand && !outputs().any(|(name, input)| *name == door.name && *input != "Close")
    });
    warnings.extend(
        shut.map(|door| format!("nothing opens `{}`; give it a button, or `by_hand = true`", door.name)),
    );

    let weapons = profile.body.weapons.iter().chain(puzzle.weapons.iter().map(|(class, _)| class));
    let roles = || weapons.clone().map(|class| profile.role(class));
    let mass = profile.stock.models.get(CRATE).and_then(|stock| stock.mass);
    if !puzzle.boxes.is_empty()
        && mass.is_some_and(|mass| mass > profile.lifting.hand_mass)
        && !roles().any(GameRole::is_gravity_gun)
    {
        warnings.push(match profile.entities.gravity_guns.first() {
            Some(gun) => format!("nothing lifts the boxes, so no wall is climbed; add a {gun}"),
            None => format!("in {} nothing lifts the boxes, so no wall is climbed", profile.name),
        });
    }
    let is_shot = puzzle.buttons.iter().any(|button| button.is_shot);
    if is_shot && profile.body.needs_scope && !roles().any(GameRole::has_scope) {
        warnings.push(format!(
            "only a scoped weapon shoots a button; add {}",
            profile.entities.scoped_weapons.join(" or ")
        ));
    }
    warnings
}
