//! The `level-check` command line that the page offers, with the options that decide how the map is read.

use std::path::Path;

use waysmith_api::paths::is_level_file;
use waysmith_api::{Level, LoadedMap};
use waysmith_game::Profile;

use super::args::LevelViewArgs;
use crate::options::MapOptions;

pub fn check_command(args: &LevelViewArgs, map: &LoadedMap, level: &Level) -> String {
    // The server occupies its terminal, so the line will be run in another one, perhaps from another folder. A saved
    // page may be passed on, so it keeps the paths as they were given.
    let spell = |path: &Path| {
        let absolute = if args.edit { std::path::absolute(path).ok() } else { None };
        let text = waysmith_files::slashed(absolute.as_deref().unwrap_or(path));
        if text.starts_with('-') { format!("./{text}") } else { text }
    };
    let MapOptions { game, profile, class, game_dir, .. } = &args.map_options;
    let (game, class) = if is_level_file(&args.input) {
        let is_built_in = profile.is_none() && Profile::named(&level.game).is_ok();
        (is_built_in.then(|| level.game.clone()), level.class.clone())
    } else {
        (game.clone(), class.clone())
    };
    let options = [("--game", game), ("--profile", profile.as_deref().map(spell)), ("--class", class)];
    let folders = game_dir.iter().map(|folder| ("--game-dir", Some(spell(folder))));
    let mut line = format!("level-check {}", quoted(&spell(map.path())));
    for (flag, value) in options.into_iter().chain(folders) {
        if let Some(value) = value {
            line += &format!(" {flag} {}", quoted(&value));
        }
    }
    line
}

/// Quotes a text as one word of this system's shell.
fn quoted(word: &str) -> String {
    if cfg!(windows) {
        return format!("\"{word}\"");
    }
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
