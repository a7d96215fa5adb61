//! Whether the map or the `MAP.toml` beside a level file has changed since the level was generated.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::Result;
use waysmith_level::{Level, LinkKind, MadeFrom};
use waysmith_map::{MapFile, Problem, is_source};
use waysmith_navgen::GENERATOR;

use crate::author::AuthorFile;
use crate::files::{name_of, siblings};
use crate::input::Reader;
use crate::loaded_map::LoadedMap;
use crate::output;

/// That of version 0.1, whose level files have no `made_from`.
const FIRST_GENERATOR: (&str, u32) = ("0.1.0", 9);

pub enum Freshness {
    /// It was made from this map, as that is now.
    Fresh(PathBuf),
    /// This file has changed.
    Stale(PathBuf),
    /// Version 0.1 made it with other options or from another state of this map, and nothing shows which.
    Unsure(PathBuf),
    /// There is nothing to compare it with.
    NoMap,
}

pub fn made_from(file: &MapFile, author: &AuthorFile) -> MadeFrom {
    MadeFrom {
        map: format!("{:016x}", file.checksum()),
        map_toml: format!("{:016x}", author.checksum()),
        generator: generator(),
    }
}

fn generator() -> String {
    format!("{} revision {}", GENERATOR.0, GENERATOR.1)
}

/// `given` takes the place of the map beside the level file, which has that file's name or else the one in the level.
pub fn check(reader: &Reader, path: &Path, level: &Level, given: Option<&Path>) -> Result<Freshness> {
    let named = path.with_file_name(format!("{}.json", level.map.replace(['/', '\\'], "_")));
    let is_of_its_kind = |map: &PathBuf| is_source(map) == level.map_size.is_none();
    let beside = || [path, &named].into_iter().flat_map(siblings).find(is_of_its_kind);
    match given.map(Path::to_owned).or_else(beside) {
        Some(map) => against_map(reader, level, map),
        None => Ok(without_map(level, &named)),
    }
}

/// With no map, a file of that name may be anything, such as a spec.
fn without_map(level: &Level, named: &Path) -> Freshness {
    let (Some(made_from), Ok(author)) = (&level.made_from, AuthorFile::of_map(named)) else {
        return Freshness::NoMap;
    };
    let has_changed = made_from.map_toml != format!("{:016x}", author.checksum());
    author.path.filter(|_| has_changed).map_or(Freshness::NoMap, Freshness::Stale)
}

fn against_map(reader: &Reader, level: &Level, map: PathBuf) -> Result<Freshness> {
    if level.made_from.is_none() && level.fingerprint.is_empty() {
        return Ok(Freshness::NoMap);
    }
    let file = MapFile::read(&map)?;
    file.paths().for_each(|path| output::INPUTS.protect(path));
    let is_pointer = || file.parse().is_err_and(|error| matches!(error.problem, Problem::LfsPointer));
    let Some(then) = &level.made_from else {
        return match of_first_release(reader, level, map, &file) {
            Err(_) if is_pointer() => Ok(Freshness::NoMap),
            freshness => freshness,
        };
    };
    let author = AuthorFile::of_map(&map)?;
    let now = made_from(&file, &author);
    Ok(if now.map != then.map {
        if is_pointer() { Freshness::NoMap } else { Freshness::Stale(map) }
    } else if now.map_toml != then.map_toml {
        Freshness::Stale(author.path.unwrap_or_else(|| map.with_file_name(name_of(&map) + ".toml")))
    } else {
        Freshness::Fresh(map)
    })
}

/// Such a level has one hash of the map, its `MAP.toml`, the profile and the models. If that differs, the level is
/// stale only if something in it shows a change that no profile or model explains.
fn of_first_release(reader: &Reader, level: &Level, path: PathBuf, file: &MapFile) -> Result<Freshness> {
    let map = reader.map_for(level, &path, file)?;
    if level.fingerprint.starts_with(&map.source().fingerprint_by(FIRST_GENERATOR)) {
        return Ok(Freshness::Fresh(path));
    }
    let has_changed =
        level.map_size != map.map.file_size || (map.profile.id == level.game && shows_change(level, &map)?);
    Ok(if has_changed { Freshness::Stale(path) } else { Freshness::Unsure(path) })
}

fn shows_change(old: &Level, map: &LoadedMap) -> Result<bool> {
    let (new, _) = map.generate()?;
    let settings = |level: &Level| {
        let edits = level.edits.iter().map(|outcome| outcome.edit.clone()).collect_vec();
        (level.players.count, level.goal.as_ref().map(|goal| goal.position), edits)
    };
    if settings(old) != settings(&new) {
        return Ok(true);
    }
    let is_played_alike = (old.player, old.players.speed, &old.omissions.missing_models)
        == (new.player, new.players.speed, &new.omissions.missing_models);
    // Version 0.1 could not tell names apart that are not UTF-8.
    let has_sound_names = !old.devices.iter().any(|it| it.label.name.contains(char::REPLACEMENT_CHARACTER));
    if !is_played_alike || !has_sound_names {
        return Ok(false);
    }
    let field = map.map_world()?;
    let mut walks = old.links.iter().filter(|link| link.kind == LinkKind::Walk && !link.forced);
    let labels = |level: &Level| level.devices.iter().map(|device| device.label.clone()).collect_vec();
    let starts =
        |level: &Level| level.players.starts.iter().map(|id| level.waypoint(*id).position).collect_vec();
    Ok((starts(old), labels(old), &old.wires) != (starts(&new), labels(&new), &new.wires)
        || walks.any(|walk| !waysmith_sim::replay(&field, old, walk)))
}

/// Whether this release made a fresh level with another profile or other models. Of other releases that cannot be told.
pub fn has_other_settings(level: &Level, map: &LoadedMap) -> bool {
    level.made_from.as_ref().is_some_and(|made_from| made_from.generator == generator())
        && !level.fingerprint.starts_with(&map.source().fingerprint())
}
