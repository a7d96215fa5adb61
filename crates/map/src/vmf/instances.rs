//! Merging in the files that `func_instance`s name, in the compiler's order: level by level.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::blocks::Block;
use super::document::{self, Object};
use super::fix_up::{FixUp, inside};
use super::materials::Materials;
use crate::entity::MOST_ENTITIES;
use crate::game_files::find_ignoring_case;
use crate::sanity::{climb_of, is_absolute};
use crate::tokens::text_of;
use crate::{Entity, GameFiles, MapError, Problem, output_separator};

const DEEPEST: usize = 32;
/// Brushes' planes and displacements' vertices in all. The compiler stops at about 660,000.
const MOST_GEOMETRY: usize = 4_000_000;
/// Bytes of keys and values in all.
const MOST_TEXT: usize = 64 << 20;

/// A file as it is used in one place.
struct Inclusion {
    path: PathBuf,
    /// The inclusion that it is part of.
    outer: Option<usize>,
}

/// Also returns each `func_instance` whose file was not found, which the compiler passes over too.
pub fn expand(
    path: &Path,
    bytes: &[u8],
    game: &GameFiles,
    materials: &mut Materials,
) -> Result<(Vec<Object>, Vec<Entity>), MapError> {
    let libraries = game.source_folders();
    let folder = folder_of(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut objects = document::read(&name, bytes, materials).map_err(|problem| problem.in_file(path))?;
    materials.is_in_instance = true;
    let mut inclusions = vec![Inclusion { path: folder.join(&*name), outer: None }];
    let mut homes = vec![0; objects.len()];
    let mut files: HashMap<PathBuf, Vec<Object>> = HashMap::new();
    let mut found: HashMap<(PathBuf, String), Result<Option<PathBuf>, Astray>> = HashMap::new();
    let (mut fix_ups, mut missing, mut size) = (Vec::new(), Vec::new(), Size::default());
    size.add(&objects).map_err(|problem| problem.in_file(path))?;
    for index in 0.. {
        let Some(Object { entity, connections, .. }) = objects.get(index) else { break };
        let written = entity.text("file");
        if entity.class() != "func_instance" || written.is_empty() {
            continue;
        }
        let home = &inclusions[homes[index]].path;
        let fault = |what: String, remedy| {
            let line = entity.site.as_ref().map_or(0, |site| site.line);
            let shown = if homes[index] == 0 { path } else { home };
            Problem::InSource { line, hammer_id: entity.hammer_id(), what, remedy }.in_file(shown)
        };
        let file = found
            .entry((home.clone(), written.into()))
            .or_insert_with(|| find(written, home, &folder, &libraries));
        let remedy = "move the file under the map's `maps` folder, and give its path from there";
        let astray =
            |Astray| fault(format!("the instance `{written}` leads out of the game's folder"), remedy);
        let Some(file) = file.clone().map_err(astray)? else {
            missing.push(entity.clone());
            continue;
        };
        let outer: Vec<usize> =
            std::iter::successors(Some(homes[index]), |at| inclusions[*at].outer).collect();
        if outer.iter().any(|at| inclusions[*at].path == file) {
            return Err(fault(
                format!("the instance `{written}` includes itself"),
                "remove this func_instance",
            ));
        }
        if outer.len() > DEEPEST {
            return Err(fault(
                format!("instances are nested more than {DEEPEST} deep"),
                "collapse some in Hammer",
            ));
        }
        if !files.contains_key(&file) {
            let read = document::read(&relative(&file, &folder), &super::read(&file)?, materials);
            files.insert(file.clone(), read.map_err(|problem| problem.in_file(&file))?);
        }
        let fix_up = FixUp::of(entity, inclusions.len());
        let mut merged = fix_up.apply(&files[&file], connections);
        size.add(&merged).map_err(|problem| problem.in_file(path))?;
        inclusions.push(Inclusion { path: file, outer: Some(homes[index]) });
        objects.append(&mut merged);
        homes.resize(objects.len(), inclusions.len() - 1);
        fix_ups.push(fix_up);
    }
    connect_proxies(&mut objects, &fix_ups);
    Ok((objects, missing))
}

/// Points each input of the form `instance:NAME;Input` at the entity itself.
fn connect_proxies(objects: &mut [Object], fix_ups: &[FixUp]) {
    let named: HashMap<String, &FixUp> =
        fix_ups.iter().map(|one| (one.name().to_ascii_lowercase(), one)).collect();
    for (_, value) in objects.iter_mut().flat_map(|object| &mut object.connections) {
        let mark = output_separator(value);
        if let [target, input, rest] = value.splitn(3, mark).collect::<Vec<_>>()[..]
            && let Some((fix_up, (name, input))) = named.get(&target.to_ascii_lowercase()).zip(inside(input))
        {
            *value = format!("{}{mark}{input}{mark}{rest}", fix_up.renamed(name));
        }
    }
}

#[derive(Default)]
struct Size {
    entities: usize,
    geometry: usize,
    text: usize,
}

impl Size {
    fn add(&mut self, objects: &[Object]) -> Result<(), Problem> {
        for Object { entity, connections, solids, terrain } in objects {
            self.entities += 1;
            self.geometry += solids.iter().map(|solid| solid.sides().count()).sum::<usize>();
            self.geometry += terrain.iter().map(|terrain| terrain.offsets.len()).sum::<usize>();
            self.text += entity.pairs().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>();
            self.text += connections.iter().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>();
        }
        Problem::check_limit("entities, with those of instances", self.entities, MOST_ENTITIES)?;
        Problem::check_limit("planes and displacement vertices", self.geometry, MOST_GEOMETRY)?;
        Problem::check_limit("bytes of entities' keys", self.text, MOST_TEXT)
    }
}

/// The files that one source names directly, hidden or not.
pub fn instances_of(path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let text = text_of(bytes);
    let root = Block::parse(&text).unwrap_or_default();
    files_named_in([&root].into_iter().chain(root.all("hidden")).flat_map(|block| block.all("entity")), path)
}

/// Those that some entities of the source at a path name.
pub(super) fn files_named_in<'a>(entities: impl Iterator<Item = &'a Block<'a>>, path: &Path) -> Vec<PathBuf> {
    let folder = folder_of(path);
    let is_instance = |entity: &&Block| {
        entity.get("classname").is_some_and(|class| class.eq_ignore_ascii_case("func_instance"))
    };
    entities
        .filter(is_instance)
        .filter_map(|entity| find(entity.get("file")?, &folder.join("map"), &folder, &[]).ok()?)
        .collect()
}

fn folder_of(path: &Path) -> PathBuf {
    let folder = path.with_file_name(".");
    folder.canonicalize().unwrap_or(folder)
}

/// A path that leads out of the game's folder from wherever it is followed.
#[derive(Clone)]
struct Astray;

/// Looks beside the file that names it, beside the map, in the `maps` folders above it, and in the game's.
fn find(
    written: &str,
    naming_file: &Path,
    map_folder: &Path,
    libraries: &[PathBuf],
) -> Result<Option<PathBuf>, Astray> {
    let mut parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let name = Path::new(parts.pop().unwrap_or_default()).with_extension("vmf");
    parts.push(name.to_str().unwrap_or_default());
    let is_root = |folder: &&Path| {
        folder
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("maps") || name.eq_ignore_ascii_case("mapsrc"))
    };
    // With no `maps` folder, the map's own stands for that.
    let roots = map_folder
        .ancestors()
        .filter(is_root)
        .chain([map_folder])
        .chain(libraries.iter().map(PathBuf::as_path));
    let (games, climb) = (Vec::from_iter(roots.filter_map(Path::parent)), climb_of(written));
    let stays_inside = |start: &&Path| {
        let top = start.ancestors().nth(climb).filter(|_| !is_absolute(written));
        top.is_some_and(|top| climb == 0 || games.iter().any(|game| top.starts_with(game)))
    };
    let mut starts = naming_file
        .parent()
        .into_iter()
        .chain([map_folder])
        .chain(map_folder.ancestors().filter(is_root))
        .chain(libraries.iter().map(PathBuf::as_path))
        .filter(stays_inside)
        .peekable();
    starts.peek().ok_or(Astray)?;
    let step = |at: PathBuf, part: &&str| match *part {
        ".." => at.parent().map(Path::to_owned),
        part => find_ignoring_case(&at, part),
    };
    Ok(starts.find_map(|start| {
        parts.iter().try_fold(start.to_owned(), step).filter(|file| file.is_file())?.canonicalize().ok()
    }))
}

/// The way from a folder to a file, with forward slashes.
fn relative(file: &Path, folder: &Path) -> String {
    let shared =
        folder.ancestors().enumerate().find_map(|(up, base)| Some((up, file.strip_prefix(base).ok()?)));
    let (up, rest) = shared.unwrap_or((0, file));
    "../".repeat(up) + &rest.to_string_lossy().replace('\\', "/")
}
