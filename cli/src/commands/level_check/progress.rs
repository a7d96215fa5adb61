//! Reporting each map of a run as soon as it is done.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::Result;
use waysmith_api::CheckedMap;
use waysmith_check::{CheckReport, Finding, MapFailure, MapReport, Rule, formats};

use super::args::ReportFormat;
use crate::console;

/// Standard output keeps to the order of the paths. A map that has to wait for its turn there, or for the end of a
/// JSON document, gets a line on standard error.
pub struct Progress<'a> {
    format: ReportFormat,
    paths: &'a [PathBuf],
    results: BTreeMap<PathBuf, Result<CheckedMap, MapFailure>>,
    /// How many of the paths have had their turn.
    printed: usize,
    /// For each map that has been printed, its findings for unused waivers.
    printed_waivers: BTreeMap<String, Vec<Finding>>,
    written: Result<()>,
}

impl<'a> Progress<'a> {
    pub fn new(format: ReportFormat, paths: &'a [PathBuf]) -> Self {
        Self {
            format,
            paths,
            results: BTreeMap::new(),
            printed: 0,
            printed_waivers: BTreeMap::new(),
            written: Ok(()),
        }
    }

    pub fn add(&mut self, path: &Path, result: Result<CheckedMap, MapFailure>) {
        let is_its_turn =
            self.format == ReportFormat::Human && self.paths.get(self.printed).is_some_and(|it| it == path);
        if let Ok(map) = &result
            && !is_its_turn
            && self.paths.len() > 1
        {
            console::say(formats::human_verdict(map.report(), false).trim_end());
        }
        self.results.insert(path.into(), result);
        while self.format == ReportFormat::Human
            && let Some(result) = self.paths.get(self.printed).and_then(|path| self.results.get(path))
        {
            if let Ok(map) = result {
                let gap = if self.printed_waivers.is_empty() { "" } else { "\n" };
                let text = format!("{gap}{}", formats::human(map.report(), console::has_colours()));
                self.written = std::mem::replace(&mut self.written, Ok(())).and(print(&text));
                self.printed_waivers
                    .insert(map.report().path.clone(), unused_waivers(map.report()).collect());
            }
            self.printed += 1;
        }
    }

    /// The results in the order of the paths.
    pub fn take_results(&mut self) -> (Vec<CheckedMap>, Vec<MapFailure>) {
        self.paths.iter().filter_map(|path| self.results.remove(path)).partition_result()
    }

    /// Prints what has not been printed yet.
    pub fn finish(self, report: &CheckReport) -> Result<()> {
        self.written?;
        if self.format != ReportFormat::Human {
            console::print(match self.format {
                ReportFormat::Sarif => formats::sarif(report),
                ReportFormat::Github => formats::github(report),
                ReportFormat::Human | ReportFormat::Json => formats::json(report),
            })?;
            console::say(formats::human_summary(report).trim_end());
            return Ok(());
        }
        let mut text = String::new();
        for map in &report.maps {
            let late = Vec::from_iter(
                unused_waivers(map).filter(|it| !self.printed_waivers[&map.path].contains(it)),
            );
            text += &formats::human_findings(map, &late, console::has_colours());
        }
        if report.maps.len() + report.failures.len() > 1 || !text.is_empty() {
            text += &formats::human_summary(report);
            print(&format!("\n{text}"))?;
        }
        Ok(())
    }
}

fn unused_waivers(map: &MapReport) -> impl Iterator<Item = Finding> {
    map.findings.iter().filter(|finding| finding.code == Rule::UnusedWaiver).cloned()
}

fn print(text: &str) -> Result<()> {
    console::print(console::without_ci_commands(text))
}
