//! `level-check`: a linter for levels.

mod arguments;
mod audit;
mod baselines;
mod one_map;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub(super) use arguments::Arguments;
use arguments::Format;
use baselines::Baselines;
use clap::Parser;
use itertools::Itertools;
use miette::{Result, miette};
use toml::Spanned;
use waysmith_check::{CheckReport, MapFailure, Policy, REPORT_FORMAT, Reachability, Rule, Severity, formats};
use waysmith_level::Place;

use crate::author::unplaced;
use crate::batch;
use crate::console::{self, Status};
use crate::files::{beside, is_level_file, siblings};
use crate::graph::{self, GraphFile};
use crate::input::Reader;
use crate::policies::SharedFiles;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit_with(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<Status> {
    if let Some(code) = &arguments.explain {
        return explain(code.as_deref());
    }
    if arguments.output.is_some() && !arguments.fix {
        return Err(miette!(
            help = "to save the report, redirect it with `> FILE`",
            "-o is for the graph that --fix repairs"
        ));
    }
    let mut reader = Reader::new(&arguments.shared)?;
    if let Some(place) = &arguments.why {
        return why(arguments, &reader, place);
    }
    reader.takes_inventory = arguments.graph.is_none();
    let report = check_all(arguments, &reader)?;
    console::print(match arguments.format {
        Format::Human => console::without_ci_commands(&for_people(&report)),
        Format::Json => formats::json(&report),
        Format::Sarif => formats::sarif(&report),
        Format::Github => formats::github(&report),
    })?;
    if arguments.format != Format::Human {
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

fn check_all(arguments: &Arguments, reader: &Reader) -> Result<CheckReport> {
    let (of_flags, mut failures) = (arguments.policy()?, Vec::new());
    let graph = graph::of_one_map(arguments.graph.as_deref(), &arguments.paths, GraphFile::read)?;
    let maps = maps_of(&arguments.paths, reader, &mut failures);
    let shared = SharedFiles::find(&maps, arguments.config.as_deref())?;
    let baselines = Baselines::read(arguments.baseline.as_deref(), &maps)?;
    let results = batch::each(&maps, |path| {
        let baseline = baselines.of(path, reader, arguments.limits.effort())?;
        match &graph {
            Some(graph) => audit::check(path, reader, graph, baseline, arguments),
            None => one_map::check(path, reader, baseline, arguments.limits.effort()),
        }
    });
    let mut checked = Vec::new();
    for (path, result) in maps.iter().zip(results) {
        match result {
            Ok(map) => checked.push(map),
            Err(problem) => failures.push(failure(path, &problem)),
        }
    }
    shared.waive(&mut Vec::from_iter(checked.iter_mut().map(|map| (&*map.path, &mut map.report))));
    let reports = checked.into_iter().map(|mut map| {
        let policies = [Some(&of_flags), Some(&map.policy), shared.of(&map.path)];
        Policy::weigh(&Vec::from_iter(policies.into_iter().flatten()), &mut map.report);
        map.baseline.inspect(|baseline| baseline.excuse(&mut map.report));
        map.report
    });
    Ok(CheckReport { format: REPORT_FORMAT, maps: reports.collect(), failures })
}

/// A level file stands for the map beside it, and a packed map is left out beside its unpacked self.
fn maps_of(paths: &[PathBuf], reader: &Reader, failures: &mut Vec<MapFailure>) -> Vec<PathBuf> {
    let mut maps = Vec::new();
    for path in paths {
        let mut problems = Vec::new();
        if is_level_file(path) && !path.is_dir() {
            match map_path_for(path, reader) {
                Ok(map) => maps.push(map),
                Err(problem) => problems.push(problem),
            }
        } else {
            let is_copy = |map: &PathBuf| {
                let is_packed = map.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bz2"));
                map != path && is_packed && beside(map, "bsp").is_ok_and(|unpacked| unpacked.is_some())
            };
            maps.extend(batch::files_in(path, false, &mut problems).into_iter().filter(|map| !is_copy(map)));
        }
        failures.extend(problems.iter().map(|problem| failure(path, problem)));
    }
    maps.sort();
    maps.into_iter().unique_by(|map| map.canonicalize().unwrap_or_else(|_| map.clone())).collect()
}

fn map_path_for(path: &Path, reader: &Reader) -> Result<PathBuf> {
    let (_, map) = reader.level_file(path, None)?;
    map.or_else(|| siblings(path).into_iter().next()).ok_or_else(|| {
        let help = "give the map; a check needs its brushes";
        miette!(help = help, "{}: no map of this name lies beside it", path.display())
    })
}

/// Also tells it.
fn failure(path: &Path, problem: &miette::Report) -> MapFailure {
    console::complain(problem);
    let label = problem.labels().and_then(|mut labels| labels.next());
    let place = problem.source_code().zip(label).and_then(|(text, label)| {
        let span = text.read_span(label.inner(), 0, 0).ok()?;
        Some(format!("{}:{}", span.name()?, span.line() + 1))
    });
    let message =
        Vec::from_iter(place.into_iter().chain(problem.chain().map(ToString::to_string))).join(": ");
    MapFailure {
        path: path.display().to_string(),
        message,
        remedy: problem.help().map(|help| help.to_string()).unwrap_or_default(),
    }
}

fn for_people(report: &CheckReport) -> String {
    let maps = report.maps.iter().map(|map| formats::human(map, console::has_colours()));
    let summary = (report.maps.len() + report.failures.len() > 1).then(|| formats::human_summary(report));
    Vec::from_iter(maps.chain(summary)).join("\n")
}

fn explain(code: Option<&str>) -> Result<Status> {
    let lines = match code {
        Some(code) => {
            let rule = waysmith_check::rule_of(&Spanned::new(0..0, code.into())).map_err(unplaced)?;
            vec![format!("{}\n\n{}", rule.code(), rule.page())]
        }
        None => Rule::ALL
            .iter()
            .map(|rule| format!("{:22}{:9}{}", rule.code(), rule.severity().name(), rule.summary()))
            .collect(),
    };
    console::answer(&lines).map(|()| Status::Done)
}

fn why(arguments: &Arguments, reader: &Reader, place: &Place) -> Result<Status> {
    let ([path], Format::Human | Format::Json) = (arguments.paths.as_slice(), arguments.format) else {
        return Err(miette!(
            help = "give one map, a position in quotes, and no --format but human or json",
            "--why is about one place of one map"
        ));
    };
    let path = &if is_level_file(path) { map_path_for(path, reader)? } else { path.clone() };
    let map = reader.map(path)?;
    let answer = map.outcome(waysmith_check::why(map.source(), place, arguments.limits.effort()))?;
    let answer = crate::files::about(path, answer.map_err(unplaced))?;
    console::print(if arguments.format == Format::Json {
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
