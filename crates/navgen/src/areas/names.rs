//! Area names, such as `area-red-spawn` or `area-ammo-upper-north`. Each tag suggests a ranked stem, and an area
//! takes the best one that few others have. A compass position and then a number make the name unique.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{Profile, without_class_prefix};
use waysmith_level::{Ability, Activation, Area, Level, Tag};
use waysmith_map::Bounds;

/// A stem that more areas than this suggest is a last resort.
const MAX_SHARED: usize = 2;
/// An area that is this far above or below the median waypoint is "upper" or "lower".
const STOREY: f32 = 96.0;
const LONGEST_SLUG: usize = 32;

/// A rank, of which the lowest wins, and a stem.
type StemChoice = (u8, String);

/// Names all areas. `ledges` are the areas that are mere ledges, and `given` are the names from `MAP.toml`. Where
/// two of those fall on one area, the first counts.
pub fn name_areas<'a>(
    level: &Level,
    profile: &Profile,
    ledges: impl Iterator<Item = u32>,
    given: impl Iterator<Item = (u32, &'a str)>,
) -> Vec<Area> {
    let count = level.waypoints.iter().map(|waypoint| waypoint.area as usize + 1).max().unwrap_or(0);
    let mut choices = vec![BTreeSet::new(); count];
    for waypoint in &level.waypoints {
        choices[waypoint.area as usize].extend(waypoint.tags.iter().filter_map(|tag| stem_for(tag, profile)));
    }
    for area in ledges {
        choices[area as usize].insert((u8::MAX, "ledge".into()));
    }
    let mut given_names: Vec<Option<&str>> = vec![None; count];
    for (area, name) in given {
        given_names[area as usize].get_or_insert(name);
    }

    let stems = best_stems(&choices);
    let unnamed = stems.iter().zip(&given_names).filter(|(_, name)| name.is_none());
    let stem_counts = tally(unnamed.filter_map(|(stem, _)| *stem));
    let mut taken: BTreeSet<String> = given_names.iter().flatten().map(|name| (*name).to_owned()).collect();
    let mut areas = Vec::new();
    for (area, position) in compass_positions(level, count).into_iter().enumerate() {
        let name = match (given_names[area], stems[area]) {
            (Some(name), _) => name.to_owned(),
            (None, Some(stem)) if stem_counts[stem] == 1 => unique_name(&format!("area-{stem}"), &mut taken),
            (None, Some(stem)) => unique_name(&format!("area-{stem}-{position}"), &mut taken),
            (None, None) => unique_name(&format!("area-{position}"), &mut taken),
        };
        areas.push(Area { name });
    }
    areas
}

/// Takes the first free name of `base`, `base-2`, `base-3` and so on.
pub fn unique_name(base: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = base.to_owned();
    let mut number = 1;
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{base}-{number}");
    }
    name
}

fn stem_for(tag: &Tag, profile: &Profile) -> Option<StemChoice> {
    let with_team = |team: &Option<u8>, stem: &str| {
        let team = profile.teams.iter().find(|known| Some(known.number) == *team);
        team.map_or(stem.to_owned(), |team| format!("{}-{stem}", slug(&team.name)))
    };
    Some(match tag {
        Tag::Goal => (0, "goal".into()),
        Tag::Spawn { team, .. } => (1, with_team(team, "spawn")),
        Tag::Exit { .. } => (2, "exit".into()),
        Tag::Objective { class, name, team } => {
            (3, with_team(team, &slug(if slug(name).is_empty() { class } else { name })))
        }
        Tag::Weapon { ability: Some(Ability::GravityGun), .. } => (4, "gravity-gun".into()),
        Tag::Weapon { class, ability: Some(Ability::Scope) } => (5, slug(class)),
        Tag::Button { button, .. } => (6, format!("button-{button}")),
        Tag::Weapon { class, .. } => (7, slug(class)),
        Tag::SeeButton { button, .. } => (8, format!("shoot-button-{button}")),
        Tag::Wait { .. } => (9, "lift".into()),
        Tag::Trigger { by: Activation::Box, .. } => (9, "plate".into()),
        Tag::Item { class } => (10, slug(class)),
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => (12, "charger".into()),
        Tag::Health { .. } => (13, "health".into()),
        Tag::Armor { .. } => (14, "armor".into()),
        Tag::Box { .. } => (15, "box".into()),
        Tag::Ammo { .. } => (16, "ammo".into()),
        Tag::Trigger { .. }
        | Tag::Sniper { .. }
        | Tag::Camper { .. }
        | Tag::Stop
        | Tag::Claimed { .. }
        | Tag::Crouch
        | Tag::Ladder
        | Tag::Water => return None,
    })
}

/// Lower-case letters and digits with single dashes between them, and without a common class prefix.
fn slug(text: &str) -> String {
    let text = text.to_ascii_lowercase();
    let text = without_class_prefix(&text);
    let parts: Vec<&str> =
        text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let slug: String = parts.join("-").chars().take(LONGEST_SLUG).collect();
    slug.trim_end_matches('-').to_owned()
}

/// The best of each area's stems. One that many areas have says little about any of them.
fn best_stems(choices: &[BTreeSet<StemChoice>]) -> Vec<Option<&str>> {
    let counts = tally(choices.iter().flatten().map(|(_, stem)| stem.as_str()));
    let order = |(rank, stem): &&StemChoice| {
        let count = counts[stem.as_str()];
        (if count > MAX_SHARED { count } else { 0 }, *rank, count)
    };
    let usable = choices.iter().map(|of_area| of_area.iter().filter(|(_, stem)| !stem.is_empty()));
    usable.map(|of_area| of_area.min_by_key(order).map(|(_, stem)| stem.as_str())).collect()
}

fn tally<'a>(stems: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for stem in stems {
        *counts.entry(stem).or_default() += 1;
    }
    counts
}

/// Where each area is in the level, such as `upper-north-east` or `middle`.
fn compass_positions(level: &Level, count: usize) -> Vec<String> {
    let mut bounds = vec![Bounds::EMPTY; count];
    for waypoint in &level.waypoints {
        let of_area = &mut bounds[waypoint.area as usize];
        *of_area = of_area.union(Bounds::around([waypoint.position]));
    }
    let whole = bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    let mut heights: Vec<f32> = level.waypoints.iter().map(|waypoint| waypoint.position.z).collect();
    heights.sort_by(f32::total_cmp);
    let origin = whole.centre().with_z(heights.get(heights.len() / 2).copied().unwrap_or_default());
    let extent = whole.size().max(Vec3::splat(256.0)).with_z(6.0 * STOREY);
    bounds.iter().map(|area| compass_position((area.centre() - origin) / extent)).collect()
}

/// `offset` is from the level's centre, as a fraction of its extent. Each axis is cut into thirds.
fn compass_position(offset: Vec3) -> String {
    const MIDDLE: f32 = 1.0 / 6.0;
    let axes = [(offset.z, "lower", "upper"), (offset.y, "south", "north"), (offset.x, "west", "east")];
    let mut words = Vec::new();
    for (offset, negative, positive) in axes {
        if offset.abs() > MIDDLE {
            words.push(if offset < 0.0 { negative } else { positive });
        }
    }
    if offset.xy().abs().max_element() <= MIDDLE {
        words.push("middle");
    }
    words.join("-")
}
