//! The options of a [`Loader`](crate::Loader).

use std::path::PathBuf;
use std::sync::Arc;

use waysmith_files::Inputs;
use waysmith_navgen::Stage;

/// Receives a map's name and the stage that begins for it. It may be called from several threads at once.
pub type StageCallback = Arc<dyn Fn(&str, Stage) + Send + Sync>;

/// Which game's movement and entities maps are played with.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum GameChoice {
    /// The game that each map's `MAP.toml` names, or else the one that its folder and entities suggest.
    #[default]
    Detect,
    /// The built-in profile with this id, such as `hl2dm` or `tf2`.
    Named(String),
    /// The profile in this file, for a mod or a server with other settings.
    ProfileFile(PathBuf),
}

/// How maps are loaded. What is set here overrides each map's `MAP.toml`.
#[derive(Clone, Default)]
pub struct LoadOptions {
    /// The game.
    pub game: GameChoice,
    /// The player's class, in a game with classes. The default is the class that can do least.
    pub class: Option<String>,
    /// Folders with a `gameinfo.txt`, which are searched for models and materials before the one that a map lies in.
    pub game_dirs: Vec<PathBuf>,
    /// Takes prop shapes only from the game's files, and not from `MAP.hulls`.
    pub ignores_hulls: bool,
    /// Also lists the assets that a map uses, for [`LoadedMap::inventory`](crate::LoadedMap::inventory). This opens
    /// every archive of the game.
    pub takes_inventory: bool,
    /// Keeps a map's bytes in memory, so that [`LoadedMap::file`](crate::LoadedMap::file) need not read them again.
    pub keeps_file: bool,
    /// Receives every file that is read. Pass a clone of a set of your own to share it.
    pub inputs: Inputs,
    /// Reports the progress of generating and checking.
    pub on_stage: Option<StageCallback>,
}
