//! `level-build`: builds a map and its `MAP.toml` from a spec.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use miette::{IntoDiagnostic, Result, miette};
use waysmith_api::paths::{CONFIG_EXTENSION, beside};
use waysmith_files::{FileError, Origin, count, decode, existing, resolved};
use waysmith_mapgen::{BuiltMap, Spec, build, is_untouched_config};

use crate::console::{self, Status, about};
use crate::output;
use crate::specs::SpecFile;

/// Builds a map from a spec of rooms, doors and buttons, or a random maze or island
#[derive(Parser)]
#[command(name = "level-build", version)]
pub(super) struct LevelBuildArgs {
    /// The spec; see docs/specs.md and the examples
    #[arg(value_name = "SPEC.toml")]
    spec: PathBuf,

    /// A .vmf for Hammer; a .bsp for the other commands, which the game cannot load; or a .toml for
    /// the spec with every room listed and placed
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Generate a random maze or island with this seed, in place of the spec's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Replace the output if it exists and differs
    #[arg(long)]
    force: bool,

    /// Accepted for consistency with the other commands; a build uses one thread
    #[arg(long, value_name = "N")]
    threads: Option<u16>,
}

#[derive(Clone, Copy, PartialEq)]
enum BuildFormat {
    Vmf,
    Bsp,
    Spec,
}

pub fn main() -> ExitCode {
    console::exit(run(&LevelBuildArgs::parse_from(wild::args_os())))
}

fn run(args: &LevelBuildArgs) -> Result<Status> {
    let path = &args.output;
    let format = format_of(path)?;
    let built = build_spec(args)?;
    let config_path = if format == BuildFormat::Spec { None } else { Some(config_path_of(path)?) };
    let bytes = match (format, &built.spec) {
        (BuildFormat::Vmf, _) => built.vmf.to_string().into_bytes(),
        (BuildFormat::Bsp, _) => about(path, built.vmf.to_bsp().into_diagnostic())?,
        (BuildFormat::Spec, Some(spec)) => spec.to_toml().into_bytes(),
        (BuildFormat::Spec, None) => {
            let help = "write a .vmf, and change that in Hammer";
            return Err(miette!(help = help, "an arena has no rooms to spell out"));
        }
    };

    // Neither file is written unless both may be.
    let differs = |_: &[u8]| Origin::Other("exists, and is not what this spec builds");
    let output = output::to(path, args.force).recognised_by(&differs);
    output.check(Some(&bytes))?;
    let is_config_edited = match &config_path {
        Some(config_path) => check_config(config_path, &built.config_text, args.force)?,
        None => false,
    };
    output::write(output, &bytes)?;

    let mut lines = vec![format!("{}: {}", args.spec.display(), describe(&built))];
    if format == BuildFormat::Vmf
        && let Some(excess) = built.vmf.exceeded_limit()
    {
        lines.push(format!("  warning: it has {excess}"));
    }
    lines.extend(built.warnings.iter().map(|warning| format!("  warning: {warning}")));
    lines.push(format!("  wrote {}", path.display()));
    match config_path {
        Some(path) if is_config_edited => lines.push(format!(
            "  warning: kept {}, which someone has edited; delete it to get one that fits this build",
            path.display()
        )),
        Some(path) => {
            let origin = |old: &[u8]| Origin::ours_if(is_untouched_config(&decode(old)));
            output::write(output::to(&path, false).recognised_by(&origin), built.config_text.as_bytes())?;
            lines.push(format!("  wrote {}", path.display()));
        }
        None => {}
    }
    console::say(&lines.join("\n"));
    Ok(Status::Done)
}

fn format_of(path: &Path) -> Result<BuildFormat> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("vmf") => Ok(BuildFormat::Vmf),
        Some("bsp") => Ok(BuildFormat::Bsp),
        Some("toml") => Ok(BuildFormat::Spec),
        _ => Err(miette!(
            help = "end it in .vmf, .bsp or .toml",
            "{}: the extension does not say what to write",
            path.display()
        )),
    }
}

fn build_spec(args: &LevelBuildArgs) -> Result<BuiltMap> {
    let (mut file, name) = (SpecFile::read(&args.spec)?, args.spec.display());
    if let Some(seed) = args.seed {
        let help = "leave out --seed, which is for a spec with a `[maze]` or an `[arena]`";
        *file.spec.seed_mut().ok_or_else(|| miette!(help = help, "{name}: nothing in it is random"))? = seed;
    }
    build(&file.spec).map_err(|error| file.located(error))
}

fn config_path_of(map: &Path) -> Result<PathBuf> {
    let map = if map.with_file_name(".").is_dir() { map.into() } else { resolved(map) };
    Ok(beside(&map, CONFIG_EXTENSION)?.unwrap_or_else(|| map.with_extension(CONFIG_EXTENSION)))
}

/// Fails if the file at `path` must not give way to a `MAP.toml` with `text`. Returns whether a person has edited it,
/// in which case it stays, even with `--force`.
fn check_config(path: &Path, text: &str, is_forced: bool) -> Result<bool> {
    let Some(old) = existing(path)? else { return Ok(false) };
    let old = decode(&old);
    if Spec::from_toml(&old).is_ok_and(|spec| spec.has_content()) {
        let help = "give the map another name or folder, or rename the spec to NAME.spec.toml";
        return Err(miette!(
            help = help,
            "{}: the map's own MAP.toml would take the spec's place",
            path.display()
        ));
    }
    let is_untouched = is_untouched_config(&old);
    // A .vmf and a .bsp of one name share the file.
    if !is_forced && is_untouched && !old.lines().eq(text.lines()) {
        return Err(FileError::refused(path, "exists, and was written for another map of this name").into());
    }
    Ok(!is_untouched)
}

fn describe(built: &BuiltMap) -> String {
    let Some(spec) = &built.spec else { return "an island for two teams".into() };
    let present = spec.part_counts().into_iter().filter(|(number, _)| *number > 0);
    Vec::from_iter(present.map(|(number, noun)| count(number, noun))).join(", ")
}
