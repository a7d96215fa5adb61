//! Whether a level file's map or `MAP.toml` has changed since the level was generated.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::Vec3;
use itertools::Itertools;
use waysmith_level::{DeviceId, DeviceInput, Level, Link, LinkKind, MadeFrom, Mechanism};
use waysmith_map::{Bounds, Entity, MapFile, MapProblem, is_vmf};
use waysmith_sim::MapWorld;

use crate::config::ConfigFile;
use crate::error::{Error, Result};
use crate::loaded_map::{LoadedMap, made_from};
use crate::loader::Loader;
use crate::paths::{CONFIG_EXTENSION, maps_beside, name_of};

pub enum Freshness {
    /// The level was generated from this map as it is now.
    Fresh(PathBuf),
    /// This file has changed.
    Stale(PathBuf),
    /// Version 0.1 generated the level, and nothing shows that this map has changed since.
    Unsure(PathBuf),
    /// There is nothing to compare the level with.
    NoMap,
}

/// Compares the level file at `path` with the `given` map, or else with the one beside it.
pub fn check(loader: &Loader, path: &Path, level: &Level, given: Option<&Path>) -> Result<Freshness> {
    match given.map(Path::to_owned).or_else(|| map_beside(path, level)) {
        Some(map) => against_map(loader, level, map),
        None => Ok(against_config(loader, level, &named_after_map(path, level))),
    }
}

/// Like [`check`], but does not read and hash the map again if it is the one that is `loaded`.
pub fn check_beside(loader: &Loader, path: &Path, level: &Level, loaded: &LoadedMap) -> Result<Freshness> {
    match &level.made_from {
        Some(then) if map_beside(path, level).as_deref() == Some(loaded.path()) => {
            Ok(compare(then, &loaded.made_from(), loaded.path().into(), loaded.config_file()))
        }
        _ => check(loader, path, level, None),
    }
}

/// The path that the level file would have if it were named after the map that it names.
fn named_after_map(path: &Path, level: &Level) -> PathBuf {
    path.with_file_name(format!("{}.json", level.map.replace(['/', '\\'], "_")))
}

/// A map of the kind that the level was generated from, named like the file or else as in the level.
fn map_beside(path: &Path, level: &Level) -> Option<PathBuf> {
    let is_from_source = level.map_size.is_none();
    let renamed = named_after_map(path, level);
    [path, &renamed].into_iter().flat_map(maps_beside).find(|map| is_vmf(map) == is_from_source)
}

/// Without a map, a `.toml` of its name may be anything, such as a spec, so one that does not parse is ignored.
fn against_config(loader: &Loader, level: &Level, path: &Path) -> Freshness {
    if let (Some(then), Ok(config_file)) = (&level.made_from, ConfigFile::of_map(path, loader.inputs()))
        && let Some(config_path) = config_file.path()
        && then.map_toml != format!("{:016x}", config_file.checksum())
    {
        return Freshness::Stale(config_path.into());
    }
    Freshness::NoMap
}

/// A Git LFS pointer in place of the map counts as no map.
fn against_map(loader: &Loader, level: &Level, map: PathBuf) -> Result<Freshness> {
    if level.made_from.is_none() && level.fingerprint.is_empty() {
        return Ok(Freshness::NoMap);
    }
    let file = MapFile::read(&map)?;
    loader.protect(&file);
    let Some(then) = &level.made_from else {
        return match loader.defaulting_to(level).load_map(&map, file) {
            Err(Error::Map(error)) if matches!(error.problem, MapProblem::LfsPointer) => Ok(Freshness::NoMap),
            loaded => of_first_release(level, &loaded?),
        };
    };
    let config_file = ConfigFile::of_map(&map, loader.inputs())?;
    let now = made_from(file.checksum(), &config_file);
    if now.map != then.map && file.parse().is_err_and(|error| matches!(error.problem, MapProblem::LfsPointer))
    {
        return Ok(Freshness::NoMap);
    }
    Ok(compare(then, &now, map, &config_file))
}

fn compare(then: &MadeFrom, now: &MadeFrom, map: PathBuf, config_file: &ConfigFile) -> Freshness {
    if now.map != then.map {
        Freshness::Stale(map)
    } else if now.map_toml != then.map_toml {
        let deleted = || map.with_file_name(format!("{}.{CONFIG_EXTENSION}", name_of(&map)));
        Freshness::Stale(config_file.path().map_or_else(deleted, Path::to_owned))
    } else {
        Freshness::Fresh(map)
    }
}

/// A level of version 0.1 does not say what it was made from. It is stale only if it shows a change that no profile,
/// model or later generator explains.
fn of_first_release(level: &Level, map: &LoadedMap) -> Result<Freshness> {
    let path = map.path().to_owned();
    let has_changed = level.map_size != map.map().file_size
        || (map.profile().id == level.game && shows_change(level, map)?);
    Ok(if has_changed { Freshness::Stale(path) } else { Freshness::Unsure(path) })
}

/// Generates the level again, compares its settings, starts and buttons with the old one's, and replays the old walks.
fn shows_change(old: &Level, map: &LoadedMap) -> Result<bool> {
    let new = map.generate()?;
    let settings = |level: &Level| {
        let edits = level.edits.iter().map(|outcome| outcome.edit.clone()).collect_vec();
        // Which exit is the goal is the generator's choice.
        let given_goal = level.goal.as_ref().filter(|goal| goal.device.is_none()).map(|goal| goal.position);
        (level.players.count, given_goal, edits)
    };
    if settings(old) != settings(&new) {
        return Ok(true);
    }
    let is_played_alike = (old.player, old.players.speed, &old.omissions.missing_models)
        == (new.player, new.players.speed, &new.omissions.missing_models);
    // Version 0.1 could not tell apart names that are not UTF-8.
    let has_lossy_names =
        old.devices.iter().any(|device| device.label.name.contains(char::REPLACEMENT_CHARACTER));
    if !is_played_alike || has_lossy_names {
        return Ok(false);
    }
    let starts =
        |level: &Level| level.players.starts.iter().map(|id| level.waypoint(*id).position).collect_vec();
    // Without starts in `MAP.toml`, the choice is the generator's.
    let has_given_starts = !old.players.starts.is_empty() || !map.input().config.starts.is_empty();
    if (has_given_starts && starts(old) != starts(&new))
        || !wires_to_doors(old).is_subset(&wires_to_doors(&new))
    {
        return Ok(true);
    }
    let map_world = map.map_world()?;
    let mut walks = old.links.iter().filter(|link| link.kind == LinkKind::Walk && !link.forced);
    let fails = |walk: &Link| !waysmith_sim::replay(&map_world, old, walk);
    Ok(walks.any(|walk| fails(walk) && !is_near_entity(&map_world, old, walk)))
}

/// Releases differ in which entities stop a player, and agree about the world's own brushes.
fn is_near_entity(map_world: &MapWorld, level: &Level, walk: &Link) -> bool {
    let space =
        Bounds::around(<[Vec3; 2]>::from(level.ends(walk))).grown(Vec3::splat(level.player.standing_height));
    let shapes = map_world.shapes();
    let has_volume = |entity: &Entity| entity.brush_model().is_some() || shapes.is_obstacle(entity);
    let mut entities = shapes.map.entities.iter().enumerate().skip(1);
    entities.any(|(index, entity)| has_volume(entity) && map_world.bounds(index).touches(&space))
}

/// What pressing each button sends to each door, by their entities. Every release reads that alike.
fn wires_to_doors(level: &Level) -> HashSet<(u32, u32, DeviceInput)> {
    let device = |id: DeviceId| &level.devices[id.index()];
    let wires = level.wires.iter().filter(|wire| {
        wire.output == "onpressed"
            && matches!(device(wire.from).mechanism, Mechanism::Button { .. })
            && matches!(device(wire.to).mechanism, Mechanism::Door { .. })
    });
    wires.map(|wire| (device(wire.from).label.entity, device(wire.to).label.entity, wire.input)).collect()
}
