//! Merges in the files that `func_instance`s name, breadth first as the compiler does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::document::{self, VmfEntity};
use super::fixup::{Fixup, split_proxy};
use super::materials::Materials;
use crate::compiler::FUNC_INSTANCE;
use crate::disk::read_vmf;
use crate::entity::MAX_ENTITIES;
use crate::game_files::find_ignoring_case;
use crate::paths::{is_absolute, levels_up};
use crate::text::{KeyValues, text_of};
use crate::{Entity, GameFiles, MapError, Problem, output_separator};

const MAX_DEPTH: usize = 32;
/// Limits the total of brush planes and displacement vertices. The compiler stops at about 660,000.
const MAX_GEOMETRY: usize = 4_000_000;
/// Limits the total bytes of keys and values.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// One use of a file: the map itself, or a `func_instance`.
struct Inclusion {
    path: PathBuf,
    /// The index of the inclusion that holds its `func_instance`.
    parent: Option<usize>,
}

/// Returns the entities of the map and all its instances, and each `func_instance` whose file was not found, which
/// the compiler skips too.
pub fn expand(
    path: &Path,
    bytes: &[u8],
    game: &GameFiles,
    materials: &mut Materials,
) -> Result<(Vec<VmfEntity>, Vec<Entity>), MapError> {
    let game_vmf_folders = game.vmf_folders();
    let folder = folder_of(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut entities = document::read(&name, bytes, materials).map_err(|problem| problem.in_file(path))?;
    materials.is_in_instance = true;
    let mut inclusions = vec![Inclusion { path: folder.join(&*name), parent: None }];
    // For each entity, the index of the inclusion that it comes from.
    let mut inclusion_of = vec![0; entities.len()];
    let mut files: HashMap<PathBuf, Vec<VmfEntity>> = HashMap::new();
    let mut found: HashMap<(PathBuf, String), Result<Option<PathBuf>, OutsideGameFolder>> = HashMap::new();
    let mut fixups = Vec::new();
    let mut missing = Vec::new();
    let mut totals = SizeTotals::default();
    totals.add(&entities).map_err(|problem| problem.in_file(path))?;
    for index in 0.. {
        let Some(VmfEntity { entity, connections, .. }) = entities.get(index) else { break };
        let written = entity.text("file");
        if entity.class() != FUNC_INSTANCE || written.is_empty() {
            continue;
        }
        let naming_file = &inclusions[inclusion_of[index]].path;
        let error = |what: String, remedy| {
            let line = entity.site.as_ref().map_or(0, |site| site.line);
            let shown = if inclusion_of[index] == 0 { path } else { naming_file };
            Problem::InSource { line, hammer_id: entity.hammer_id(), what, remedy }.in_file(shown)
        };
        let file = found
            .entry((naming_file.clone(), written.into()))
            .or_insert_with(|| find(written, naming_file, &folder, &game_vmf_folders));
        let remedy = "move the file under the map's `maps` folder, and give its path from there";
        let outside_game = |OutsideGameFolder| {
            error(format!("the instance `{written}` leads out of the game's folder"), remedy)
        };
        let Some(file) = file.clone().map_err(outside_game)? else {
            missing.push(entity.clone());
            continue;
        };
        let ancestors: Vec<usize> =
            std::iter::successors(Some(inclusion_of[index]), |at| inclusions[*at].parent).collect();
        if ancestors.iter().any(|at| inclusions[*at].path == file) {
            return Err(error(
                format!("the instance `{written}` includes itself"),
                "remove this func_instance",
            ));
        }
        if ancestors.len() > MAX_DEPTH {
            return Err(error(
                format!("instances are nested more than {MAX_DEPTH} deep"),
                "collapse some in Hammer",
            ));
        }
        if !files.contains_key(&file) {
            let read = document::read(&relative(&file, &folder), &read_vmf(&file)?, materials);
            files.insert(file.clone(), read.map_err(|problem| problem.in_file(&file))?);
        }
        let fixup = Fixup::of(entity, inclusions.len());
        let mut merged = fixup.apply(&files[&file], connections);
        totals.add(&merged).map_err(|problem| problem.in_file(path))?;
        inclusions.push(Inclusion { path: file, parent: Some(inclusion_of[index]) });
        entities.append(&mut merged);
        inclusion_of.resize(entities.len(), inclusions.len() - 1);
        fixups.push(fixup);
    }
    connect_proxies(&mut entities, &fixups);
    Ok((entities, missing))
}

/// Points each input of the form `instance:NAME;Input` at the entity itself.
fn connect_proxies(entities: &mut [VmfEntity], fixups: &[Fixup]) {
    let named: HashMap<String, &Fixup> =
        fixups.iter().map(|fixup| (fixup.name().to_ascii_lowercase(), fixup)).collect();
    for (_, value) in entities.iter_mut().flat_map(|object| &mut object.connections) {
        let separator = output_separator(value);
        if let [target, input, rest] = value.splitn(3, separator).collect::<Vec<_>>()[..]
            && let Some((fixup, (name, input))) =
                named.get(&target.to_ascii_lowercase()).zip(split_proxy(input))
        {
            *value = format!("{}{separator}{input}{separator}{rest}", fixup.renamed(name));
        }
    }
}

#[derive(Default)]
struct SizeTotals {
    entities: usize,
    geometry: usize,
    text: usize,
}

impl SizeTotals {
    fn add(&mut self, entities: &[VmfEntity]) -> Result<(), Problem> {
        for VmfEntity { entity, connections, solids, terrain } in entities {
            self.entities += 1;
            self.geometry += solids.iter().map(|solid| solid.sides().count()).sum::<usize>();
            self.geometry += terrain.iter().map(|terrain| terrain.offsets.len()).sum::<usize>();
            self.text += entity.pairs().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>();
            self.text += connections.iter().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>();
        }
        Problem::check_limit("entities, with those of instances", self.entities, MAX_ENTITIES)?;
        Problem::check_limit("planes and displacement vertices", self.geometry, MAX_GEOMETRY)?;
        Problem::check_limit("bytes of entities' keys", self.text, MAX_TEXT_BYTES)
    }
}

/// The instance files that one `.vmf` names directly, hidden or not.
pub fn instances_of(path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let text = text_of(bytes);
    let root = KeyValues::parse_strict(&text).unwrap_or_default();
    files_named_in(
        [&root].into_iter().chain(root.children("hidden")).flat_map(|block| block.children("entity")),
        path,
    )
}

/// The instance files that these entities of the `.vmf` at `path` name.
pub(super) fn files_named_in<'a>(
    entities: impl Iterator<Item = &'a KeyValues<'a>>,
    path: &Path,
) -> Vec<PathBuf> {
    let folder = folder_of(path);
    let is_instance = |entity: &&KeyValues| {
        entity.get("classname").is_some_and(|class| class.eq_ignore_ascii_case(FUNC_INSTANCE))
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
struct OutsideGameFolder;

/// Looks beside the file that names it, beside the map, in the `maps` folders above it, and in the game's.
fn find(
    written: &str,
    naming_file: &Path,
    map_folder: &Path,
    game_vmf_folders: &[PathBuf],
) -> Result<Option<PathBuf>, OutsideGameFolder> {
    let mut parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let name = Path::new(parts.pop().unwrap_or_default()).with_extension("vmf");
    parts.push(name.to_str().unwrap_or_default());
    let is_root = |folder: &&Path| {
        folder
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("maps") || name.eq_ignore_ascii_case("mapsrc"))
    };
    // The map's own folder counts as a `maps` folder, in case there is none.
    let roots = map_folder
        .ancestors()
        .filter(is_root)
        .chain([map_folder])
        .chain(game_vmf_folders.iter().map(PathBuf::as_path));
    let games = Vec::from_iter(roots.filter_map(Path::parent));
    let levels = levels_up(written);
    let stays_inside = |start: &&Path| {
        let top = start.ancestors().nth(levels).filter(|_| !is_absolute(written));
        top.is_some_and(|top| levels == 0 || games.iter().any(|game| top.starts_with(game)))
    };
    let mut starts = naming_file
        .parent()
        .into_iter()
        .chain([map_folder])
        .chain(map_folder.ancestors().filter(is_root))
        .chain(game_vmf_folders.iter().map(PathBuf::as_path))
        .filter(stays_inside)
        .peekable();
    starts.peek().ok_or(OutsideGameFolder)?;
    let step = |at: PathBuf, part: &&str| match *part {
        ".." => at.parent().map(Path::to_owned),
        part => find_ignoring_case(&at, part),
    };
    Ok(starts.find_map(|start| {
        parts.iter().try_fold(start.to_owned(), step).filter(|file| file.is_file())?.canonicalize().ok()
    }))
}

/// The relative path from a folder to a file, with forward slashes.
fn relative(file: &Path, folder: &Path) -> String {
    let shared =
        folder.ancestors().enumerate().find_map(|(up, base)| Some((up, file.strip_prefix(base).ok()?)));
    let (up, rest) = shared.unwrap_or((0, file));
    "../".repeat(up) + &rest.to_string_lossy().replace('\\', "/")
}
