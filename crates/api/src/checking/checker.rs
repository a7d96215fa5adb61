//! A check of several maps: each by itself, and then all together under the policies that they share.

use std::path::{Path, PathBuf};

use waysmith_check::{Baseline, Chain, MapReport, Policy, SearchBudget, Visit};

use super::baselines::Baselines;
use super::campaigns::{Campaign, Tour};
use super::findings::{add_excerpts, stale_level};
use super::policy_files::PolicyFiles;
use crate::error::Result;
use crate::loaded_map::LoadedMap;
use crate::loader::Loader;
use crate::paths::name_of;

/// How maps are checked. The default is that of `level-check`.
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// What the searches of each map may cost. A verdict that needs more is unknown.
    pub budget: SearchBudget,
    /// Takes solid props of unknown shape not to block the way. Each report lists that among its assumptions.
    pub ignore_missing_models: bool,
    /// Rule levels that take precedence over those of `MAP.toml` and `level-check.toml`.
    pub overrides: Policy,
    /// The policy file for all maps, in place of the nearest `level-check.toml` above each.
    pub policy_file: Option<PathBuf>,
    /// A JSON report, an older map or a folder of maps. Findings that it has too are listed as known, and do not count.
    pub baseline: Option<PathBuf>,
}

/// Checks that maps can be finished, that nobody gets trapped, and that nothing in them is broken.
///
/// For one map, call [`check_one`](Self::check_one). For several, [`check`](Self::check) each of their
/// [`campaigns`](Self::campaigns), in parallel if you like, and pass the results to [`finish`](Self::finish): whether a
/// shared waiver is unused depends on all of them.
pub struct Checker {
    loader: Loader,
    options: CheckOptions,
    policy_files: PolicyFiles,
    baselines: Baselines,
}

/// A map whose findings no policy has been applied to yet.
pub(super) struct UnfinishedMap {
    map: LoadedMap,
    pub report: MapReport,
    baseline: Option<Baseline>,
}

/// The result for one map.
pub struct CheckedMap {
    path: PathBuf,
    report: MapReport,
    /// That of its `MAP.toml`.
    policy: Policy,
    baseline: Option<Baseline>,
    /// The indices of the waivers of its `level-check.toml` that it has a use for.
    used_waivers: Vec<usize>,
}

impl CheckedMap {
    /// All of its report but the findings for unused waivers of `level-check.toml`, which [`Checker::finish`] adds.
    pub fn report(&self) -> &MapReport {
        &self.report
    }
}

impl Checker {
    /// Checks the map at `path`.
    pub fn check_one(loader: &Loader, path: impl AsRef<Path>, options: CheckOptions) -> Result<MapReport> {
        let checker = Self::new(loader, &[path.as_ref().into()], options)?;
        let checked = checker.conclude(checker.visit(path.as_ref(), None)?, None)?;
        Ok(checker.finish(vec![checked]).remove(0))
    }

    /// Reads the policy files and the baseline for some maps.
    pub fn new(loader: &Loader, maps: &[PathBuf], options: CheckOptions) -> Result<Self> {
        let mut loader = loader.clone();
        loader.options.takes_inventory = true;
        loader.options.keeps_file = true;
        let policy_files = PolicyFiles::find(&loader, maps, options.policy_file.as_deref())?;
        let baselines = match &options.baseline {
            Some(path) => Baselines::read(&loader, path, maps)?,
            None => Baselines::default(),
        };
        Ok(Self { loader, options, policy_files, baselines })
    }

    /// Groups some of the maps by the exits that link them.
    pub fn campaigns(&self, maps: &[PathBuf]) -> Vec<Campaign> {
        let mut loader = self.loader.clone();
        loader.options.takes_inventory = false;
        Campaign::all(&loader, maps)
    }

    /// Checks the maps of a campaign in the order of play, and hands each result to `on_done` as soon as it is final.
    /// Returns the chains of two or more maps that it went through.
    pub fn check(&self, campaign: &Campaign, on_done: &dyn Fn(&Path, Result<CheckedMap>)) -> Vec<Chain> {
        Tour::run(self, campaign, on_done)
    }

    pub(super) fn visit(&self, path: &Path, visit: Option<&Visit>) -> Result<UnfinishedMap> {
        let map = self.loader.open_map(path)?;
        // The files' rule levels decide which optional rules run, also on an older map that serves as the baseline.
        let own = map.config_file().policy()?;
        let policies =
            Vec::from_iter([&self.options.overrides, &own].into_iter().chain(self.policy_files.of(path)));
        let options = CheckOptions { overrides: Policy::levels_of(&policies), ..self.options.clone() };
        let baseline = self.baselines.of(&self.loader, path, &options, visit)?;
        let changes_from = baseline.as_ref().filter(|_| !visit.is_some_and(Visit::is_repeat));
        let report = map.findings(changes_from, &options, visit)?;
        Ok(UnfinishedMap { map, report, baseline })
    }

    /// Also checks the level file beside the map. `twin` has the findings of its source, or of its compiled form.
    pub(super) fn conclude(&self, unfinished: UnfinishedMap, twin: Option<&Baseline>) -> Result<CheckedMap> {
        let UnfinishedMap { map, mut report, baseline } = unfinished;
        add_excerpts(&map, &mut report)?;
        report.findings.extend(stale_level(&self.loader, &map)?);
        let mut checked = self.apply_policies(&map, report, baseline)?;
        if let Some(twin) = twin {
            twin.set_repeats_aside(&mut checked.report);
        }
        Ok(checked)
    }

    /// Takes the report of a [`GraphFile::audit`](crate::GraphFile::audit) on one of the maps, in place of a check of the map itself.
    pub fn accept_audit(&self, map: &LoadedMap, audit: MapReport) -> Result<CheckedMap> {
        self.apply_policies(map, audit, self.baselines.of(&self.loader, map.path(), &self.options, None)?)
    }

    /// Applies the waivers, the rule levels and the baseline.
    fn apply_policies(
        &self,
        map: &LoadedMap,
        mut report: MapReport,
        baseline: Option<Baseline>,
    ) -> Result<CheckedMap> {
        let (path, name, policy) = (map.path(), name_of(map.path()), map.config_file().policy()?);
        report.path = waysmith_files::slashed(path);
        let shared = self.policy_files.of(path);
        let waive = |report: &mut MapReport| {
            (
                policy.waive(&name, report),
                shared.map(|shared| shared.waive(&name, report)).unwrap_or_default(),
            )
        };
        waive(&mut report);
        report.findings.extend(baseline.as_ref().and_then(|baseline| baseline.worse_verdict(&report)));
        let (used, used_waivers) = waive(&mut report);
        let unused = (0..policy.waiver_count()).filter(|index| !used.contains(index));
        report.findings.extend(unused.map(|index| policy.unused(index)));
        let mut checked = CheckedMap { path: path.into(), report, policy, baseline, used_waivers };
        self.weigh(&mut checked);
        Ok(checked)
    }

    fn weigh(&self, CheckedMap { path, report, policy, baseline, .. }: &mut CheckedMap) {
        let mut policies = vec![&self.options.overrides, &*policy];
        policies.extend(self.policy_files.of(path));
        Policy::weigh(&policies, report);
        if let Some(baseline) = baseline {
            baseline.excuse(report);
        }
    }

    /// Adds the findings for shared waivers that no map has a use for. There is one report for each map, in order.
    pub fn finish(&self, mut checked: Vec<CheckedMap>) -> Vec<MapReport> {
        let used = Vec::from_iter(checked.iter().map(|map| (&*map.path, &*map.used_waivers)));
        for (index, finding) in self.policy_files.unused_waivers(&used) {
            let map = &mut checked[index];
            let earlier = std::mem::replace(&mut map.report.findings, vec![finding]);
            self.weigh(map);
            map.report.findings.splice(..0, earlier);
            map.report.sort();
        }
        checked.into_iter().map(|map| map.report).collect()
    }
}
