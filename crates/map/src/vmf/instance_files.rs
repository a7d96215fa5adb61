//! Finds the file that a `func_instance` names.

use std::path::{Path, PathBuf};

use crate::compiler::FUNC_INSTANCE;
use crate::game_files::find_ignoring_case;
use crate::paths::{is_absolute, levels_up};
use crate::text::{KeyValues, text_of};

/// The error for a path that leads out of the game's folder from wherever it is followed.
#[derive(Clone)]
pub struct OutsideGameFolder;

/// How a `.vmf` includes others, and whether it is made to be included itself.
pub struct Inclusion {
    /// The instance files that it names directly, hidden or not.
    pub instances: Vec<PathBuf>,
    /// Hammer saved it as a prefab, or it has an entity that works only in an instance.
    pub is_part: bool,
    /// It has a spawn or a landmark, as a map does that is played.
    pub has_start: bool,
}

pub fn inclusion_of(path: &Path, bytes: &[u8]) -> Inclusion {
    let text = text_of(bytes);
    let root = KeyValues::parse_strict(&text).unwrap_or_default();
    let hidden = root.children("hidden").flat_map(|block| block.children("entity"));
    let has_class = |beginnings: &[&str]| {
        let mut classes =
            root.children("entity").filter_map(|it| it.get("classname")).map(str::to_ascii_lowercase);
        classes.any(|class| beginnings.iter().any(|start| class.starts_with(start)))
    };
    let is_prefab = root.children("versioninfo").any(|info| info.get("prefab") == Some("1"));
    Inclusion {
        instances: files_named_in(root.children("entity").chain(hidden), path),
        is_part: is_prefab || has_class(&["func_instance_parms", "func_instance_io_proxy"]),
        has_start: has_class(&["info_player_", "info_survivor_position", "info_landmark"]),
    }
}

/// The instance files that these entities of the `.vmf` at `path` name, as far as they can be found.
pub fn files_named_in<'a>(entities: impl Iterator<Item = &'a KeyValues<'a>>, path: &Path) -> Vec<PathBuf> {
    let folder = folder_of(path);
    let mut files = Vec::new();
    for entity in entities {
        if entity.get("classname").is_some_and(|class| class.eq_ignore_ascii_case(FUNC_INSTANCE))
            && let Some(written) = entity.get("file")
            && let Ok(Some(file)) = find(written, &folder, &folder, &[])
        {
            files.push(file);
        }
    }
    files
}

/// The folder of a file, in canonical form if it exists.
pub fn folder_of(path: &Path) -> PathBuf {
    let folder = path.with_file_name(".");
    folder.canonicalize().unwrap_or(folder)
}

/// Follows a `file` key from the folder of the `.vmf` that has it, then from the map's folder, from the `maps` and
/// `mapsrc` folders above that, and from those of the game. Returns the first match, in canonical form.
pub fn find(
    written: &str,
    own_folder: &Path,
    map_folder: &Path,
    game_vmf_folders: &[PathBuf],
) -> Result<Option<PathBuf>, OutsideGameFolder> {
    let mut roots = vec![map_folder];
    roots.extend(map_folder.ancestors().filter(|folder| is_maps_folder(folder)));
    roots.extend(game_vmf_folders.iter().map(PathBuf::as_path));
    // The map's own folder counts as a `maps` folder, in case there is none.
    let game_folders: Vec<&Path> = roots.iter().filter_map(|root| root.parent()).collect();

    let levels = levels_up(written);
    let stays_inside = |start: &&Path| {
        let highest = start.ancestors().nth(levels);
        highest
            .is_some_and(|highest| levels == 0 || game_folders.iter().any(|game| highest.starts_with(game)))
    };
    let starts: Vec<&Path> = [own_folder].into_iter().chain(roots).filter(stays_inside).collect();
    if is_absolute(written) || starts.is_empty() {
        return Err(OutsideGameFolder);
    }
    Ok(starts.into_iter().find_map(|start| follow(start, written)))
}

fn is_maps_folder(folder: &Path) -> bool {
    folder
        .file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("maps") || name.eq_ignore_ascii_case("mapsrc"))
}

/// Ignores letter case, and takes the extension to be `.vmf` whatever is written.
fn follow(start: &Path, written: &str) -> Option<PathBuf> {
    let mut parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let name = Path::new(parts.pop().unwrap_or_default()).with_extension("vmf");
    parts.push(name.to_str().unwrap_or_default());
    let mut path = start.to_owned();
    for part in parts {
        path = match part {
            ".." => path.parent()?.to_owned(),
            _ => find_ignoring_case(&path, part)?,
        };
    }
    if path.is_file() { path.canonicalize().ok() } else { None }
}

/// The relative path from a folder to a file, with forward slashes.
pub fn relative(file: &Path, folder: &Path) -> String {
    let shared =
        folder.ancestors().enumerate().find_map(|(up, base)| Some((up, file.strip_prefix(base).ok()?)));
    let (up, rest) = shared.unwrap_or((0, file));
    "../".repeat(up) + &waysmith_files::slashed(rest)
}
