//! Calling each area after the most telling thing in it.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{Profile, without_class_prefix};
use waysmith_level::{Ability, Activation, Area, Level, Tag};
use waysmith_map::Bounds;

/// Something that more areas than this have is a last resort for a name.
const MOST_NAMESAKES: usize = 2;
/// An area this far above or below most of the waypoints is upper or lower.
const STOREY: f32 = 96.0;
const LONGEST_WORD: usize = 32;

/// Letters and digits with single dashes between them, and without the prefix that classes share.
fn word(text: &str) -> String {
    let text = text.to_ascii_lowercase();
    let text = without_class_prefix(&text);
    let parts: Vec<&str> =
        text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let word: String = parts.join("-").chars().take(LONGEST_WORD).collect();
    word.trim_end_matches('-').to_owned()
}

/// A name for the area that has the tag, with its rank. The lowest rank wins.
fn suggestion(tag: &Tag, profile: &Profile) -> Option<(u8, String)> {
    let of_team = |team: &Option<u8>, name: &str| {
        let team = profile.teams.iter().find(|known| Some(known.number) == *team);
        team.map_or(name.to_owned(), |team| format!("{}-{name}", word(&team.name)))
    };
    Some(match tag {
        Tag::Goal => (0, "goal".into()),
        Tag::Spawn { team, .. } => (1, of_team(team, "spawn")),
        Tag::Exit { .. } => (2, "exit".into()),
        Tag::Objective { class, name, team } => {
            (3, of_team(team, &word(if word(name).is_empty() { class } else { name })))
        }
        Tag::Weapon { ability: Some(Ability::GravityGun), .. } => (4, "gravity-gun".into()),
        Tag::Weapon { class, ability: Some(Ability::Scope) } => (5, word(class)),
        Tag::Button { button, .. } => (6, format!("button-{button}")),
        Tag::Weapon { class, .. } => (7, word(class)),
        Tag::SeeButton { button, .. } => (8, format!("shoot-button-{button}")),
        Tag::Wait { .. } => (9, "lift".into()),
        Tag::Trigger { by: Activation::Box, .. } => (9, "plate".into()),
        Tag::Item { class } => (10, word(class)),
        Tag::HealthCharger { .. } | Tag::ArmorCharger { .. } => (12, "charger".into()),
        Tag::Health { .. } => (13, "health".into()),
        Tag::Armor { .. } => (14, "armor".into()),
        Tag::Box { .. } => (15, "box".into()),
        Tag::Ammo { .. } => (16, "ammo".into()),
        _ => return None,
    })
}

/// Such as `upper-north-east`.
fn whereabouts(area: Bounds, level: Bounds, main_floor: f32) -> String {
    let extent = level.size().max(Vec3::splat(256.0)).with_z(6.0 * STOREY);
    let share = (area.centre() - level.centre().with_z(main_floor)) / extent;
    let parts = [(share.z, "lower", "upper"), (share.y, "south", "north"), (share.x, "west", "east")];
    let words = parts.map(|(share, less, more)| {
        (share.abs() > 1.0 / 6.0).then_some(if share < 0.0 { less } else { more })
    });
    let is_central = share.xy().abs().max_element() <= 1.0 / 6.0;
    words.into_iter().flatten().chain(is_central.then_some("middle")).collect::<Vec<_>>().join("-")
}

/// `chosen` are the author's names. Where two fall on one area, the first counts.
pub fn areas<'a>(
    level: &Level,
    profile: &Profile,
    ledges: impl Iterator<Item = u32>,
    chosen: impl Iterator<Item = (u32, &'a str)>,
) -> Vec<Area> {
    let count = level.waypoints.iter().map(|waypoint| waypoint.area as usize + 1).max().unwrap_or(0);
    let tags =
        || level.waypoints.iter().flat_map(|waypoint| waypoint.tags.iter().map(|tag| (waypoint.area, tag)));
    let mut suggestions = vec![BTreeSet::new(); count];
    tags().for_each(|(area, tag)| suggestions[area as usize].extend(suggestion(tag, profile)));
    ledges.for_each(|area| _ = suggestions[area as usize].insert((u8::MAX, "ledge".into())));
    let mut extents = vec![Bounds::EMPTY; count];
    for waypoint in &level.waypoints {
        let extent = &mut extents[waypoint.area as usize];
        *extent = extent.union(Bounds::around([waypoint.position]));
    }
    let whole = extents.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    let mut heights: Vec<f32> = level.waypoints.iter().map(|waypoint| waypoint.position.z).collect();
    heights.sort_by(f32::total_cmp);
    let main_floor = heights.get(heights.len() / 2).copied().unwrap_or_default();

    let mut names: Vec<Option<String>> = vec![None; count];
    chosen.for_each(|(area, name)| _ = names[area as usize].get_or_insert(name.into()));
    let mut taken: BTreeSet<String> = names.iter().flatten().cloned().collect();
    let stems = stems(&suggestions);
    let shared =
        tally(stems.iter().zip(&names).filter(|(_, name)| name.is_none()).flat_map(|(stem, _)| *stem));
    let mut name = |(area, name): (usize, Option<String>)| {
        name.unwrap_or_else(|| {
            let place = whereabouts(extents[area], whole, main_floor);
            let stem = match stems[area] {
                Some(stem) if shared[stem] == 1 => format!("area-{stem}"),
                Some(stem) => format!("area-{stem}-{place}"),
                None => format!("area-{place}"),
            };
            let variant = |number: usize| if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
            (1..).map(variant).find(|name| taken.insert(name.clone())).unwrap_or(stem)
        })
    };
    names.into_iter().enumerate().map(|entry| Area { name: name(entry) }).collect()
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

/// The best of each area's suggestions. What many areas have tells little about any.
fn stems(suggestions: &[BTreeSet<(u8, String)>]) -> Vec<Option<&str>> {
    let counts = tally(suggestions.iter().flatten().map(|(_, name)| name.as_str()));
    let merit = |(rank, name): &&(u8, String)| {
        let count = counts[name.as_str()];
        (if count > MOST_NAMESAKES { count } else { 0 }, *rank, count)
    };
    let named = suggestions.iter().map(|own| own.iter().filter(|(_, name)| !name.is_empty()));
    named.map(|own| own.min_by_key(merit).map(|(_, name)| name.as_str())).collect()
}
