//! The built-in profiles, and detecting which of them a map was made for.

use std::sync::LazyLock;

use waysmith_map::Map;

use super::Profile;
use super::entities::is_listed;
use super::inherit::complete_texts;
use super::load::ProfileError;

/// What several games share. These are not profiles themselves.
const BASES: &[(&str, &str)] = &[
    ("source", include_str!("../../profiles/base/source.toml")),
    ("half-life", include_str!("../../profiles/base/half-life.toml")),
];

/// A game comes after the one that is its base. Where the signs for two games are equally strong, the earlier wins.
const GAMES: &[(&str, &str)] = &[
    ("hl2", include_str!("../../profiles/hl2.toml")),
    ("hl2dm", include_str!("../../profiles/hl2dm.toml")),
    ("css", include_str!("../../profiles/css.toml")),
    ("tf2", include_str!("../../profiles/tf2.toml")),
    ("csgo", include_str!("../../profiles/csgo.toml")),
    ("l4d2", include_str!("../../profiles/l4d2.toml")),
    ("dods", include_str!("../../profiles/dods.toml")),
    ("gmod", include_str!("../../profiles/gmod.toml")),
    ("hl1source", include_str!("../../profiles/hl1source.toml")),
    ("portal", include_str!("../../profiles/portal.toml")),
    ("borzh", include_str!("../../profiles/borzh.toml")),
];

struct BuiltIn {
    /// With all that it takes from its bases.
    text: String,
    profile: Profile,
}

static BUILT_INS: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let load = |text: String| BuiltIn {
        profile: Profile::from_toml(&text).expect("the built-in profiles are tested"),
        text,
    };
    complete_texts(BASES, GAMES).into_iter().map(load).collect()
});

impl Profile {
    /// The built-in profile with this id, or for a game folder of this name, in any letter case.
    pub fn named(id: &str) -> Result<Self, ProfileError> {
        Ok(built_in(id)?.profile.clone())
    }

    /// The ids of the built-in profiles.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        BUILT_INS.iter().map(|built_in| built_in.profile.id.as_str())
    }

    /// The complete, commented TOML text of the built-in profile with this id.
    pub fn text_of(id: &str) -> Result<&'static str, ProfileError> {
        Ok(&built_in(id)?.text)
    }

    /// The game that a map was most likely made for. `folder` is the name of its game folder.
    pub fn detect(map: &Map, folder: Option<&str>) -> Self {
        // The strongest sign comes first.
        let signs = |built_in: &&BuiltIn| {
            let detect = &built_in.profile.detect;
            (
                folder.is_some_and(|folder| {
                    detect.folders.iter().any(|name| name.eq_ignore_ascii_case(folder))
                }),
                map.is_from_vmf || detect.left_4_dead_2_header == map.layout.left_4_dead_2,
                map.entities.iter().filter(|entity| is_listed(&detect.markers, entity.class())).count(),
                detect.bsp_versions.contains(&map.layout.version),
            )
        };
        BUILT_INS.iter().rev().max_by_key(signs).unwrap_or(&BUILT_INS[0]).profile.clone()
    }
}

fn built_in(id: &str) -> Result<&'static BuiltIn, ProfileError> {
    let is_named = |BuiltIn { profile, .. }: &&BuiltIn| {
        profile.detect.folders.iter().chain([&profile.id]).any(|name| name.eq_ignore_ascii_case(id))
    };
    BUILT_INS.iter().find(is_named).ok_or_else(|| {
        let known: Vec<&str> = Profile::ids().collect();
        ProfileError::UnknownGame(id.into(), known.join(", "))
    })
}
