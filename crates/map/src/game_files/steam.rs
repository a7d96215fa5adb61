//! Where Steam has installed an app.

use std::path::{Path, PathBuf};

use keyvalues_parser::{Obj, Value};

use super::folders::{absolute_forms, find_ignoring_case, lower_name, resolve};
use super::game_info::MAX_CONFIG_BYTES;
use crate::disk::read_up_to;

/// Bounds the parser's recursion. Steam writes a few blocks for each library, and one for each depot.
const MAX_BLOCKS: usize = 256;

const HALF_LIFE_2: u32 = 220;
/// Apps that Steam installs as folders of Half-Life 2.
const EPISODES: [(u32, &str); 2] = [(380, "episodic"), (420, "ep2")];

/// Asks the Steam library that `near` lies in first, because a machine may have several Steams, or none.
pub fn install_folder(app: u32, near: &Path) -> Option<PathBuf> {
    let near = absolute_forms(near);
    let above = near.iter().flat_map(|path| path.ancestors());
    let own = above.filter(|folder| lower_name(folder) == "steamapps").map(Path::to_owned);
    let usual = std::iter::once_with(|| steamlocate::locate_all().unwrap_or_default())
        .flatten()
        .filter_map(|steam| find_ignoring_case(steam.path(), "steamapps"));
    own.chain(usual)
        .flat_map(libraries)
        .find_map(|steamapps| installed_in(&steamapps, app).or_else(|| episode_in(&steamapps, app)))
}

/// A `steamapps` folder, and those of the libraries that it lists.
fn libraries(steamapps: PathBuf) -> Vec<PathBuf> {
    let lists = ["libraryfolders.vdf", "../config/libraryfolders.vdf"];
    let lists = lists.map(|list| read(&resolve(&steamapps, list)?));
    let mut found = vec![steamapps];
    for (key, values) in lists.iter().flatten().flat_map(|list| list.iter()) {
        let path = match values.first() {
            _ if key.parse::<u32>().is_err() => None,
            Some(Value::Obj(library)) => text(library, "path"),
            // Older versions of Steam give the path alone.
            Some(Value::Str(path)) => Some(path.as_ref()),
            None => None,
        };
        found.extend(path.and_then(|path| find_ignoring_case(Path::new(path), "steamapps")));
    }
    found
}

fn installed_in(steamapps: &Path, app: u32) -> Option<PathBuf> {
    let manifest = read(&steamapps.join(format!("appmanifest_{app}.acf")))?;
    resolve(&resolve(steamapps, "common")?, text(&manifest, "installdir")?)
}

fn episode_in(steamapps: &Path, app: u32) -> Option<PathBuf> {
    let (_, folder) = EPISODES.iter().find(|(episode, _)| *episode == app)?;
    installed_in(steamapps, HALF_LIFE_2).filter(|install| resolve(install, folder).is_some())
}

fn read(file: &Path) -> Option<Obj<'static>> {
    let bytes = read_up_to(file, MAX_CONFIG_BYTES).ok()?;
    let text = waysmith_files::decode(&bytes);
    if text.matches('{').count() > MAX_BLOCKS {
        return None;
    }
    let whole = keyvalues_parser::parse(&text).ok()?;
    match whole.into_vdf().into_owned().value {
        Value::Obj(block) => Some(block),
        Value::Str(_) => None,
    }
}

fn text<'a>(block: &'a Obj, key: &str) -> Option<&'a str> {
    let (_, values) = block.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))?;
    values.first()?.get_str()
}
