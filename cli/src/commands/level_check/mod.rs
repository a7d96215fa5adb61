//! `level-check`: a linter for levels.

mod args;
mod audit;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub(super) use args::LevelCheckArgs;
use args::ReportFormat;
use clap::Parser;
use itertools::Itertools;
use miette::{Report, Result, miette};
use toml::Spanned;
use waysmith_api::paths::{beside, is_compressed, is_level_file, maps_beside, maps_in};
use waysmith_api::{CheckOptions, Checker, Place};
use waysmith_check::{CheckReport, MapFailure, REPORT_FORMAT, Reachability, Rule, Severity, formats};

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
    console::print(match args.format {
        ReportFormat::Human => console::without_ci_commands(&human_report(&report)),
        ReportFormat::Json => formats::json(&report),
        ReportFormat::Sarif => formats::sarif(&report),
        ReportFormat::Github => formats::github(&report),
    })?;
    if args.format != ReportFormat::Human {
        console::say(formats::human_summary(&report).trim_end());
    }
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
    let (maps, mut failures) = find_maps(&args.paths, reader);
    let checker = reader.load(|loader| Checker::new(loader, &maps, options))?;
    let results = jobs::in_parallel(&maps, |path| match &graph {
        Some(graph) => audit::run(args, reader, &checker, path, graph),
        None => reader.load(|_| checker.check(path)),
    });
    let mut checked = Vec::new();
    for (path, result) in maps.iter().zip(results) {
        match result {
            Ok(map) => checked.push(map),
            Err(error) => failures.push(report_failure(path, &error)),
        }
    }
    Ok(CheckReport { format: REPORT_FORMAT, maps: checker.finish(checked), failures })
}

/// The maps that some paths stand for, each once. A level file stands for the map beside it.
fn find_maps(paths: &[PathBuf], reader: &Reader) -> (Vec<PathBuf>, Vec<MapFailure>) {
    let (mut maps, mut failures) = (Vec::new(), Vec::new());
    for path in paths {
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
        let listing = maps_in(path);
        maps.extend(listing.files.into_iter().filter(|map| !is_copy(map)));
        for error in listing.errors {
            failures.push(report_failure(path, &error.into()));
        }
    }
    maps.sort();
    let maps = maps.into_iter().unique_by(|map| map.canonicalize().unwrap_or_else(|_| map.clone())).collect();
    (maps, failures)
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
        path: path.display().to_string(),
        message: location.into_iter().chain(error.chain().map(ToString::to_string)).join(": "),
        remedy: error.help().map(|help| help.to_string()).unwrap_or_default(),
    }
}

fn human_report(report: &CheckReport) -> String {
    let mut parts = report.maps.iter().map(|map| formats::human(map, console::has_colours())).collect_vec();
    if report.maps.len() + report.failures.len() > 1 {
        parts.push(formats::human_summary(report));
    }
    parts.join("\n")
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
