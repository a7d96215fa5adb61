//! `pack-export`: maps or level files to the files that bots load.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use miette::Result;
use waysmith_level::Level;
use waysmith_packs::botrix::{self, Origin};

use crate::batch::{self, Job, Naming, Outcome};
use crate::input::{Reader, about};
use crate::options::Shared;
use crate::summary::{self, count};
use crate::{console, output};

/// Writes the waypoint pack that a bot loads
#[derive(Parser)]
#[command(name = "pack-export", version)]
struct Arguments {
    /// Maps (.bsp, .bsp.bz2 or .vmf), level files (.json), or folders of either
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// The bot that will load the pack
    #[arg(long, value_name = "BOT", ignore_case = true)]
    to: Target,

    /// The pack; for folders or several inputs, a folder [default: the name that the bot looks for, here]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Replace a pack that was made or edited by hand, and skip no input
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// Botrix 1.0, for Half-Life 2: Deathmatch and Team Fortress 2
    Botrix,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<bool> {
    let reader = Reader::new(&arguments.shared)?;
    let Target::Botrix = arguments.to;
    let naming = Naming { takes_level_files: true, file_name: botrix::file_name };
    batch::run(&arguments.inputs, arguments.output.as_deref(), &naming, |job| export(arguments, &reader, job))
}

fn export(arguments: &Arguments, reader: &Reader, job: &Job) -> Result<Outcome> {
    let input = reader.input(&job.input)?;
    let old = output::existing(&job.output)?;
    let origin = old.as_ref().map(|bytes| Origin::of(bytes, &input.fingerprint()));
    let may_skip = job.may_skip && !arguments.force;
    if may_skip && origin == Some(Origin::ThisLevel) {
        return Ok(Outcome::Unchanged);
    }
    let level = input.into_level()?;
    let pack = about(&job.input, botrix::export(&level))?;
    let is_same = old.as_ref() == Some(&pack.bytes);
    if may_skip && is_same {
        return Ok(Outcome::Unchanged);
    }
    if origin == Some(Origin::Unknown) && !is_same && !arguments.force {
        return Err(output::refusal(
            &job.output,
            "exists, and is not an untouched export; it may be someone's work",
        ));
    }
    output::write(&job.output, &pack.bytes)?;
    console::say(&report(job, &level, &pack.report));
    Ok(Outcome::Written)
}

fn report(job: &Job, level: &Level, pack: &botrix::Report) -> String {
    let (waypoints, links) = (count(pack.waypoints, "waypoint"), count(pack.links, "link"));
    let mut lines = vec![format!("{} ({}): {waypoints} and {links} for Botrix", level.map, level.game)];
    if !pack.unusable_links.is_empty() {
        let causes = summary::tally(pack.unusable_links.iter().map(|(cause, count)| (cause, *count)));
        lines.push(format!("  left out: links that Botrix cannot follow ({causes})"));
    }
    let remarks = [
        (pack.unreachable_waypoints, "left out:", "waypoint", "that only those links lead to"),
        (pack.trapped_waypoints, "left out:", "waypoint", "from which a bot could not get back"),
        (pack.risky_waypoints, "left out:", "waypoint", "not worth the fall that leads there or back"),
        (pack.lost_pickups, "left out:", "pickup", "among those waypoints"),
        (pack.lost_spawns, "warning:", "spawn", "where a bot would find no route"),
        (pack.doors_left_shut, "note:", "door", "that bots must find open, as they go to no far button"),
        (pack.doors_bound_amiss, "note:", "door", "to which Botrix may tie a third waypoint"),
        (pack.added_waypoints, "added:", "waypoint", "along proved links, because Botrix needs 65"),
    ];
    let made = remarks.into_iter().filter(|(number, ..)| *number > 0);
    lines.extend(made.map(|(number, label, noun, why)| format!("  {label} {} {why}", count(number, noun))));
    if pack.separate_parts > 1 {
        lines.push(format!(
            "  warning: the spawns lie in {} parts that no bot can get between",
            pack.separate_parts
        ));
    }
    lines.extend(summary::omissions(level));
    let expected = botrix::file_name(&level.map);
    if job.output.file_name().is_some_and(|name| name != expected.as_str()) {
        lines.push(format!("  note: Botrix looks for addons/botrix/waypoints/{expected}"));
    }
    lines.push(format!("  wrote {}", job.output.display()));
    lines.join("\n")
}
