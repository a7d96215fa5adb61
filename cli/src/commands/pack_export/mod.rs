//! `pack-export`: maps, level files and other programs' graphs to the files that bots load.

mod conversion;
mod remarks;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use miette::{Result, miette};
use waysmith_game::Profile;
use waysmith_packs::nav::Layout;
use waysmith_packs::{Pack, PackOrigin, PackTarget};

use crate::batch::{self, Job, Naming, Outcome};
use crate::files::about;
use crate::graph::{self, GraphFile};
use crate::input::Reader;
use crate::options::Shared;
use crate::{console, output};

const OLD_AUX_DATA: &str = "  note: delete this map's .rcd and .rcb files in addons/rcbot2/aux_data, which are for the old waypoints";

/// Writes the waypoints or the mesh that a bot loads
#[derive(Parser)]
#[command(name = "pack-export", version)]
pub(super) struct Arguments {
    /// Maps (.bsp, .bsp.bz2 or .vmf), level files (.json), or folders of either
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// The bot that will load the pack
    #[arg(long, value_name = "BOT", ignore_case = true)]
    to: Bot,

    /// Whose data a mesh has [default: that of the map's game, or with --graph that of the mesh]
    #[arg(long, value_name = "GAME", ignore_case = true)]
    layout: Option<MeshLayout>,

    /// Convert this .way, .rcw or .nav, in place of generating the map's own
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// The pack; for folders or several inputs, a folder [default: the name that the bot looks for, here]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Put the pack where the bot looks for it in this game's folder, such as hl2mp or tf
    #[arg(long, value_name = "GAME_DIR", conflicts_with = "output")]
    install: Option<PathBuf>,

    /// Replace a pack that was made or edited by hand, and skip no input; with --install, keep a backup
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Bot {
    /// Botrix 1.0, for Half-Life 2: Deathmatch and Team Fortress 2
    Botrix,
    /// The Botrix of 2013, with its puzzle mod
    #[value(name = "botrix-2013")]
    Botrix2013,
    /// RCBot2
    Rcbot2,
    /// The games' own bots, and NavBot
    Nav,
}

#[derive(Clone, Copy, ValueEnum)]
enum MeshLayout {
    /// None, as the SDK has it and NavBot imports it
    Plain,
    /// Counter-Strike: Source and Global Offensive
    Css,
    /// Team Fortress 2
    Tf2,
}

impl Arguments {
    fn target(&self, game: &str) -> PackTarget {
        match (self.to, self.layout) {
            (Bot::Botrix, _) => PackTarget::Botrix,
            (Bot::Botrix2013, _) => PackTarget::Botrix2013,
            (Bot::Rcbot2, _) => PackTarget::Rcbot2,
            (Bot::Nav, None) => PackTarget::Nav(Layout::of_game(game)),
            (Bot::Nav, Some(MeshLayout::Plain)) => PackTarget::Nav(Layout::Plain),
            (Bot::Nav, Some(MeshLayout::Css)) => PackTarget::Nav(Layout::CounterStrike),
            (Bot::Nav, Some(MeshLayout::Tf2)) => PackTarget::Nav(Layout::TeamFortress),
        }
    }
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<bool> {
    if arguments.layout.is_some() && arguments.to != Bot::Nav {
        return Err(miette!(help = "leave it out, or give --to nav", "--layout is for meshes"));
    }
    // Names and folders are the same in every game.
    let (reader, target) = (Reader::new(&arguments.shared)?, arguments.target(""));
    let graph = graph::of_one_map(arguments.graph.as_deref(), &arguments.inputs, GraphFile::read_sound)?;
    let installed = arguments.install.as_ref().map(|game| folder_in(game, target)).transpose()?;
    let naming = Naming { takes_level_files: true, file_name: &|map| target.file_name(map) };
    let output = installed.as_deref().or(arguments.output.as_deref());
    batch::run(&arguments.inputs, output, &naming, |job| export(arguments, &reader, graph.as_ref(), job))
}

/// It ends in a separator, since it need not be there yet.
fn folder_in(game: &Path, target: PackTarget) -> Result<PathBuf> {
    let Some(full) = dunce::canonicalize(game).ok().filter(|full| full.is_dir()) else {
        let help = "give the folder that holds gameinfo.txt, such as `Half-Life 2 Deathmatch/hl2mp`";
        return Err(miette!(help = help, "--install {}: there is no such folder", game.display()));
    };
    let is_game = |folder: &Path| folder.join("gameinfo.txt").is_file();
    if !is_game(&full) {
        if let Some(parent) = full.parent().filter(|parent| is_game(parent) && full.ends_with("maps")) {
            let help = format!("give {}", parent.display());
            return Err(miette!(
                help = help,
                "--install {}: this is not the game's folder, but lies in it",
                game.display()
            ));
        }
        console::say(&format!(
            "warning: --install {} has no gameinfo.txt, so it may not be a game's folder",
            game.display()
        ));
    }
    let name = game.file_name().or(full.file_name()).unwrap_or_default();
    Ok(game.join(target.folder(name)).join(""))
}

fn export(arguments: &Arguments, reader: &Reader, graph: Option<&GraphFile>, job: &Job) -> Result<Outcome> {
    let old = waysmith_files::existing(&job.output)?;
    let may_skip = job.may_skip && !arguments.force;
    let is_foreign = |old: &Vec<u8>| PackOrigin::of(old, "") == PackOrigin::Unknown;
    if may_skip && arguments.install.is_some() && old.as_ref().is_some_and(is_foreign) {
        let path = job.output.display();
        console::say(&format!(
            "note: left {path}, which is not an untouched export and may be someone's own pack; --force replaces it, and keeps a backup"
        ));
        return Ok(Outcome::LeftAlone);
    }
    let input = reader.input(&job.input)?;
    let target = arguments.target(input.game());
    let origin = old.as_ref().map(|bytes| PackOrigin::of(bytes, &input.fingerprint()));
    let is_for_target = |bytes: &Vec<u8>| Pack::read(bytes).is_ok_and(|pack| pack.target() == target);
    if may_skip && origin == Some(PackOrigin::ThisLevel) && old.as_ref().is_some_and(is_for_target) {
        return Ok(Outcome::Unchanged);
    }
    let (level, pack) = match graph {
        Some(graph) => conversion::convert(graph, input, &job.input, target, arguments.layout.is_some())?,
        None => {
            let level = input.into_level()?;
            let pack = about(&job.input, waysmith_packs::export(&level, target))?;
            (level, pack)
        }
    };
    let replaced = old.as_ref().filter(|old| **old != pack.bytes);
    if may_skip && old.is_some() && replaced.is_none() {
        return Ok(Outcome::Unchanged);
    }
    let mut lines = remarks::of_pack(&level, &pack, graph.is_some());
    output::check_ending(&job.output, target.ending(), arguments.force)?;
    if replaced.is_some() && arguments.install.is_some() && target == PackTarget::Rcbot2 {
        lines.push(OLD_AUX_DATA.into());
    }
    if let Some(game) = arguments.install.as_deref().and_then(game_in).filter(|game| game.id != level.game) {
        lines.push(format!(
            "  warning: it is proved for {}, but the folder is that of {}; see --game",
            level.game, game.id
        ));
    }
    let output = output::to(&job.output, arguments.force).recognised_by(&origin_of);
    output::write_or_print(output.with_backup(arguments.force && arguments.install.is_some()), &pack.bytes)?;
    let expected = target.file_name(&level.map);
    if job.output.file_name().is_some_and(|name| name != expected.as_str()) {
        lines.push(format!("  note: the bots look for {}", target.folder("MOD").join(expected).display()));
    }
    lines.push(format!("  wrote {}", job.output.display()));
    console::say(&lines.join("\n"));
    Ok(Outcome::Written)
}

/// Going by the folder's name.
fn game_in(folder: &Path) -> Option<Profile> {
    Profile::named(dunce::canonicalize(folder).ok()?.file_name()?.to_str()?).ok()
}

fn origin_of(old: &[u8]) -> waysmith_files::Origin {
    match PackOrigin::of(old, "") {
        PackOrigin::ThisLevel | PackOrigin::AnotherLevel => waysmith_files::Origin::Waysmith,
        PackOrigin::Resaved => waysmith_files::Origin::EarlierRelease,
        PackOrigin::Unknown => waysmith_files::Origin::Other(
            "exists, and is not an untouched export; it may be someone's own pack",
        ),
    }
}
