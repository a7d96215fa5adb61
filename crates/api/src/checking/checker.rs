//! A check of several maps: each by itself, and then all together under the policies that they share.

use std::path::{Path, PathBuf};

use waysmith_check::{Baseline, MapReport, Policy, SearchBudget};

use super::baselines::Baselines;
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
/// For one map, call [`check_one`](Self::check_one). For several, [`check`](Self::check) each, in parallel if you
/// like, and pass the results to [`finish`](Self::finish): whether a shared waiver is unused depends on all of them.
pub struct Checker {
    loader: Loader,
    options: CheckOptions,
    policy_files: PolicyFiles,
    baselines: Baselines,
}

/// The result for one map, which [`Checker::finish`] turns into its report.
pub struct CheckedMap {
    path: PathBuf,
    /// Only the waivers of `MAP.toml` have been applied to it.
    report: MapReport,
    policy: Policy,
    baseline: Option<Baseline>,
}

impl Checker {
    /// Checks the map at `path`.
    pub fn check_one(loader: &Loader, path: impl AsRef<Path>, options: CheckOptions) -> Result<MapReport> {
        let checker = Self::new(loader, &[path.as_ref().into()], options)?;
        let checked = checker.check(path.as_ref())?;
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

    /// Opens and checks one of the maps, and the level file beside it.
    pub fn check(&self, path: &Path) -> Result<CheckedMap> {
        let baseline = self.baselines.of(&self.loader, path, &self.options)?;
        let map = self.loader.open_map(path)?;
        let policy = map.config_file().policy()?;
        let mut report = map.findings(baseline.as_ref(), &self.options)?;
        add_excerpts(&map, &mut report)?;
        report.findings.extend(stale_level(&self.loader, &map)?);
        Ok(CheckedMap::new(path, report, policy, baseline))
    }

    /// Takes the report of a [`GraphFile::audit`](crate::GraphFile::audit) on one of the maps, in place of a check of the map itself.
    pub fn accept_audit(&self, map: &LoadedMap, audit: MapReport) -> Result<CheckedMap> {
        let baseline = self.baselines.of(&self.loader, map.path(), &self.options)?;
        Ok(CheckedMap::new(map.path(), audit, map.config_file().policy()?, baseline))
    }

    /// Applies the shared waivers, the rule levels and the baseline. There is one report for each map, in order.
    pub fn finish(&self, mut checked: Vec<CheckedMap>) -> Vec<MapReport> {
        let mut reports = Vec::from_iter(checked.iter_mut().map(|map| (&*map.path, &mut map.report)));
        self.policy_files.waive(&mut reports);
        for CheckedMap { path, report, policy, baseline } in &mut checked {
            let mut policies = vec![&self.options.overrides, &*policy];
            policies.extend(self.policy_files.of(path));
            Policy::weigh(&policies, report);
            if let Some(baseline) = baseline {
                baseline.excuse(report);
            }
        }
        checked.into_iter().map(|map| map.report).collect()
    }
}

impl CheckedMap {
    fn new(path: &Path, mut report: MapReport, policy: Policy, baseline: Option<Baseline>) -> Self {
        report.path = path.display().to_string();
        let used = policy.waive(&name_of(path), &mut report);
        let unused = (0..policy.waiver_count()).filter(|index| !used.contains(index));
        report.findings.extend(unused.map(|index| policy.unused(index)));
        Self { path: path.into(), report, policy, baseline }
    }
}
