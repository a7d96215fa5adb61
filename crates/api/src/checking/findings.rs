//! The findings of one loaded map, before any policy is applied.

use waysmith_check::{Baseline, CheckRequest, Finding, MapReport, Rule, SearchBudget, Visit, WhyAnswer};
use waysmith_level::Place;
use waysmith_sim::MapWorld;

use super::checker::CheckOptions;
use crate::error::{Error, Result};
use crate::level_file::LevelFile;
use crate::loaded_map::LoadedMap;
use crate::loader::Loader;
use crate::paths::{LEVEL_EXTENSION, beside};
use crate::staleness::{self, Freshness};

impl LoadedMap {
    /// Says whether players can get to a place and, if they cannot, what is missing.
    pub fn why(&self, place: &Place, budget: SearchBudget) -> Result<WhyAnswer> {
        let answer = waysmith_check::why(self.input(), place, budget).map_err(|error| self.locate(error))?;
        answer.map_err(|error| Error::Place { path: self.path.clone(), error })
    }

    /// The findings for showing in a viewer: plans come with replays, edits are not judged, and no policy is applied.
    /// `map_world` is this map's [`world`](Self::map_world). For the usual report, use a [`Checker`](crate::Checker).
    pub fn review(&self, map_world: &MapWorld, budget: SearchBudget) -> Result<MapReport> {
        waysmith_check::review(self.request(budget), map_world).map_err(|error| self.locate(error))
    }

    pub(super) fn findings(
        &self,
        baseline: Option<&Baseline>,
        options: &CheckOptions,
        visit: Option<&Visit>,
    ) -> Result<MapReport> {
        let ignore_missing_models = options.ignore_missing_models;
        let looks_for_skips = options.overrides.asks_for(Rule::Skip);
        let request = CheckRequest {
            baseline,
            ignore_missing_models,
            looks_for_skips,
            visit,
            ..self.request(options.budget)
        };
        waysmith_check::check(request, &mut |stage| self.report(stage)).map_err(|error| self.locate(error))
    }

    fn request(&self, budget: SearchBudget) -> CheckRequest<'_> {
        CheckRequest {
            input: self.input(),
            inventory: self.inventory(),
            baseline: None,
            budget,
            ignore_missing_models: false,
            looks_for_skips: false,
            visit: None,
        }
    }
}

/// Adds the lines of the map's entity text that findings point at.
pub fn add_excerpts(map: &LoadedMap, report: &mut MapReport) -> Result<()> {
    let marks = Vec::from_iter(report.findings.iter().filter_map(|finding| finding.mark.clone()));
    let excerpts = map.file()?.excerpts(map.map(), &marks);
    let marked = report.findings.iter_mut().filter(|finding| finding.mark.is_some());
    for (finding, excerpt) in marked.zip(excerpts) {
        finding.show(excerpt);
    }
    for finding in report.findings.iter_mut().filter(|finding| finding.mark.is_none()) {
        if let Some(index) = finding.assumption {
            finding.show(map.config_file().assumption_excerpt(index));
        } else if let Some(site) = &finding.brush {
            finding.file = Some(waysmith_files::slashed(&map.path().with_file_name(&*site.file)));
            finding.line = Some(site.line);
        }
    }
    Ok(())
}

/// A finding for the level file beside a map, if there is one and it is out of date.
pub fn stale_level(loader: &Loader, map: &LoadedMap) -> Result<Option<Finding>> {
    let Some(path) = beside(map.path(), LEVEL_EXTENSION)? else { return Ok(None) };
    let file = LevelFile::read(&path, loader.inputs());
    let fault = match &file {
        Err(_) => "cannot be read as a level file",
        Ok(LevelFile { is_edited: true, .. }) => "has been edited since it was generated",
        Ok(LevelFile { level, .. }) => match staleness::check_beside(loader, &path, level, map) {
            Ok(Freshness::Stale(_)) => "was made from another version of the map or of its MAP.toml",
            Ok(Freshness::Fresh(source)) if source == map.path() && map.has_other_settings_than(level) => {
                "was made with another profile or other models"
            }
            _ => return Ok(None),
        },
    };
    let spawn = file.iter().flat_map(|file| &file.level.waypoints).find(|waypoint| waypoint.is_spawn());
    let finding = Finding::new(
        Rule::StaleLevel,
        spawn.map(|spawn| spawn.position).unwrap_or_default(),
        format!("{} {fault}", path.display()),
        "run waypoint-gen on the map again, or delete the file",
    );
    Ok(Some(Finding { file: Some(waysmith_files::slashed(&path)), ..finding }))
}
