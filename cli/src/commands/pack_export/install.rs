//! `--install`: putting a pack into a game's folder.

use std::path::{Path, PathBuf};

use miette::{Result, miette};
use waysmith_game::Profile;
use waysmith_level::{Level, PlayerSize};
use waysmith_packs::{BotGame, PackTarget};
use waysmith_sim::player_size;

use crate::console;

/// The folder in which a bot looks for its packs. It ends in a separator, which marks it as a folder even if it does
/// not exist yet.
pub fn pack_folder(game_dir: &Path, target: PackTarget) -> Result<PathBuf> {
    let shown = game_dir.display();
    let Some(full) = dunce::canonicalize(game_dir).ok().filter(|full| full.is_dir()) else {
        let help = "give the folder that holds gameinfo.txt, such as `Half-Life 2 Deathmatch/hl2mp`";
        return Err(miette!(help = help, "--install {shown}: there is no such folder"));
    };
    let is_game = |folder: &Path| folder.join("gameinfo.txt").is_file();
    if !is_game(&full) {
        if let Some(parent) = full.parent().filter(|parent| is_game(parent) && full.ends_with("maps")) {
            let help = format!("give {}", parent.display());
            return Err(miette!(
                help = help,
                "--install {shown}: this is not the game's folder, but lies in it"
            ));
        }
        console::say(&format!(
            "warning: --install {shown} has no gameinfo.txt, so it may not be a game's folder"
        ));
    }
    let name = game_dir.file_name().or(full.file_name()).unwrap_or_default();
    Ok(game_dir.join(target.folder(name)).join(""))
}

/// Fails if the game whose folder it is would misread a mesh for players of this size.
pub fn check_layout(game_dir: &Path, target: PackTarget, player: &PlayerSize) -> Result<()> {
    let Some(game) = game_of_folder(game_dir) else { return Ok(()) };
    let is_misread = match target {
        PackTarget::Nav(_) => target.check_game(&game.id, &player_size(&game)).is_err(),
        PackTarget::NavBot => BotGame::of(player) != BotGame::of(&player_size(&game)),
        PackTarget::Botrix | PackTarget::Botrix2013 | PackTarget::Rcbot2 => false,
    };
    if is_misread {
        let help = format!("if the map is for that game, give --game {}", game.id);
        return Err(miette!(
            help = help,
            "{} is the folder of {}, which would misread this mesh",
            game_dir.display(),
            game.name
        ));
    }
    Ok(())
}

/// What the user should know after a pack has been installed.
pub fn remarks(game_dir: &Path, level: &Level, target: PackTarget, is_replacement: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if is_replacement && target == PackTarget::Rcbot2 {
        lines.push("  note: delete this map's .rcd and .rcb files in addons/rcbot2/aux_data, which are for the old waypoints".into());
    }
    if let Some(game) = game_of_folder(game_dir)
        && game.id != level.game
    {
        lines.push(format!(
            "  warning: it is proved for {}, but the folder is that of {}; see --game",
            level.game, game.id
        ));
    }
    lines
}

fn game_of_folder(folder: &Path) -> Option<Profile> {
    Profile::named(dunce::canonicalize(folder).ok()?.file_name()?.to_str()?).ok()
}
