//! One map, with the files that lie beside it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use miette::Result;
use waysmith_check::{Baseline, CheckRequest, Finding, MapReport, Policy, Rule, SearchBudget};
use waysmith_map::MapFile;

use crate::files::{LEVEL_ENDING, beside, name_of};
use crate::input::Reader;
use crate::level_file::LevelFile;
use crate::loaded_map::LoadedMap;
use crate::staleness::{self, Freshness};

pub struct Checked {
    pub path: PathBuf,
    /// Its own waivers have been applied, but no levels yet.
    pub report: MapReport,
    /// That of its `MAP.toml`.
    pub policy: Policy,
    pub baseline: Option<Baseline>,
}

impl Checked {
    pub fn new(path: &Path, mut report: MapReport, policy: Policy, baseline: Option<Baseline>) -> Self {
        let used = policy.waive(&name_of(path), &mut report);
        let unused = (0..policy.waiver_count()).filter(|index| !used.contains(index));
        report.findings.extend(unused.map(|index| policy.unused(index)));
        Self { path: path.into(), report, policy, baseline }
    }
}

pub fn check(
    path: &Path,
    reader: &Reader,
    baseline: Option<Baseline>,
    effort: SearchBudget,
) -> Result<Checked> {
    let file = MapFile::read(path)?;
    let map = reader.load(path, &file, Instant::now())?;
    let policy = map.author.policy()?;
    let mut report =
        MapReport { path: path.display().to_string(), ..findings_of(&map, baseline.as_ref(), effort)? };
    let marks = Vec::from_iter(report.findings.iter().filter_map(|finding| finding.mark.clone()));
    let marked = report.findings.iter_mut().filter(|finding| finding.mark.is_some());
    marked.zip(file.excerpts(&map.map, &marks)).for_each(|(finding, excerpt)| finding.show(excerpt));
    report.findings.extend(stale_level(path, &map, reader)?);
    Ok(Checked::new(path, report, policy, baseline))
}

pub fn findings_of(map: &LoadedMap, baseline: Option<&Baseline>, effort: SearchBudget) -> Result<MapReport> {
    let request = CheckRequest { source: map.source(), inventory: map.inventory.as_ref(), baseline, effort };
    map.outcome(waysmith_check::check(request, &mut |stage| map.show(stage)))
}

fn stale_level(path: &Path, map: &LoadedMap, reader: &Reader) -> Result<Option<Finding>> {
    let Some(file) = beside(path, LEVEL_ENDING.trim_start_matches('.'))? else { return Ok(None) };
    let level = LevelFile::read(&file);
    let fault = match &level {
        Err(_) => "cannot be read as a level file",
        Ok(LevelFile { is_edited: true, .. }) => "has been edited since it was generated",
        Ok(LevelFile { level, .. }) => match staleness::check(reader, &file, level, None) {
            Ok(Freshness::Stale(_)) => "was made from another version of the map or of its MAP.toml",
            Ok(Freshness::Fresh(source)) if source == path && staleness::has_other_settings(level, map) => {
                "was made with another profile or other models"
            }
            _ => return Ok(None),
        },
    };
    let first = level.iter().flat_map(|file| &file.level.waypoints).find(|waypoint| waypoint.is_spawn());
    let (position, message) =
        (first.map(|spawn| spawn.position).unwrap_or_default(), format!("{} {fault}", file.display()));
    let finding = Finding::new(
        Rule::StaleLevel,
        position,
        message,
        "run waypoint-gen on the map again, or delete the file",
    );
    Ok(Some(Finding { file: Some(file.display().to_string()), ..finding }))
}
