//! `level-view`: draws a map or a level file as a picture or a page.
//!
//! With `--edit`, a `server` shows the page and passes its requests to an editing `session`.

mod args;
mod check_command;
mod drawing;
mod page;
mod server;
mod session;
mod tried_pack;
mod watch;

use std::process::ExitCode;

pub(super) use args::LevelViewArgs;
use clap::Parser;
use miette::{Result, miette};
use waysmith_files::Stamp;

use crate::console::{self, Status};
use crate::picture::PictureFormat;
use crate::{output, reader, summary};

pub fn main() -> ExitCode {
    console::exit(run(LevelViewArgs::parse_from(wild::args_os())))
}

fn run(args: LevelViewArgs) -> Result<Status> {
    if args.input.is_dir() {
        return Err(miette!(
            help = "give one map or level file",
            "{}: this is a folder",
            args.input.display()
        ));
    }
    reader::check_map_option(args.map.as_deref(), &args.input)?;
    let Some(path) = &args.output else {
        server::serve(args)?;
        return Ok(Status::Done);
    };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_page = extension == "html" || extension == "htm";
    if !is_page && (args.playtest || args.agents.is_some()) {
        return Err(miette!(help = "end the name in .html", "{}: only a page shows a game", path.display()));
    }
    let format = PictureFormat::of_path(path);
    if format.is_none() && (args.diagram || !is_page) {
        let help = "end the name in .png or .svg, or without --diagram in .html";
        return Err(miette!(help = help, "{}: unknown kind of picture", path.display()));
    }
    console::start_progress(1);
    let ((level, bytes), stamp) = match format {
        Some(format) => (drawing::render(&args, format)?, format.stamp()),
        None => (page::render(&args)?, Stamp::Markup),
    };
    output::write(output::to(path, args.force).stamped(stamp), &bytes)?;
    console::say(&format!("{}\n  wrote {}", summary::overview(&level), path.display()));
    Ok(Status::Done)
}
