//! From a path to a level, whether the path names a map or a level file.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use miette::{Report, Result, miette};
use waysmith_level::{Level, Sketch};
use waysmith_map::{GameFiles, Inventory, Map, MapFile, PropModels, SavedHulls};
use waysmith_navgen::{GenerateError, Playfield, Source, Stage};
use waysmith_physics::{Profile, props_needed};

use crate::author::AuthorFile;
use crate::console;
use crate::options::{GameChoice, Shared};

pub const HULLS_EXTENSION: &str = "hulls";
pub const LEVEL_ENDING: &str = ".level.json";
/// Far above any real level file: that of a very large map takes a few megabytes.
pub const MOST_LEVEL_BYTES: u64 = 256 << 20;

pub fn is_level_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Names the file that an error is about.
pub fn about<T>(path: &Path, result: Result<T, impl Into<Report>>) -> Result<T> {
    result.map_err(|error| error.into().wrap_err(path.display().to_string()))
}

fn not_utf8(path: &Path) -> Report {
    miette!(help = "save it as UTF-8", "{}: this is not UTF-8 text", path.display())
}

pub fn read_text(path: &Path, most_bytes: u64) -> Result<String> {
    String::from_utf8(read_bytes(path, most_bytes)?).map_err(|_| not_utf8(path))
}

/// For files that are ASCII but for their comments, whose encoding then does not matter.
pub fn read_ascii(path: &Path, most_bytes: u64) -> Result<String> {
    let text = String::from_utf8_lossy(&read_bytes(path, most_bytes)?).into_owned();
    if text.contains('\0') { Err(not_utf8(path)) } else { Ok(text) }
}

pub fn read_bytes(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error| {
        miette!(help = "check the path and its permissions", "{}: cannot be read: {error}", path.display())
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > most_bytes {
        let help = "check that this is the file that you meant";
        return Err(miette!(
            help = help,
            "{}: more than {} MB is too large for its kind",
            path.display(),
            most_bytes >> 20
        ));
    }
    let mut bytes = Vec::new();
    file.take(most_bytes).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// The file in the map's folder that has its name and this extension, in any letter case.
pub fn beside(map: &Path, extension: &str) -> Result<Option<PathBuf>> {
    let name = format!("{}.{extension}", name_of(map));
    let exact = map.with_file_name(&name);
    if exact.is_file() {
        return Ok(Some(exact));
    }
    let entries = map.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut found: Vec<PathBuf> = entries
        .filter(|entry| entry.file_name().eq_ignore_ascii_case(&name) && entry.path().is_file())
        .map(|entry| map.with_file_name(entry.file_name()))
        .collect();
    found.sort();
    if let [one, other, ..] = found.as_slice() {
        let (one, other) = (one.display(), other.display());
        return Err(miette!(help = "remove or rename one", "{one} and {other} are both for the same map"));
    }
    Ok(found.pop())
}

/// The maps that have a file's name and folder, compiled ones first.
pub fn siblings(path: &Path) -> Vec<PathBuf> {
    ["bsp", "bsp.bz2", "vmf"].into_iter().filter_map(|ending| beside(path, ending).ok().flatten()).collect()
}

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

/// A map that is ready to be made into a level.
pub struct LoadedMap {
    pub path: PathBuf,
    name: String,
    fingerprint: u64,
    pub map: Map,
    pub models: PropModels,
    pub author: AuthorFile,
    pub hulls: Option<PathBuf>,
    /// If it was asked for, and the game's files are at hand.
    pub inventory: Option<Inventory>,
    pub profile: Profile,
    pub is_game_detected: bool,
    reading: Duration,
}

/// How long each stage took, in order.
pub type Timings = Vec<(&'static str, Duration)>;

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
            self.level(path).map(Box::new).map(Input::Level)
        } else {
            self.map(path).map(Box::new).map(Input::Map)
        }
    }

    pub fn map(&self, path: &Path) -> Result<LoadedMap> {
        let start = Instant::now();
        self.load(path, &MapFile::read(path)?, start)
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
        // A folder given for its models may belong to another game, so only the map's own is a sign.
        let profile = self.game.profile_for(path, &map, own_dir.as_deref(), &author)?;
        let has_game = !self.game_dirs.is_empty() || game_files.has_game();
        let inventory = (self.takes_inventory && has_game).then(|| Inventory::of(&map, &game_files));
        let pakfile = std::mem::take(&mut map.pakfile);
        let models = PropModels::load(&props_needed(&map, &profile), &pakfile, &game_files, &saved);
        let (name, fingerprint, is_game_detected) = (
            file.name(),
            file.fingerprint(&map),
            self.game.given().is_none() && author.author.game.is_none(),
        );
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
        let level = self.level(path)?;
        self.game.default_to(&level);
        let named = path.with_file_name(format!("{}.json", level.map.replace(['/', '\\'], "_")));
        let mut candidates =
            given.map_or_else(|| [siblings(path), siblings(&named)].concat(), |it| vec![it.into()]);
        candidates.dedup();
        for candidate in &candidates {
            let map = self.map(candidate)?;
            if level.fingerprint.starts_with(&map.source().fingerprint()) {
                return Ok((level, map));
            }
        }
        Err(match candidates.first() {
            None => miette!(
                help = "name it with --map, or give the map in place of the level file",
                "{}: its map, {}, is missing",
                path.display(),
                named.with_extension("bsp").display()
            ),
            Some(map) => miette!(
                help = "run waypoint-gen again, or give the --game-dir and --profile that it was run with",
                "{}: it is stale: {} or its settings have changed since it was generated",
                path.display(),
                map.display()
            ),
        })
    }

    fn level(&self, path: &Path) -> Result<Level> {
        let text = read_text(path, MOST_LEVEL_BYTES)?;
        let mut level = about(path, Level::from_json(&text))?;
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
        if level.map.is_empty() {
            level.map = name_of(path);
        }
        Ok(level)
    }
}

/// The name of the map that a file is, or was made from, going by its path.
pub fn name_of(path: &Path) -> String {
    waysmith_map::map_name(path).unwrap_or_else(|| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        stem[..stem.to_ascii_lowercase().trim_end_matches(".level").len()].to_owned()
    })
}

impl LoadedMap {
    pub fn source(&self) -> Source<'_> {
        let Self { name, map, models, profile, .. } = self;
        Source { name, map, map_fingerprint: self.fingerprint, models, profile, author: &self.author.author }
    }

    pub fn show(&self, stage: Stage) {
        console::show_activity(format!("{}: {}", self.name, stage_name(stage)));
    }

    /// With an error put in the file that it is about.
    pub fn outcome<T>(&self, result: Result<T, GenerateError>) -> Result<T> {
        match result {
            Err(GenerateError::Author(mistake)) => Err(self.author.showing(mistake)),
            result => about(&self.path, result),
        }
    }

    pub fn playfield(&self) -> Result<Playfield<'_>> {
        self.outcome(Playfield::new(self.source()))
    }

    pub fn generate(&self) -> Result<(Level, Timings)> {
        self.generate_on(&Sketch::default()).map(|(level, timings, _)| (level, timings))
    }

    /// Also says for each station of the base whether it was kept.
    pub fn generate_on(&self, base: &Sketch) -> Result<(Level, Timings, Vec<bool>)> {
        let mut starts = Vec::new();
        let (level, kept) =
            self.outcome(waysmith_navgen::generate_on(self.source(), base, &mut |stage| {
                self.show(stage);
                starts.push((stage_name(stage), Instant::now()));
            }))?;
        let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([Instant::now()]);
        let stages = starts.iter().zip(ends).map(|((name, start), end)| (*name, end - *start));
        let timings = std::iter::once(("read", self.reading)).chain(stages).collect();
        Ok((level, timings, kept.iter().map(Option::is_some).collect()))
    }
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Collision => "collision",
        Stage::Survey => "survey",
        Stage::Waypoints => "waypoints",
        Stage::Walks => "walks",
        Stage::Moves => "moves",
        Stage::Tags => "tags",
        Stage::Sight => "sight",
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
