//! Which folders and archives are searched, and in which order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::folders::{
    GAME_INFO, absolute_forms, archives_in, canonical, children, find_ignoring_case, is_game_folder,
    lower_name, resolve,
};
use super::game_info::{GameInfo, MountTarget, read_mount_cfg};
use super::roots::SearchRoots;
use super::vpk::Archive;
use super::warning::GameWarning;

const GARRYS_MOD: u32 = 4000;
/// The archive in which Garry's Mod keeps stand-ins for the files of games that are not mounted.
const FALLBACKS: &str = "fallbacks_dir.vpk";
/// Games whose engines mount `update` without being told to.
const GAMES_WITH_UPDATES: [&str; 2] = ["portal2", "csgo"];

pub enum Mount {
    Folder(PathBuf),
    Archive {
        archive: Archive,
        /// Whether the game is complete without it.
        is_add_on: bool,
    },
}

#[derive(Default)]
pub struct Mounts {
    pub in_order: Vec<Mount>,
    /// Each means that some of the game is not among the mounts.
    pub warnings: Vec<GameWarning>,
    /// Whether any folder is a game's own, and not just content.
    pub has_game_folder: bool,
    mounted: HashSet<PathBuf>,
}

impl Mounts {
    pub fn of(game_dirs: &[PathBuf]) -> Self {
        let mut mounts = Self::default();
        let mut seen = HashSet::new();
        for dir in game_dirs {
            if !seen.insert(canonical(dir)) {
                continue;
            }
            // An empty `gameinfo.txt` only marks the folder as a game's.
            let has_text = |file: &PathBuf| !file.metadata().is_ok_and(|file| file.len() == 0);
            match find_ignoring_case(dir, GAME_INFO).filter(has_text) {
                Some(file) => mounts.add_game(dir, &file, game_dirs),
                None => mounts.add_content(dir, &games_around(dir)),
            }
        }
        mounts
    }

    fn add_game(&mut self, dir: &Path, file: &Path, given: &[PathBuf]) {
        self.has_game_folder = true;
        let info = match GameInfo::read(file) {
            Ok(info) => info,
            Err(warning) => {
                self.warnings.push(warning);
                return self.add_content(dir, &[]);
            }
        };
        let is_garrys_mod = info.app == Some(GARRYS_MOD) || lower_name(&canonical(dir)) == "garrysmod";
        let roots = SearchRoots::find(&info, file, dir, given);
        self.add_search_paths(&info, &roots, is_garrys_mod);
        // A copy of a game folder under another name is not on its own search paths.
        if !roots.warnings.is_empty() && !self.mounted.contains(&canonical(dir)) {
            self.add_content(dir, &[]);
        }
        self.warnings.extend(roots.warnings);
        if is_garrys_mod {
            if let Err(warning) = self.add_mount_cfg(dir) {
                self.warnings.push(warning);
            }
            if let Some(fallbacks) = resolve(dir, FALLBACKS) {
                self.add_archive(fallbacks, false);
            }
        }
    }

    fn add_search_paths(&mut self, info: &GameInfo, roots: &SearchRoots, is_garrys_mod: bool) {
        let found =
            Vec::from_iter(info.search_paths.iter().filter_map(|it| Some((it, roots.folder_of(it)?))));
        let with_named_archives =
            found.iter().filter(|(path, _)| matches!(path.target, MountTarget::Archive(_)));
        let with_named_archives: HashSet<_> = with_named_archives.map(|(_, folder)| folder).collect();
        // Left 4 Dead 2 lists its DLC, and mounts none that is not listed.
        let lists_dlc = found.iter().any(|(_, folder)| lower_name(folder).contains("_dlc"));

        for (path, folder) in found.iter().filter(|(path, _)| path.has_id("game")) {
            match &path.target {
                MountTarget::Wildcard(pattern) => self.add_matches(folder, pattern),
                MountTarget::Archive(name) => {
                    let names = [format!("{name}_dir.vpk"), format!("{name}.vpk")];
                    if let Some(file) = names.iter().find_map(|name| resolve(folder, name)) {
                        self.add_archive(file, false);
                    }
                }
                MountTarget::Folder => {
                    if !lists_dlc {
                        for update in updates_of(folder) {
                            self.add_with_paks(&update);
                        }
                    }
                    // Files from before SteamPipe name `hl2`, whose content has since moved into archives.
                    let is_old_style = path.ids == ["game"] && !with_named_archives.contains(folder);
                    if (is_old_style || is_garrys_mod) && paks_in(folder).is_empty() {
                        self.add_stock_archives(folder);
                    }
                    self.add_with_paks(folder);
                    if is_old_style {
                        self.add_depots(folder);
                    }
                }
            }
        }
    }

    fn add_matches(&mut self, folder: &Path, pattern: &str) {
        let pattern = WildMatch::new(pattern);
        let archives: HashSet<PathBuf> = archives_in(folder).into_iter().collect();
        for child in children(folder) {
            let name = lower_name(&child);
            if name.starts_with('.') || !pattern.matches(&name) {
                continue;
            }
            if archives.contains(&child) {
                self.add_archive(child, true);
            } else if child.is_dir() {
                self.add_folder(child);
            }
        }
    }

    fn add_stock_archives(&mut self, folder: &Path) {
        for file in archives_in(folder) {
            let name = lower_name(&file);
            let is_low_violence = name.ends_with("_lv_dir.vpk");
            if name.ends_with("_dir.vpk") && !is_low_violence && name != FALLBACKS {
                self.add_archive(file, false);
            }
        }
    }

    /// Engines from before SteamPipe keep all their game folders in the archives of `vpks`.
    fn add_depots(&mut self, folder: &Path) {
        let Some(depots) = resolve(folder, "../vpks") else { return };
        let name = lower_name(folder);
        for file in archives_in(&depots).into_iter().filter(|file| lower_name(file).starts_with("depot_")) {
            if self.mounted.insert(canonical(&file).join(&name)) {
                self.in_order
                    .push(Mount::Archive { archive: Archive::folder_of(file, &name), is_add_on: false });
            }
        }
    }

    fn add_with_paks(&mut self, folder: &Path) {
        self.add_archives(paks_in(folder), false);
        self.add_folder(folder.to_owned());
    }

    fn add_mount_cfg(&mut self, dir: &Path) -> Result<(), GameWarning> {
        let Some(file) = resolve(dir, "cfg/mount.cfg") else { return Ok(()) };
        let own = absolute_forms(dir);
        for written in read_mount_cfg(&file)? {
            let found = own.iter().find_map(|own| resolve(own.parent()?, &written.replace('\\', "/")));
            let Some(folder) = found.filter(|folder| folder.is_dir()) else {
                self.warnings.push(GameWarning::MountMissing { file: file.clone(), folder: written });
                continue;
            };
            self.add_folder(folder.clone());
            self.add_archives(archives_in(&folder), false);
        }
        Ok(())
    }

    /// With no search paths to follow, all loose files come before all archives.
    fn add_content(&mut self, dir: &Path, games: &[PathBuf]) {
        let custom = find_ignoring_case(dir, "custom");
        let mut folders = Vec::from_iter(custom.iter().flat_map(|custom| children(custom)));
        folders.retain(|child| child.is_dir());
        folders.extend(custom);
        let add_ons = folders.len();
        folders.push(dir.to_owned());
        folders.extend(find_ignoring_case(dir, "download"));
        folders.extend_from_slice(games);

        self.has_game_folder |= is_game_folder(dir) || !games.is_empty();
        for folder in &folders {
            self.add_folder(folder.clone());
        }
        for (index, folder) in folders.iter().enumerate() {
            self.add_archives(archives_in(folder), index < add_ons);
        }
    }

    fn add_folder(&mut self, folder: PathBuf) {
        if self.mounted.insert(canonical(&folder)) {
            self.in_order.push(Mount::Folder(folder));
        }
    }

    fn add_archives(&mut self, files: Vec<PathBuf>, is_add_on: bool) {
        for file in files {
            self.add_archive(file, is_add_on);
        }
    }

    fn add_archive(&mut self, file: PathBuf, is_add_on: bool) {
        if self.mounted.insert(canonical(&file)) {
            self.in_order.push(Mount::Archive { archive: Archive::new(file), is_add_on });
        }
    }
}

/// The game folders beside a game folder, or in any other folder.
fn games_around(dir: &Path) -> Vec<PathBuf> {
    let mut folders = if is_game_folder(dir) { children(&dir.join("..")) } else { children(dir) };
    folders.retain(|folder| is_game_folder(folder));
    folders
}

/// `pak01_dir.vpk` and so on, which engines from Left 4 Dead onwards mount with each folder.
fn paks_in(folder: &Path) -> Vec<PathBuf> {
    (1..99).map_while(|number| resolve(folder, &format!("pak{number:02}_dir.vpk"))).collect()
}

/// The folders that later engines put in front of a game's: `update`, then `NAME_dlcN` down to `NAME_dlc1`.
fn updates_of(folder: &Path) -> Vec<PathBuf> {
    let name = lower_name(folder);
    let is_known = GAMES_WITH_UPDATES.contains(&name.as_str());
    if !is_known && paks_in(folder).is_empty() {
        return Vec::new();
    }
    let dlcs = (1..=99).map_while(|number| resolve(folder, &format!("../{name}_dlc{number}")));
    let mut updates = Vec::from_iter(dlcs.take_while(|dlc| resolve(dlc, "dlc_disabled.txt").is_none()));
    // A mod may have a pak01 too, but the update beside it is its base game's.
    if is_known || !updates.is_empty() {
        updates.extend(resolve(folder, "../update"));
    }
    updates.reverse();
    updates
}
