//! Merges in the files that `func_instance`s name, breadth first as the compiler does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::document::{self, VmfEntity};
use super::fixup::{Fixup, split_proxy};
use super::instance_files::{OutsideGameFolder, find, folder_of, relative};
use super::materials::Materials;
use crate::compiler::FUNC_INSTANCE;
use crate::disk::read_vmf;
use crate::entity::MAX_ENTITIES;

use crate::{Entity, GameFiles, MapError, MapProblem, output_separator};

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
            MapProblem::InVmf { line, hammer_id: entity.hammer_id(), what, remedy }.in_file(shown)
        };
        let file = found.entry((naming_file.clone(), written.into())).or_insert_with(|| {
            find(written, naming_file.parent().unwrap_or(&folder), &folder, &game_vmf_folders)
        });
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
    for (_, value) in entities.iter_mut().flat_map(|entity| &mut entity.connections) {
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
    fn add(&mut self, entities: &[VmfEntity]) -> Result<(), MapProblem> {
        for VmfEntity { entity, connections, solids, terrain } in entities {
            self.entities += 1;
            self.geometry += solids.iter().map(|(solid, _)| solid.sides().count()).sum::<usize>();
            self.geometry += terrain.iter().map(|terrain| terrain.offsets.len()).sum::<usize>();
            self.text += entity.pairs().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>();
            self.text += connections.iter().map(|(key, value)| key.len() + value.len() + 4).sum::<usize>();
        }
        MapProblem::check_limit("entities, with those of instances", self.entities, MAX_ENTITIES)?;
        MapProblem::check_limit("planes and displacement vertices", self.geometry, MAX_GEOMETRY)?;
        MapProblem::check_limit("bytes of entities' keys", self.text, MAX_TEXT_BYTES)
    }
}
