//! The options that every command has.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use miette::{IntoDiagnostic, Result, miette};
use waysmith_check::SearchBudget;
use waysmith_game::Profile;
use waysmith_level::Level;
use waysmith_map::{GameFiles, Map};

use crate::author::AuthorFile;
use crate::files::{about, read_text};
use crate::{console, puzzles};

const MOST_PROFILE_BYTES: u64 = 1 << 20;

#[derive(Args)]
#[command(next_help_heading = "Reading maps")]
pub struct Shared {
    /// The game: hl2, hl2dm, css, tf2, csgo, l4d2, dods, gmod or borzh [default: that of MAP.toml, or detected]
    #[arg(long, value_name = "GAME")]
    pub game: Option<String>,

    /// A profile of your own, for a mod or a server with other settings
    #[arg(long, value_name = "FILE", conflicts_with = "game")]
    pub profile: Option<PathBuf>,

    /// The player's class, in a game with classes [default: the one that can do least]
    #[arg(long, value_name = "CLASS")]
    pub class: Option<String>,

    /// The game's folder, with its models and materials; may be repeated [default: the one the map is in]
    #[arg(long, value_name = "DIR")]
    pub game_dir: Vec<PathBuf>,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: Option<u16>,
}

/// The default of `--work-limit` in a check.
const WORK_OF_A_CHECK: f64 = 20.0;

/// What a check may spend on a map's puzzle.
#[derive(Args)]
pub struct SearchLimits {
    #[command(flatten)]
    effort: EffortLimits,
    #[command(flatten)]
    memory: MemoryLimit,
}

impl SearchLimits {
    pub fn effort(&self) -> SearchBudget {
        self.effort.or_work(WORK_OF_A_CHECK, &self.memory)
    }
}

#[derive(Args)]
pub struct EffortLimits {
    /// The most work for the searches of one puzzle, in units of about a CPU second that are the same on every
    /// machine [default: 60 in pddl-gen, and else 20]
    #[arg(long, value_name = "N", value_parser = amount_of_work)]
    work_limit: Option<f64>,

    /// Limit those searches by the clock instead; the answer may then depend on the machine and its load
    #[arg(long, value_name = "SECONDS", value_parser = puzzles::seconds)]
    pub time_limit: Option<Duration>,
}

impl EffortLimits {
    /// With so much work, if no limit is given.
    pub fn or_work(&self, usual: f64, memory: &MemoryLimit) -> SearchBudget {
        let work = if self.time_limit.is_some() { self.work_limit } else { self.work_limit.or(Some(usual)) };
        SearchBudget {
            time: self.time_limit,
            work: work.map(|work| (work * 1e9) as u64),
            bytes: memory.bytes(),
        }
    }
}

fn amount_of_work(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|work| *work >= 0.0).ok_or("write a number, such as 100")
}

#[derive(Args)]
pub struct MemoryLimit {
    /// The most memory for one search
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
}

impl MemoryLimit {
    pub fn bytes(&self) -> usize {
        (self.memory_limit as usize).saturating_mul(1 << 20)
    }
}

/// The game as far as the options settle it.
pub struct GameChoice {
    profile: Option<Profile>,
    class: Option<String>,
}

impl Shared {
    /// Checks the options and starts the threads.
    pub fn apply(&self) -> Result<GameChoice> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()
            .into_diagnostic()?;
        if let Some(missing) = self.game_dir.iter().find(|dir| !dir.is_dir()) {
            let help = "give the folder that holds gameinfo.txt, such as `Half-Life 2 Deathmatch/hl2mp`";
            return Err(miette!(help = help, "--game-dir {}: there is no such folder", missing.display()));
        }
        for dir in self.game_dir.iter().filter(|dir| !GameFiles::may_hold_content(dir)) {
            console::say(&format!(
                "warning: --game-dir {} has neither VPK archives nor a models or materials folder on its search paths",
                dir.display()
            ));
        }
        let profile = match (&self.game, &self.profile) {
            (Some(game), _) => Some(Profile::named(game)?),
            (None, Some(path)) => Some(read_profile(path)?),
            (None, None) => None,
        };
        let choice = GameChoice { profile: None, class: self.class.clone() };
        Ok(GameChoice { profile: profile.map(|profile| choice.with_class(profile)).transpose()?, ..choice })
    }
}

fn read_profile(path: &Path) -> Result<Profile> {
    let text = read_text(path, MOST_PROFILE_BYTES)?;
    about(path, Profile::from_toml(&text))
}

impl GameChoice {
    /// The profile that the user named, if any.
    pub fn given(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    pub fn class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    /// Where the options are silent, maps are played as a level was.
    pub fn defaulting_to(&self, level: &Level) -> Self {
        Self {
            profile: self.profile.clone().or_else(|| Profile::named(&level.game).ok()),
            class: self.class.clone().or_else(|| level.class.clone()),
        }
    }

    /// Options count before the author's file, and that before what the map looks like.
    pub fn profile_for(
        &self,
        path: &Path,
        map: &Map,
        game_dir: Option<&Path>,
        file: &AuthorFile,
    ) -> Result<Profile> {
        let folder = game_dir.and_then(Path::file_name).and_then(|name| name.to_str());
        let authors = file.game()?;
        let is_overruled = self.profile.as_ref().is_some_and(|given| given.classes.is_empty());
        let profile = self.profile.clone().or(authors).unwrap_or_else(|| Profile::detect(map, folder));
        let profile = if self.class.is_some() || is_overruled { profile } else { file.with_class(profile)? };
        file.with_settings(about(path, self.with_class(profile))?)
    }

    fn with_class(&self, profile: Profile) -> Result<Profile> {
        Ok(match &self.class {
            Some(class) => profile.with_class(class)?,
            None => profile,
        })
    }
}
