//! `level-view`: a map or a level file to a picture or a page.

mod backdrop;
mod server;
mod studio;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use backdrop::Backdrop;
use clap::Parser;
use miette::{Result, miette};
use serde::Serialize;
use waysmith_check::Finding;
use waysmith_files::Stamp;
use waysmith_level::Level;
use waysmith_view::{Overlay, PageData, PictureOptions};

use crate::files::{about, is_level_file};
use crate::graph::GraphFile;
use crate::input::{Input, Reader};
use crate::options::{SearchLimits, Shared};
use crate::picture::Picture;
use crate::{console, output, summary};

/// Draws a level: from above as a picture, or in 3D as a page in which it can also be edited
#[derive(Parser)]
#[command(name = "level-view", version)]
pub(super) struct Arguments {
    /// A map (.bsp, .bsp.bz2 or .vmf) or a level file (.json)
    input: PathBuf,

    /// A .html page that works offline, or a .png or .svg picture
    #[arg(short, long, value_name = "FILE", required_unless_present = "edit")]
    output: Option<PathBuf>,

    /// Serve the page to this computer; clicks in it make edits, which go to MAP.toml
    #[arg(long, conflicts_with_all = ["output", "diagram", "map", "force"])]
    edit: bool,

    /// The port for that [default: any that is free]
    #[arg(long, value_name = "PORT", requires = "edit", conflicts_with = "output")]
    port: Option<u16>,

    /// Draw the areas as a diagram, with their doors, buttons and boxes
    #[arg(long, conflicts_with_all = ["graph", "min_height", "max_height", "size"])]
    diagram: bool,

    /// A .way, .rcw or .nav: over the level on a page, and in its place in a picture; on a map, with its audit
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Put a game of bot-playtest on the page, with its chat
    #[arg(long, conflicts_with = "diagram")]
    playtest: bool,

    /// Which game
    #[arg(long, value_name = "N", default_value_t = 1, requires = "playtest")]
    seed: u64,

    /// The map that a level file was made from, which a page needs [default: the one beside it]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// Leave out what is lower than this
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    min_height: Option<f32>,

    /// Leave out what is higher than this, to see under roofs
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    max_height: Option<f32>,

    /// The length of the longer side of a picture's plan
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(200..=8000))]
    size: u32,

    /// Replace an output that someone has made or edited
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    limits: SearchLimits,

    #[command(flatten)]
    shared: Shared,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(Arguments::parse_from(wild::args_os())).map(|()| true))
}

fn run(arguments: Arguments) -> Result<()> {
    let input = &arguments.input;
    if input.is_dir() {
        return Err(miette!(help = "give one map or level file", "{}: this is a folder", input.display()));
    }
    crate::input::check_map_option(input, arguments.map.as_deref())?;
    let Some(path) = &arguments.output else { return server::serve(arguments) };
    let is_page =
        path.extension().is_some_and(|it| ["html", "htm"].iter().any(|own| it.eq_ignore_ascii_case(own)));
    let kind = Picture::named(path);
    if !is_page && arguments.playtest {
        return Err(miette!(help = "end the name in .html", "{}: only a page shows a game", path.display()));
    }
    if kind.is_none() && (arguments.diagram || !is_page) {
        let help = "end the name in .png or .svg, or without --diagram in .html";
        return Err(miette!(help = help, "{}: unknown kind of picture", path.display()));
    }
    console::start_progress(1);
    let (level, bytes) = kind.map_or_else(|| page(&arguments), |kind| draw(&arguments, kind))?;
    output::to(path, arguments.force).stamped(kind.map_or(Stamp::Markup, Picture::stamp)).write(&bytes)?;
    console::say(&format!("{}\n  wrote {}", report(&level), path.display()));
    Ok(())
}

fn report(level: &Level) -> String {
    let first = format!("{} ({}): {}", level.map, level.game, summary::contents(level));
    [vec![first], summary::omissions(level)].concat().join("\n")
}

fn page(arguments: &Arguments) -> Result<(Level, Vec<u8>)> {
    #[derive(Serialize)]
    struct Contents<'a> {
        scene: PageData<'a>,
    }
    let mut reader = Reader::new(&arguments.shared)?;
    reader.takes_inventory = true;
    let (stored, map) = if is_level_file(&arguments.input) {
        let (level, map) = reader.level_and_map(&arguments.input, arguments.map.as_deref())?;
        // The page is then the same as that of the map.
        (Some(Level { made_from: None, ..level }), map)
    } else {
        (None, reader.map(&arguments.input)?)
    };
    let (level, backdrop) =
        Backdrop::beside(&map, arguments, || stored.map_or_else(|| Ok(map.generate()?.0), Ok))?;
    let page = waysmith_view::html(&Contents { scene: backdrop.scene(&level, arguments) });
    Ok((level, page.into_bytes()))
}

fn draw(arguments: &Arguments, kind: Picture) -> Result<(Level, Vec<u8>)> {
    let reader = Reader::new(&arguments.shared)?;
    let graph = arguments.graph.as_deref().map(GraphFile::read).transpose()?;
    let input = match &arguments.map {
        Some(map) => Input::Level(Box::new(reader.level_file(&arguments.input, Some(map))?.0)),
        None => reader.input(&arguments.input)?,
    };
    let overlay = graph.as_ref().map_or(Ok(Overlay::NONE), |graph| overlay(graph, &input))?;
    let mut level = input.into_level()?;
    if let Some(graph) = graph {
        let outline = graph.pack.outline(&level.player);
        level = waysmith_view::with_graph(level, &outline);
    }
    let heights = arguments.min_height.unwrap_or(f32::MIN)..=arguments.max_height.unwrap_or(f32::MAX);
    let drawing = if arguments.diagram {
        waysmith_view::diagram(&level)
    } else {
        about(
            &arguments.input,
            waysmith_view::svg(&level, &PictureOptions { heights, size: arguments.size, overlay }),
        )?
    };
    Ok((level, kind.render(&arguments.input, drawing)?))
}

fn overlay(graph: &GraphFile, input: &Input) -> Result<Overlay> {
    let caption = |finding: &Finding| {
        finding
            .waypoints
            .iter()
            .take(2)
            .fold(finding.code.code().to_owned(), |text, id| format!("{text} {id}"))
    };
    let findings = match input {
        Input::Map(map) => map.outcome(waysmith_check::audit(map.source(), &graph.pack, ""))?.findings,
        Input::Level(_) => Vec::new(),
    };
    Ok(Overlay {
        areas: graph.rectangles().into_iter().map(|[low, _, high, _]| [low, high]).collect(),
        faults: findings
            .iter()
            .filter(|it| it.subject.is_none())
            .map(|it| (it.position, caption(it)))
            .collect(),
        ..Overlay::NONE
    })
}
