//! From a path to a map or a level, whichever it names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use itertools::Itertools;
use miette::{Result, miette};
use waysmith_game::Profile;
use waysmith_level::Level;
use waysmith_map::{GameFiles, Inventory, MapFile, PropModels, SavedHulls};
use waysmith_physics::props_needed;

use crate::author::AuthorFile;
use crate::files::{HULLS_EXTENSION, MOST_LEVEL_BYTES, about, beside, is_level_file, read_text};
use crate::level_file::LevelFile;
use crate::loaded_map::LoadedMap;
use crate::options::{GameChoice, Shared};
use crate::staleness::{self, Freshness};
use crate::{console, output};

/// Reads inputs under one set of options.
pub struct Reader {
    game: GameChoice,
    game_dirs: Vec<PathBuf>,
    has_map_options: bool,
    pub reads_hulls: bool,
    pub takes_inventory: bool,
    /// Maps of one game share its archives, whose indexes are slow to read.
    games: Mutex<HashMap<Vec<PathBuf>, Arc<GameFiles>>>,
}

pub enum Input {
    Map(Box<LoadedMap>),
    Level(Box<Level>),
}

impl Reader {
    pub fn new(options: &Shared) -> Result<Self> {
        let has_map_options = options.profile.is_some() || !options.game_dir.is_empty();
        Ok(Self {
            has_map_options,
            reads_hulls: true,
            takes_inventory: false,
            game: options.apply()?,
            game_dirs: options.game_dir.clone(),
            games: Mutex::default(),
        })
    }

    pub fn input(&self, path: &Path) -> Result<Input> {
        if is_level_file(path) {
            self.level_file(path, None).map(|(level, _)| Input::Level(Box::new(level)))
        } else {
            self.map(path).map(Box::new).map(Input::Map)
        }
    }

    pub fn map(&self, path: &Path) -> Result<LoadedMap> {
        Ok(self.map_and_file(path)?.0)
    }

    pub fn map_and_file(&self, path: &Path) -> Result<(LoadedMap, MapFile)> {
        let start = Instant::now();
        // The built-in profiles are parsed at their first use.
        let (file, _) = rayon::join(|| MapFile::read(path), || Profile::ids().count());
        let file = file?;
        Ok((self.load(path, &file, start)?, file))
    }

    /// Where the options are silent, it is played as the level was.
    pub fn map_for(&self, level: &Level, path: &Path, file: &MapFile) -> Result<LoadedMap> {
        self.load_as(&self.game.defaulting_to(level), path, file, Instant::now())
    }

    pub fn map_to_edit(&self, path: &Path) -> Result<LoadedMap> {
        if is_level_file(path) || path.is_dir() {
            let help = "give the .bsp or .vmf; edits are tried on it, and saved beside it";
            return Err(miette!(help = help, "{}: this is not a map", path.display()));
        }
        self.map(path)
    }

    /// Other bytes for the map at a path, with the files that lie beside that.
    pub fn variant(&self, path: &Path, bytes: Vec<u8>) -> Result<LoadedMap> {
        self.load(path, &MapFile::from_bytes(path, bytes), Instant::now())
    }

    /// `path` tells where the files are that lie beside it.
    pub fn load(&self, path: &Path, file: &MapFile, start: Instant) -> Result<LoadedMap> {
        self.load_as(&self.game, path, file, start)
    }

    fn load_as(&self, game: &GameChoice, path: &Path, file: &MapFile, start: Instant) -> Result<LoadedMap> {
        let (author, hulls) = (AuthorFile::of_map(path)?, beside(path, HULLS_EXTENSION)?);
        let read_hulls =
            |path: &PathBuf| about(path, SavedHulls::from_json(&read_text(path, MOST_LEVEL_BYTES)?));
        let saved =
            hulls.as_ref().filter(|_| self.reads_hulls).map(read_hulls).transpose()?.unwrap_or_default();
        let own_dir = GameFiles::folder_of_map(path);
        let dirs: Vec<PathBuf> = self.game_dirs.iter().cloned().chain(own_dir.clone()).collect();
        let game_files = {
            let mut games = self.games.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(games.entry(dirs).or_insert_with_key(|dirs| Arc::new(GameFiles::new(dirs))))
        };
        let mut map = file.parse_with(&game_files)?;
        file.paths().for_each(|path| output::INPUTS.protect(path));
        for instance in map.entities.iter().filter_map(|entity| Some(&entity.site.as_ref()?.file)).unique() {
            output::INPUTS.protect(&path.with_file_name(&**instance));
        }
        // A folder given for its models may belong to another game, so only the map's own is a sign.
        let profile = game.profile_for(path, &map, own_dir.as_deref(), &author)?;
        // Where a part of the game cannot be read, its stock files would all count as missing.
        let has_game =
            || game_files.has_game() || (!self.game_dirs.is_empty() && game_files.warnings().is_empty());
        let inventory = (self.takes_inventory && has_game()).then(|| Inventory::of(&map, &game_files));
        let props = props_needed(&map, &profile);
        let pakfile = std::mem::take(&mut map.pakfile);
        let (models, fingerprint) = rayon::join(
            || PropModels::load(&props, &pakfile, &game_files, &saved),
            || file.fingerprint(&map),
        );
        // Asking opens every archive, which a map that needs none of them should not wait for.
        if self.takes_inventory || map.is_from_source || !props.is_empty() {
            game_files.warnings().into_iter().for_each(|warning| console::warn_once(&warning.into()));
        }
        let (name, is_game_detected) = (file.name(), game.given().is_none() && author.author.game.is_none());
        Ok(LoadedMap {
            path: path.into(),
            name,
            fingerprint,
            map,
            models,
            author,
            hulls,
            inventory,
            profile,
            is_game_detected,
            reading: start.elapsed(),
        })
    }

    /// A level file with the map that it was made from, which is `given` or lies beside it.
    pub fn level_and_map(&mut self, path: &Path, given: Option<&Path>) -> Result<(Level, LoadedMap)> {
        self.has_map_options = false;
        let (level, map) = self.level_file(path, given)?;
        let map = self.map_of_level(path, &level, map.as_deref())?;
        Ok((level, map))
    }

    /// `map` is what [`Self::level_file`] has found.
    pub fn map_of_level(&self, path: &Path, level: &Level, map: Option<&Path>) -> Result<LoadedMap> {
        let Some(map) = map else {
            let help = "name it with --map, or give the map in place of the level file";
            let ending = if level.map_size.is_some() { "bsp" } else { "vmf" };
            return Err(miette!(
                help = help,
                "{}: its map, {}.{ending}, is missing",
                path.display(),
                level.map
            ));
        };
        let map = self.map_for(level, map, &MapFile::read(map)?)?;
        if staleness::has_other_settings(level, &map) {
            return Err(miette!(
                help = "run waypoint-gen again, or give the --game-dir and --profile that it was run with",
                "{}: it is stale: it was generated with another profile or other models",
                path.display()
            ));
        }
        Ok(map)
    }

    /// Refuses a stale one. Also returns the path of its map, if that is `given` or lies beside it.
    pub fn level_file(&self, path: &Path, given: Option<&Path>) -> Result<(Level, Option<PathBuf>)> {
        let LevelFile { mut level, is_edited } = LevelFile::read(path)?;
        self.check_player(path, &level)?;
        let map = match staleness::check(self, path, &level, given)? {
            Freshness::Fresh(map) => Some(map),
            Freshness::NoMap => given.map(Path::to_owned),
            Freshness::Unsure(map) => {
                console::say(&format!(
                    "note: {}: it may be stale: version 0.1 made it with other options, or {} has changed since; to be sure, run waypoint-gen again",
                    path.display(),
                    map.display()
                ));
                Some(map)
            }
            Freshness::Stale(changed) => {
                return Err(miette!(
                    help = "run waypoint-gen again, or give the map in place of the level file",
                    "{}: it is stale: {} has changed since it was generated",
                    path.display(),
                    changed.display()
                ));
            }
        };
        // What is made from an edited level must not pass for up to date with the map.
        if is_edited {
            level.unseal();
        }
        Ok((level, map))
    }

    fn check_player(&self, path: &Path, level: &Level) -> Result<()> {
        let other_game = self.game.given().is_some_and(|profile| profile.id != level.game);
        let other_class =
            self.game.class().is_some_and(|class| level.class != Some(class.to_ascii_lowercase()));
        if other_game || other_class {
            let help = "give the map instead, or leave out --game, --profile and --class";
            let player = [Some(level.game.as_str()), level.class.as_deref()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ");
            return Err(miette!(help = help, "{}: its links were proved for {player}", path.display()));
        }
        if self.has_map_options && console::is_first_mention("map options") {
            console::say(
                "note: --profile and --game-dir apply to maps; a level file keeps what it was generated with",
            );
        }
        Ok(())
    }
}

impl Input {
    pub fn fingerprint(&self) -> String {
        match self {
            Self::Map(map) => map.source().fingerprint(),
            Self::Level(level) => level.source().unwrap_or_default().to_owned(),
        }
    }

    /// The id of its profile.
    pub fn game(&self) -> &str {
        match self {
            Self::Map(map) => &map.profile.id,
            Self::Level(level) => &level.game,
        }
    }

    pub fn into_level(self) -> Result<Level> {
        match self {
            Self::Map(map) => map.generate().map(|(level, _)| level),
            Self::Level(level) => Ok(*level),
        }
    }
}

/// `--map` is for a level file.
pub fn check_map_option(input: &Path, map: Option<&Path>) -> Result<()> {
    if map.is_some() && !is_level_file(input) {
        return Err(miette!(help = "leave out --map", "{}: this is no level file", input.display()));
    }
    Ok(())
}
