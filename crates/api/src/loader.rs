//! Opening a map with the files that belong to it, and choosing its profile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use itertools::Itertools;
use waysmith_files::Inputs;
use waysmith_game::Profile;
use waysmith_level::Level;
use waysmith_map::{AssetInventory, GameFiles, Map, MapFile, PropModels, SavedHulls};
use waysmith_physics::props_needed;

use crate::config::{ConfigFile, MAX_TOML_BYTES};
use crate::error::{Error, Result};
use crate::loaded_map::LoadedMap;
use crate::options::{GameChoice, LoadOptions};
use crate::paths::{HULLS_EXTENSION, beside};
use crate::warning::Warning;

/// The size limit of a level file, a report or a `MAP.hulls`. A very large map's level takes a few megabytes.
pub(crate) const MAX_JSON_BYTES: u64 = 256 << 20;

/// Opens maps, level files and graphs under one set of [`LoadOptions`].
///
/// Use one loader for many maps, from as many threads as you like: it keeps the indexes of the game's archives, which
/// are slow to read. Clones share those, the set of inputs and the warnings.
#[derive(Clone, Default)]
pub struct Loader {
    pub(crate) options: LoadOptions,
    /// The profile that `options.game` names, with the class applied.
    pub(crate) profile: Option<Profile>,
    /// Keyed by the game folders to search.
    game_files: Arc<Mutex<HashMap<Vec<PathBuf>, Arc<GameFiles>>>>,
    warnings: Arc<Mutex<Vec<Warning>>>,
}

impl Loader {
    /// Fails if a game folder, the game, the profile file or the class does not exist.
    pub fn new(options: LoadOptions) -> Result<Self> {
        if let Some(missing) = options.game_dirs.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::MissingGameDir { path: missing.clone() });
        }
        let profile = match &options.game {
            GameChoice::Detect => None,
            GameChoice::Named(id) => Some(Profile::named(id)?),
            GameChoice::ProfileFile(path) => {
                let text = options.inputs.read_text(path, MAX_TOML_BYTES)?;
                Some(
                    Profile::from_toml(&text)
                        .map_err(|error| Error::Profile { path: path.clone(), error })?,
                )
            }
        };
        let profile = match (profile, &options.class) {
            (Some(profile), Some(class)) => Some(profile.with_class(class)?),
            (profile, _) => profile,
        };
        let loader = Self { options, profile, ..Self::default() };
        for folder in &loader.options.game_dirs {
            if !GameFiles::may_hold_content(folder) {
                loader.warn(Warning::EmptyGameDir(folder.clone()));
            }
        }
        Ok(loader)
    }

    /// Opens a `.bsp`, `.bsp.bz2` or `.vmf`, with its `MAP.toml`, profile, saved hulls and prop models.
    pub fn open_map(&self, path: impl AsRef<Path>) -> Result<LoadedMap> {
        let (path, start) = (path.as_ref(), Instant::now());
        // The built-in profiles are parsed on first use, which may as well happen while the file is read.
        let (file, _) = rayon::join(|| MapFile::read(path), || Profile::ids().count());
        let map = self.load_map(path, file?)?;
        Ok(LoadedMap { load_time: start.elapsed(), ..map })
    }

    /// Loads a map that is in memory, such as an edited copy, with the files that belong to the map at `path`.
    pub fn load_map(&self, path: &Path, file: MapFile) -> Result<LoadedMap> {
        let (options, start) = (&self.options, Instant::now());
        let config_file = ConfigFile::of_map(path, self.inputs())?;
        let hulls_path = beside(path, HULLS_EXTENSION)?;
        let hulls = match &hulls_path {
            Some(path) if !options.ignores_hulls => self.read_hulls(path)?,
            _ => SavedHulls::default(),
        };
        let own_game_dir = GameFiles::folder_of_map(path);
        let game_files = self.game_files(own_game_dir.clone());
        let mut map = file.parse_with(&game_files)?;
        if options.takes_inventory {
            map.fgd = game_files.fgd();
        }
        self.protect(&file);
        for instance in map.entities.iter().filter_map(|entity| Some(&entity.site.as_ref()?.file)).unique() {
            self.inputs().protect(&path.with_file_name(&**instance));
        }
        // A folder that is given for its models may belong to another game, so only the map's own is evidence.
        let profile = self.choose_profile(path, &map, own_game_dir.as_deref(), &config_file)?;
        // If a part of the game cannot be read, its stock files would all count as missing.
        let has_game =
            || game_files.has_game() || (!options.game_dirs.is_empty() && game_files.warnings().is_empty());
        let inventory =
            (options.takes_inventory && has_game()).then(|| AssetInventory::of(&map, &game_files));
        let props = props_needed(&map, &profile);
        let pakfile = std::mem::take(&mut map.pakfile);
        let (models, map_fingerprint) = rayon::join(
            || PropModels::load(&props, &pakfile, &game_files, &hulls),
            || file.fingerprint(&map),
        );
        // Asking opens every archive, which a map that needs none of them should not wait for.
        if options.takes_inventory || map.is_from_vmf || !props.is_empty() {
            for warning in game_files.warnings() {
                self.warn(Warning::GameFiles(warning));
            }
        }
        Ok(LoadedMap {
            path: path.into(),
            name: file.name(),
            file: (options.keeps_file || map.is_from_vmf).then(|| Arc::new(file)),
            map,
            map_fingerprint,
            game_files,
            models,
            is_game_detected: self.profile.is_none() && config_file.config().game.is_none(),
            config_file,
            hulls_path,
            inventory,
            profile,
            load_time: start.elapsed(),
            inputs: self.inputs().clone(),
            on_stage: options.on_stage.clone(),
        })
    }

    /// Every file that this loader has read. An [`OutputFile`](crate::OutputFile) refuses to replace one.
    pub fn inputs(&self) -> &Inputs {
        &self.options.inputs
    }

    /// Removes and returns the warnings that have come up since the last call, each once.
    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn warn(&self, warning: Warning) {
        let message = warning.to_string();
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if warnings.iter().all(|known| known.to_string() != message) {
            warnings.push(warning);
        }
    }

    pub(crate) fn protect(&self, file: &MapFile) {
        for path in file.paths() {
            self.inputs().protect(path);
        }
    }

    /// A loader that uses a level's game and class wherever the options name none.
    pub(crate) fn defaulting_to(&self, level: &Level) -> Self {
        let mut loader = self.clone();
        loader.profile = loader.profile.or_else(|| Profile::named(&level.game).ok());
        loader.options.class = loader.options.class.or_else(|| level.class.clone());
        loader
    }

    fn read_hulls(&self, path: &Path) -> Result<SavedHulls> {
        let text = self.inputs().read_text(path, MAX_JSON_BYTES)?;
        SavedHulls::from_json(&text).map_err(|error| Error::Hulls { path: path.into(), error })
    }

    fn game_files(&self, own_game_dir: Option<PathBuf>) -> Arc<GameFiles> {
        let folders = self.options.game_dirs.iter().cloned().chain(own_game_dir).collect();
        let mut cache = self.game_files.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(cache.entry(folders).or_insert_with_key(|folders| Arc::new(GameFiles::new(folders))))
    }

    /// The options take precedence over `MAP.toml`, and that over detection.
    fn choose_profile(
        &self,
        path: &Path,
        map: &Map,
        game_dir: Option<&Path>,
        config_file: &ConfigFile,
    ) -> Result<Profile> {
        let folder_name = game_dir.and_then(Path::file_name).and_then(|name| name.to_str());
        let configured = config_file.game()?;
        let profile =
            self.profile.clone().or(configured).unwrap_or_else(|| Profile::detect(map, folder_name));
        let profile = match &self.options.class {
            Some(class) => {
                profile.with_class(class).map_err(|error| Error::Profile { path: path.into(), error })?
            }
            // The class in `MAP.toml` is meant for the game that the options have overridden.
            None if self.profile.is_some() && profile.classes.is_empty() => profile,
            None => config_file.apply_class(profile)?,
        };
        config_file.apply_settings(profile)
    }
}
