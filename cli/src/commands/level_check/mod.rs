//! `level-check`: a linter for levels.

mod args;
mod audit;
mod progress;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

pub(super) use args::LevelCheckArgs;
use args::ReportFormat;
use clap::Parser;
use itertools::Itertools;
use miette::{Report, Result, miette};
use toml::Spanned;
use waysmith_api::paths::{beside, is_compressed, is_level_file, maps_beside, maps_in};
use waysmith_api::{CheckOptions, CheckedMap, Checker, Place, PolicyFiles, is_excluded};
use waysmith_check::{CheckReport, MapFailure, REPORT_FORMAT, Reachability, Rule, Severity, formats};

use self::progress::Progress;
use crate::console::{self, Status};
use crate::jobs;
use crate::reader::{self, Reader};

pub fn main() -> ExitCode {
    console::exit(run(&LevelCheckArgs::parse_from(wild::args_os())))
}

fn run(args: &LevelCheckArgs) -> Result<Status> {
    if let Some(code) = &args.explain {
        return explain(code.as_deref());
    }
    if args.output.is_some() && !args.fix {
        let help = "to save the report, redirect it with `> FILE`";
        return Err(miette!(help = help, "-o is for the graph that --fix repairs"));
    }
    let reader = Reader::new(&args.map_options)?;
    if let Some(place) = &args.why {
        return why(args, &reader, place);
    }
    let report = check_all(args, &reader)?;
    Ok(if !report.failures.is_empty() {
        Status::CouldNotRun
    } else if report.maps.iter().any(|map| map.count(Severity::Error) > 0) {
        Status::No
    } else if report.maps.iter().any(|map| map.is_undecided()) {
        Status::Undecided
    } else {
        Status::Done
    })
}

/// Also prints the report.
fn check_all(args: &LevelCheckArgs, reader: &Reader) -> Result<CheckReport> {
    let options = CheckOptions {
        budget: args.limits.budget(),
        ignore_missing_models: args.ignore_missing_models,
        overrides: args.policy()?,
        policy_file: args.config.clone(),
        baseline: args.baseline.clone(),
    };
    reader::check_graph_option(args.graph.as_deref(), &args.paths)?;
    let graph = args.graph.as_deref().map(|path| reader.graph(path)).transpose()?;
    let (maps, mut failures) = find_maps(args, reader)?;
    let checker = reader.load(|loader| Checker::new(loader, &maps, options))?;
    let progress = Mutex::new(Progress::new(args.format, &maps));
    let on_done = |path: &Path, result: Result<CheckedMap>| {
        let result = result.map_err(|error| report_failure(path, &error));
        progress.lock().unwrap_or_else(PoisonError::into_inner).add(path, result);
    };
    let chains = match &graph {
        Some(graph) => jobs::in_parallel(&maps, |path| {
            on_done(path, audit::run(args, reader, &checker, path, graph));
            Vec::new()
        }),
        None => jobs::in_parallel(&checker.campaigns(&maps), |campaign| {
            checker.check(campaign, &|path, result| on_done(path, reader.load(|_| result)))
        }),
    };
    let mut progress = progress.into_inner().unwrap_or_else(PoisonError::into_inner);
    let (checked, unchecked) = progress.take_results();
    failures.extend(unchecked);
    let report = CheckReport {
        format: REPORT_FORMAT,
        maps: checker.finish(checked),
        campaigns: chains.concat(),
        failures,
    };
    progress.finish(&report)?;
    Ok(report)
}

/// The maps that some paths stand for, each once. A level file stands for the map beside it.
fn find_maps(args: &LevelCheckArgs, reader: &Reader) -> Result<(Vec<PathBuf>, Vec<MapFailure>)> {
    let (mut maps, mut failures) = (Vec::new(), Vec::new());
    for path in &args.paths {
        if is_level_file(path) && !path.is_dir() {
            match map_of_level_file(path, reader) {
                Ok(map) => maps.push(map),
                Err(error) => failures.push(report_failure(path, &error)),
            }
            continue;
        }
        // In a folder, a .bsp.bz2 beside its .bsp is only a copy for downloading.
        let is_copy = |map: &PathBuf| {
            map != path && is_compressed(map) && beside(map, "bsp").is_ok_and(|unpacked| unpacked.is_some())
        };
        let mut listing = maps_in(path);
        listing.files.retain(|map| !is_copy(map));
        if path.is_dir() && !listing.files.is_empty() {
            let policy_files =
                reader.load(|loader| PolicyFiles::find(loader, &listing.files, args.config.as_deref()))?;
            // A pattern with a slash may also begin where the command is run.
            let with_folders = Vec::from_iter(
                args.exclude
                    .iter()
                    .filter(|it| it.trim_end_matches(['/', '\\']).contains(['/', '\\']))
                    .cloned(),
            );
            let is_left_out = |map: &Path| {
                policy_files.excludes(map)
                    || is_excluded(&args.exclude, map.strip_prefix(path).unwrap_or(map))
                    || is_excluded(&with_folders, map)
            };
            listing.files.retain(|map| !is_left_out(map));
            if listing.files.is_empty() {
                let help = "loosen --exclude, or `exclude` in level-check.toml";
                failures.push(report_failure(
                    path,
                    &miette!(help = help, "{}: all its maps are excluded", path.display()),
                ));
            }
        }
        maps.extend(listing.files);
        for error in listing.errors {
            failures.push(report_failure(path, &error.into()));
        }
    }
    maps.sort();
    let maps = maps.into_iter().unique_by(|map| map.canonicalize().unwrap_or_else(|_| map.clone())).collect();
    Ok((maps, failures))
}

fn map_of_level_file(path: &Path, reader: &Reader) -> Result<PathBuf> {
    reader.level(path, None)?.map_path.or_else(|| maps_beside(path).into_iter().next()).ok_or_else(|| {
        let help = "give the map; a check needs its brushes";
        miette!(help = help, "{}: no map of this name lies beside it", path.display())
    })
}

/// Prints an error, and returns it in the form that a report lists it in.
fn report_failure(path: &Path, error: &Report) -> MapFailure {
    console::report_error(error);
    let label = error.labels().and_then(|mut labels| labels.next());
    let location = error.source_code().zip(label).and_then(|(text, label)| {
        let span = text.read_span(label.inner(), 0, 0).ok()?;
        Some(format!("{}:{}", span.name()?, span.line() + 1))
    });
    MapFailure {
        path: waysmith_files::slashed(path),
        message: location.into_iter().chain(error.chain().map(ToString::to_string)).join(": "),
        remedy: error.help().map(|help| help.to_string()).unwrap_or_default(),
    }
}

fn explain(code: Option<&str>) -> Result<Status> {
    let lines = match code {
        Some(code) => {
            let rule = waysmith_check::rule_of(&Spanned::new(0..0, code.into()))?;
            vec![format!("{}\n\n{}", rule.code(), rule.page())]
        }
        None => Rule::ALL
            .iter()
            .map(|rule| format!("{:22}{:9}{}", rule.code(), rule.severity().name(), rule.summary()))
            .collect(),
    };
    console::answer(&lines)?;
    Ok(Status::Done)
}

fn why(args: &LevelCheckArgs, reader: &Reader, place: &Place) -> Result<Status> {
    let ([path], ReportFormat::Human | ReportFormat::Json) = (args.paths.as_slice(), args.format) else {
        let help = "give one map, a position in quotes, and no --format but human or json";
        return Err(miette!(help = help, "--why is about one place of one map"));
    };
    let path = if is_level_file(path) { map_of_level_file(path, reader)? } else { path.clone() };
    let answer = reader.map(&path)?.why(place, args.limits.budget())?;
    console::print(if args.format == ReportFormat::Json {
        formats::json(&answer)
    } else {
        console::without_ci_commands(&formats::human_answer(&answer))
    })?;
    Ok(match answer.verdict {
        Reachability::Reachable => Status::Done,
        Reachability::Unreachable => Status::No,
        Reachability::Unknown => Status::Undecided,
    })
}
