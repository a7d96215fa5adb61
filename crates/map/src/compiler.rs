//! All that this crate knows of entity classes and keys: what Valve's map compiler does with each class, and which keys
//! hold names, positions and files. What a class does in play is in the entity table of `waysmith-game`.

pub const WORLDSPAWN: &str = "worldspawn";
pub const FUNC_DETAIL: &str = "func_detail";
pub const FUNC_INSTANCE: &str = "func_instance";

/// What the compiler does with an entity's brushes.
#[derive(Clone, Copy, PartialEq)]
pub enum BrushRule {
    /// They join the world, and seal it against leaks if they are solid.
    Structural,
    /// They join the world, but seal nothing.
    Detail,
    /// They are placed like the world's, but only serve visibility.
    Areaportal,
    /// They become a brush model, relative to the entity's origin.
    Model,
    /// They are placed like a model's, but only serve visibility.
    Occluder,
}

/// What the compiler does with the entity itself.
#[derive(Clone, Copy, PartialEq)]
pub enum EntityRule {
    Kept,
    /// Kept if it has a `targetname`, and otherwise [`Self::Removed`].
    KeptIfNamed,
    /// Removed before the leak check.
    Removed,
    /// Removed only after the leak check, so it must lie inside the map.
    RemovedLate,
    /// Like [`Self::RemovedLate`], but it leaves a static prop behind.
    StaticProp,
}

/// Any other class is kept, with its brushes as its model.
const CLASSES: &[(&str, BrushRule, EntityRule)] = &[
    (WORLDSPAWN, BrushRule::Structural, EntityRule::Kept),
    ("func_ladder", BrushRule::Structural, EntityRule::Kept),
    (FUNC_DETAIL, BrushRule::Detail, EntityRule::Removed),
    ("func_areaportal", BrushRule::Areaportal, EntityRule::Kept),
    ("func_areaportalwindow", BrushRule::Areaportal, EntityRule::Kept),
    ("func_occluder", BrushRule::Occluder, EntityRule::Kept),
    ("info_overlay", BrushRule::Model, EntityRule::KeptIfNamed),
    (FUNC_INSTANCE, BrushRule::Model, EntityRule::Removed),
    ("func_instance_parms", BrushRule::Model, EntityRule::Removed),
    ("func_instance_io_proxy", BrushRule::Model, EntityRule::Removed),
    ("func_viscluster", BrushRule::Model, EntityRule::Removed),
    ("env_cubemap", BrushRule::Model, EntityRule::Removed),
    ("info_overlay_transition", BrushRule::Model, EntityRule::Removed),
    ("info_no_dynamic_shadow", BrushRule::Model, EntityRule::Removed),
    ("prop_detail", BrushRule::Model, EntityRule::RemovedLate),
    ("prop_detail_sprite", BrushRule::Model, EntityRule::RemovedLate),
    ("detail_prop", BrushRule::Model, EntityRule::RemovedLate),
    ("info_lighting", BrushRule::Model, EntityRule::RemovedLate),
    ("prop_static", BrushRule::Model, EntityRule::StaticProp),
    ("static_prop", BrushRule::Model, EntityRule::StaticProp),
];

/// Takes a class in lower case, as do all functions here.
pub fn rules_for(class: &str) -> (BrushRule, EntityRule) {
    match CLASSES.iter().find(|(name, ..)| *name == class) {
        Some(&(_, brushes, entity)) => (brushes, entity),
        None => (BrushRule::Model, EntityRule::Kept),
    }
}

/// Whether the brushes keep the world's coordinates, and are not made relative to the entity's origin.
pub fn has_brushes_in_world_space(class: &str) -> bool {
    match rules_for(class).0 {
        BrushRule::Structural | BrushRule::Detail | BrushRule::Areaportal => true,
        BrushRule::Model | BrushRule::Occluder => false,
    }
}

/// Whether a leak is traced from this class in preference to others. The compiler reports any entity that leaks, but a
/// player's start says most about the map.
pub fn is_preferred_leak_start(class: &str) -> bool {
    ["info_player_", "info_survivor_position"].iter().any(|prefix| class.starts_with(prefix))
}

/// Whether the class's `model` key is a path that the game loads from its own folder.
pub fn has_model_path(class: &str) -> bool {
    class.starts_with("prop_")
}

/// Whether a key holds a material even if its value has no file extension.
pub fn is_material_key(class: &str, key: &str) -> bool {
    key == "ropematerial" || (class, key) == ("infodecal", "texture")
}

/// Keys besides `origin` that move with an instance.
pub const POSITION_KEYS: [&str; 2] = ["point0", "point1"];
/// Keys besides `angles` that turn with an instance.
pub const DIRECTION_KEYS: [&str; 3] = ["movedir", "pushdir", "ajarangles"];

/// Whether the name in a key of an instance's entity gets the instance's prefix or postfix.
#[derive(Clone, Copy, PartialEq)]
pub enum FixupRule {
    Always,
    /// Only if it names an entity of the same instance. Compilers differ on these keys.
    IfLocal,
}

pub struct NameKeys {
    pub fixup: FixupRule,
    /// Whether an [`EntityEdit`](crate::EntityEdit) that renames an entity updates these keys.
    pub follows_renaming: bool,
    /// Without the digits that some end in, as `Template01` does.
    keys: &'static [&'static str],
}

/// The keys of the stock classes that hold an entity's name. The compiler learns them from the game's FGD.
#[rustfmt::skip]
const NAME_KEYS: &[NameKeys] = &[
    NameKeys {
        fixup: FixupRule::Always,
        follows_renaming: true,
        keys: &[
            "altpath", "area_cap_point", "attach", "branch", "chainstodoor", "damagefilter", "entitytemplate",
            "laddername", "landmark", "lasertarget", "lightningend", "lightningstart", "master", "parentname",
            "respawnroomname", "slavename", "target", "template"
        ],
    },
    NameKeys { fixup: FixupRule::Always, follows_renaming: false, keys: &["targetname"] },
    NameKeys {
        fixup: FixupRule::IfLocal,
        follows_renaming: true,
        keys: &[
            "associatedmodel", "constraintsystem", "cpoint", "directionentityname", "emittername",
            "endtargetname", "entity", "face_entity", "filter", "filtername", "followtarget", "goalent",
            "ignoredentity",
            "ignoredname", "laserentity", "launchtarget", "lightingorigin", "locationproxy", "lookatname",
            "m_iszentity", "magnetname", "measurereference", "measuretarget", "moveto", "newtarget",
            "seeentity", "snaptoent", "source", "sourceentityname", "speakername", "subject",
            "targetentityname", "targetreference", "train"
        ],
    },
];

/// The inputs whose parameter is an entity's name.
#[rustfmt::skip]
const NAME_INPUTS: &[&str] = &[
    "forcespawnatentityorigin", "setlightingorigin", "setmeasurereference", "setmeasuretarget", "setparent",
    "settarget", "settargetentity", "settargetreference"
];

/// The row of a key, given in any letter case, if the key holds an entity's name.
pub fn name_key(key: &str) -> Option<&'static NameKeys> {
    let stem = key.trim_end_matches(|letter: char| letter.is_ascii_digit());
    NAME_KEYS.iter().find(|row| is_listed(row.keys, stem))
}

pub fn is_name_input(input: &str) -> bool {
    is_listed(NAME_INPUTS, input)
}

fn is_listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_class_or_key_has_two_rows() {
        let mut seen = HashSet::new();
        let keys = NAME_KEYS.iter().flat_map(|row| row.keys);
        for name in CLASSES.iter().map(|(class, ..)| class).chain(keys) {
            assert!(seen.insert(name), "{name}");
        }
    }
}
