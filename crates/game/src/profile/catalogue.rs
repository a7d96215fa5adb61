//! The built-in profiles, and telling which of them a map was made for.

use std::sync::LazyLock;

use waysmith_map::Map;

use super::{Entities, Profile, ProfileError};

/// Where the signs for two games are equally strong, the earlier one wins.
const TEXTS: [&str; 9] = [
    include_str!("../../profiles/hl2.toml"),
    include_str!("../../profiles/hl2dm.toml"),
    include_str!("../../profiles/css.toml"),
    include_str!("../../profiles/tf2.toml"),
    include_str!("../../profiles/csgo.toml"),
    include_str!("../../profiles/l4d2.toml"),
    include_str!("../../profiles/dods.toml"),
    include_str!("../../profiles/gmod.toml"),
    include_str!("../../profiles/borzh.toml"),
];

static PROFILES: LazyLock<[Profile; TEXTS.len()]> =
    LazyLock::new(|| TEXTS.map(|text| Profile::from_toml(text).expect("the built-in profiles are tested")));

impl Profile {
    /// The built-in profile with this id, or for a game folder of this name, in any letter case.
    pub fn named(id: &str) -> Result<Self, ProfileError> {
        index_of(id).map(|index| PROFILES[index].clone())
    }

    /// The ids of the built-in profiles.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        PROFILES.iter().map(|profile| profile.id.as_str())
    }

    /// The TOML text of the built-in profile with this id.
    pub fn text_of(id: &str) -> Result<&'static str, ProfileError> {
        index_of(id).map(|index| TEXTS[index])
    }

    /// The game that a map was most likely made for. `folder` is the name of its game folder.
    pub fn detect(map: &Map, folder: Option<&str>) -> Self {
        let signs = |profile: &&Self| {
            let detect = &profile.detect;
            let markers =
                map.entities.iter().filter(|entity| Entities::matches(&detect.markers, entity.class()));
            (
                folder.is_some_and(|folder| {
                    detect.folders.iter().any(|name| name.eq_ignore_ascii_case(folder))
                }),
                map.is_from_source || detect.left_4_dead_2_header == map.layout.left_4_dead_2,
                markers.count(),
                detect.bsp_versions.contains(&map.layout.version),
            )
        };
        PROFILES.iter().rev().max_by_key(signs).unwrap_or(&PROFILES[0]).clone()
    }
}

fn index_of(id: &str) -> Result<usize, ProfileError> {
    let is_named = |profile: &Profile| {
        profile.detect.folders.iter().chain([&profile.id]).any(|it| it.eq_ignore_ascii_case(id))
    };
    PROFILES.iter().position(is_named).ok_or_else(|| {
        let known: Vec<&str> = Profile::ids().collect();
        ProfileError::UnknownGame(id.into(), known.join(", "))
    })
}
