//! Warns of parts of a spec that are plainly of no use. Whether the rest can be solved is for a planner to say.

use waysmith_game::{GameRole, Profile};

use crate::entities::CRATE_MODEL;
use crate::resolved::{ButtonKind, DoorInput, PassageKind, ResolvedSpec};
use crate::spec::Weight;

pub fn unusable_parts(spec: &ResolvedSpec, profile: &Profile) -> Vec<String> {
    let mut warnings = Vec::new();
    // A room may be there only to hold a button behind its window.
    let is_backdrop = |room: usize| {
        spec.buttons
            .iter()
            .any(|button| button.room == room && matches!(button.kind, ButtonKind::BehindWindow(_)))
    };
    let cut_off =
        Vec::from_iter((0..spec.rooms.len()).filter(|room| !spec.has_way_into(*room) && !is_backdrop(*room)));
    if !cut_off.is_empty() {
        warnings.push(format!("no door or wall leads to {}", spec.room_list(cut_off)));
    }

    let is_opened = |door: &str| {
        let mut outputs = spec.buttons.iter().flat_map(|button| spec.all_outputs(button));
        outputs.any(|(name, input)| name == door && *input != DoorInput::Close)
    };
    for passage in &spec.passages {
        match &passage.kind {
            PassageKind::Door(door)
                if !door.open && !door.by_hand && !door.is_held && !is_opened(&door.name) =>
            {
                warnings
                    .push(format!("nothing opens `{}`; give it a button, or `by_hand = true`", door.name));
            }
            PassageKind::Lift { name, has_button: false } if !is_opened(name) => {
                warnings.push(format!(
                    "nothing sends `{name}` up; name it in a button's `opens`, or leave out `remote`"
                ));
            }
            _ => {}
        }
    }
    for plate in spec.plates.iter().filter(|plate| plate.weight == Weight::Box && spec.boxes.is_empty()) {
        warnings.push(format!("only a box weighs `{}` down, and there is none", plate.name));
    }
    if spec.groups.iter().any(|group| group.size > spec.spawns.len()) {
        warnings.push("a button group has more buttons than there are players".into());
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
    let is_shot = spec.buttons.iter().any(|button| button.kind.is_shot());
    if is_shot && profile.body.needs_scope && !roles().any(GameRole::has_scope) {
        warnings.push(format!(
            "only a scoped weapon shoots a button; add {}",
            profile.entities.scoped_weapons.join(" or ")
        ));
    }
    warnings
}
