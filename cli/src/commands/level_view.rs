//! `level-view`: a map or a level file to a picture.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use miette::{Result, miette};
use waysmith_check::Finding;
use waysmith_packs::Pack;
use waysmith_view::{Options, Overlay};

use crate::graph::GraphFile;
use crate::input::{Input, Reader, about};
use crate::options::Shared;
use crate::{console, output, summary};

/// Draws a level from above: areas, links, doors, and what each button moves
#[derive(Parser)]
#[command(name = "level-view", version)]
struct Arguments {
    /// A map (.bsp, .bsp.bz2 or .vmf) or a level file (.json)
    input: PathBuf,

    /// The picture: a .png or .svg file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Draw this .way, .rcw or .nav in place of the level's waypoints; on a map, with its audit's findings
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Leave out what is lower than this
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    min_height: Option<f32>,

    /// Leave out what is higher than this, to see under roofs
    #[arg(long, value_name = "Z", allow_negative_numbers = true)]
    max_height: Option<f32>,

    /// The length of the plan's longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 1600, value_parser = clap::value_parser!(u32).range(200..=8000))]
    size: u32,

    /// Replace an output that is not a picture
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    shared: Shared,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse()).map(|()| true))
}

fn run(arguments: &Arguments) -> Result<()> {
    let path = &arguments.output;
    let draw = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => waysmith_view::png,
        Some("svg") => |level: &_, options: &_| waysmith_view::svg(level, options).map(String::into_bytes),
        _ => {
            return Err(miette!(
                help = "end the name in .png or .svg",
                "{}: unknown kind of picture",
                path.display()
            ));
        }
    };
    let is_picture = |bytes: &[u8]| {
        bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"<svg") || bytes.starts_with(b"<?xml")
    };
    if !arguments.force && output::existing(path)?.is_some_and(|bytes| !is_picture(&bytes)) {
        return Err(output::refusal(path, "exists, and is not a picture"));
    }
    if arguments.input.is_dir() {
        return Err(miette!(
            help = "give one map or level file",
            "{}: this is a folder",
            arguments.input.display()
        ));
    }
    let reader = Reader::new(&arguments.shared)?;
    console::start_progress(1);
    let graph = arguments.graph.as_deref().map(GraphFile::read).transpose()?;
    let input = reader.input(&arguments.input)?;
    let overlay = graph.as_ref().map_or(Ok(Overlay::NONE), |graph| overlay(graph, &input))?;
    let mut level = input.into_level()?;
    if let Some(graph) = graph {
        let outline = graph.pack.outline(&level.player);
        level = waysmith_view::with_graph(level, &outline);
    }
    let heights = arguments.min_height.unwrap_or(f32::MIN)..=arguments.max_height.unwrap_or(f32::MAX);
    let picture = draw(&level, &Options { heights, size: arguments.size, overlay });
    output::write(path, &about(&arguments.input, picture)?)?;

    let mut lines = vec![format!("{} ({}): {}", level.map, level.game, summary::contents(&level))];
    lines.extend(summary::omissions(&level));
    lines.push(format!("  wrote {}", path.display()));
    console::say(&lines.join("\n"));
    Ok(())
}

fn overlay(graph: &GraphFile, input: &Input) -> Result<Overlay> {
    let mut overlay = Overlay::NONE;
    if let Pack::Nav(nav) = &graph.pack {
        let areas = nav.areas.iter().filter(|area| area.is_sound());
        overlay.areas.extend(areas.map(|area| area.span().map(|corner| area.nearest(corner))));
    }
    if let Input::Map(map) = input {
        let caption = |finding: &Finding| {
            finding
                .waypoints
                .iter()
                .take(2)
                .fold(finding.code.code().to_owned(), |text, id| format!("{text} {id}"))
        };
        let findings = map.outcome(waysmith_check::audit(map.source(), &graph.pack, ""))?.findings;
        overlay
            .faults
            .extend(findings.iter().filter(|it| it.subject.is_none()).map(|it| (it.position, caption(it))));
    }
    Ok(overlay)
}
