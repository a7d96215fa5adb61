//! `level-build`: a spec to a map and its `MAP.toml`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use miette::{IntoDiagnostic, Result, miette};
use waysmith_files::{FileError, Origin, decode};
use waysmith_mapgen::{BuiltMap, Spec, build, is_untouched_author_file};

use crate::author::in_place;
use crate::files::{about, beside, read_text};
use crate::summary::count;
use crate::{console, output};

const MOST_SPEC_BYTES: u64 = 1 << 20;

/// Builds a map from a spec of rooms and wiring, or a random maze or island
#[derive(Parser)]
#[command(name = "level-build", version)]
pub(super) struct Arguments {
    /// The spec; see docs/specs.md and the examples
    #[arg(value_name = "SPEC.toml")]
    spec: PathBuf,

    /// A .vmf for Hammer; a .bsp for the other commands, which the game cannot load; or a .toml for
    /// the spec with every room spelt out and placed
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Draw a random maze or island with this seed, in place of the spec's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Replace the output if it exists and differs
    #[arg(long)]
    force: bool,

    /// Accepted as by every command; a build takes one thread
    #[arg(long, value_name = "N")]
    threads: Option<u16>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Source,
    Compiled,
    Spec,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse_from(wild::args_os())).map(|()| true))
}

fn run(arguments: &Arguments) -> Result<()> {
    let (path, format) = (&arguments.output, format_of(&arguments.output)?);
    let built = build_spec(arguments)?;
    let author_file = (format != Format::Spec).then(|| author_path(path)).transpose()?;
    let bytes = match (format, &built.spec) {
        (Format::Source, _) => built.source.to_string().into_bytes(),
        (Format::Compiled, _) => about(path, built.source.to_bsp().into_diagnostic())?,
        (Format::Spec, Some(spec)) => spec.to_toml().into_bytes(),
        (Format::Spec, None) => {
            return Err(miette!(
                help = "write a .vmf, and change that in Hammer",
                "an arena has no rooms to spell out"
            ));
        }
    };
    let differs = |_: &[u8]| Origin::Other("exists, and is not what this spec builds");
    let output = output::to(path, arguments.force).recognised_by(&differs);
    output.check(Some(&bytes))?;
    let is_edited = match &author_file {
        Some(author_file) => check_author_file(author_file, &built.author_file, arguments.force)?,
        None => false,
    };
    output.write(&bytes)?;

    let mut lines = vec![format!("{}: {}", arguments.spec.display(), contents(&built))];
    lines.extend(
        built
            .source
            .excess()
            .filter(|_| format == Format::Source)
            .map(|excess| format!("  warning: it has {excess}")),
    );
    lines.extend(built.warnings.iter().map(|warning| format!("  warning: {warning}")));
    lines.push(format!("  wrote {}", path.display()));
    match author_file {
        Some(path) if is_edited => lines.push(format!(
            "  warning: kept {}, which someone has edited; delete it to get one that fits this build",
            path.display()
        )),
        Some(path) => {
            let is_built = |old: &[u8]| Origin::ours_if(is_untouched_author_file(&decode(old)));
            output::to(&path, false).recognised_by(&is_built).write(built.author_file.as_bytes())?;
            lines.push(format!("  wrote {}", path.display()));
        }
        None => {}
    }
    console::say(&lines.join("\n"));
    Ok(())
}

fn format_of(path: &Path) -> Result<Format> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("vmf") => Ok(Format::Source),
        Some("bsp") => Ok(Format::Compiled),
        Some("toml") => Ok(Format::Spec),
        _ => Err(miette!(
            help = "end it in .vmf, .bsp or .toml",
            "{}: the ending does not say what to write",
            path.display()
        )),
    }
}

fn build_spec(arguments: &Arguments) -> Result<BuiltMap> {
    let (text, name) = (read_text(&arguments.spec, MOST_SPEC_BYTES)?, arguments.spec.display());
    if is_untouched_author_file(&text) {
        let help = "give the spec that the map was built from";
        return Err(miette!(help = help, "{name}: this is a built map's own MAP.toml, not a spec"));
    }
    let showing = |mistake| in_place(&arguments.spec, &text, mistake);
    let mut spec = Spec::from_toml(&text).map_err(showing)?;
    if let Some(seed) = arguments.seed {
        let help = "leave out --seed, which is for a spec with a `[maze]` or an `[arena]`";
        *spec.seed_mut().ok_or_else(|| miette!(help = help, "{name}: nothing in it is random"))? = seed;
    }
    build(&spec).map_err(showing)
}

fn author_path(map: &Path) -> Result<PathBuf> {
    let map = &if map.with_file_name(".").is_dir() { map.into() } else { waysmith_files::resolved(map) };
    Ok(beside(map, "toml")?.unwrap_or_else(|| map.with_extension("toml")))
}

/// Returns whether a person has written in it. Then it stays, even with `--force`.
fn check_author_file(path: &Path, text: &str, force: bool) -> Result<bool> {
    let Some(old) = waysmith_files::existing(path)? else { return Ok(false) };
    let old = decode(&old);
    if Spec::from_toml(&old).is_ok_and(|spec| spec.has_content()) {
        let help = "give the map another name or folder, or rename the spec to NAME.spec.toml";
        return Err(miette!(
            help = help,
            "{}: the map's own MAP.toml would take the spec's place",
            path.display()
        ));
    }
    let is_untouched = is_untouched_author_file(&old);
    // A .vmf and a .bsp of one name share it.
    if !force && is_untouched && !old.lines().eq(text.lines()) {
        return Err(FileError::refused(path, "exists, and was written for another map of this name").into());
    }
    Ok(!is_untouched)
}

fn contents(built: &BuiltMap) -> String {
    let Some(spec) = &built.spec else { return "an island for two teams".into() };
    let counted = [
        (spec.rooms.len(), "room"),
        (spec.doors.len(), "door"),
        (spec.buttons.len(), "button"),
        (spec.walls.len(), "wall"),
        (spec.boxes.len(), "box"),
        (spec.weapons.len(), "weapon"),
    ];
    counted.map(|(number, noun)| count(number, noun)).join(", ")
}
