//! Whether a level can be finished, and what is broken in it.
//!
//! [`check`] gives a map's findings. The `rules` work on a `case`: the surveyed level, its `routes`, and the
//! `limits` of what is known of it. Where a way ends, `blockage` says why, and `causes` keeps what follows from
//! one fault in one finding. A [`Policy`] and a [`Baseline`] then decide which findings count, and [`formats`]
//! prints the [`Report`]. An [`audit()`] gives the findings of a graph that was made elsewhere.

mod audit;
mod baseline;
mod blockage;
mod case;
mod causes;
mod finding;
pub mod formats;
mod limits;
mod policy;
mod report;

mod rule;
mod rules;
mod solving;
mod things;
mod why;
mod words;

use std::time::{Duration, Instant};

pub use audit::{RepairError, audit, repair};
pub use baseline::Baseline;
use case::Case;
use causes::Causes;
pub use finding::Finding;
pub use policy::{Policy, PolicyFile, rule_of};
pub use report::{CheckReport, MapFailure, MapReport, REPORT_FORMAT, Reached, Solution, Verdict};
pub use rule::{Rule, Severity};
use waysmith_map::Inventory;
use waysmith_navgen::inspect::{Inspector, SpawnCheck};
use waysmith_navgen::{GenerateError, GenerateInput, Stage};
use waysmith_planner::{Budget, WorkLimit};
use waysmith_sim::MapWorld;
pub use why::{Reachability, WhyAnswer, why};

/// What the searches of one map's puzzle may cost together.
#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    /// In a check, from when the level has been generated.
    pub time: Option<Duration>,
    /// In the units of a [`WorkLimit`].
    pub work: Option<u64>,
    /// For one search at a time.
    pub bytes: usize,
}

impl Default for SearchBudget {
    /// About 20 seconds of CPU time, and 1 GiB.
    fn default() -> Self {
        Self { time: None, work: Some(20_000_000_000), bytes: 1 << 30 }
    }
}

impl SearchBudget {
    /// It counts from now.
    pub fn budget(self) -> Budget {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, work: self.work.map(WorkLimit::new), bytes: self.bytes, ..Budget::default() }
    }
}

/// What is to be checked.
#[derive(Clone, Copy)]
pub struct CheckRequest<'a> {
    /// The map.
    pub source: GenerateInput<'a>,
    /// Its files, if the game's are at hand.
    pub inventory: Option<&'a Inventory>,
    /// An earlier version, to say what has changed.
    pub baseline: Option<&'a Baseline>,
    /// For the searches.
    pub effort: SearchBudget,
}

/// All findings, each with its rule's own severity. The report's path is the map's name.
pub fn check(request: CheckRequest, on_stage: &mut dyn FnMut(Stage)) -> Result<MapReport, GenerateError> {
    on_stage(Stage::Collision);
    let mut report = judge(request, &request.source.world()?, false, on_stage)?;
    report.findings.extend(rules::edits::all(request.source)?);
    report.sort();
    Ok(report)
}

/// The same for someone who looks at the map: plans come with their replays, and edits are not judged.
/// `field` is that of the source.
pub fn review(request: CheckRequest, field: &MapWorld) -> Result<MapReport, GenerateError> {
    judge(request, field, true, &mut |_| {})
}

fn judge(
    request: CheckRequest,
    field: &MapWorld,
    wants_replays: bool,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<MapReport, GenerateError> {
    let source = request.source;
    let (spawns, mut findings) = rules::spawns::own_faults(source, field)?;
    let home = spawns.first().map(|spawn| spawn.label.position).unwrap_or_default();
    let flaws = waysmith_entity_io::flaws(source.map);
    let teleporters = Inspector::new(field).teleporters();
    findings.extend(rules::wiring::connections(source.map, field, &flaws));
    findings.extend(rules::teleports::all(source.map, &teleporters));
    findings.extend(request.inventory.iter().flat_map(|files| rules::content::all(files, field, home)));
    let mut report = MapReport::new(source, findings);
    if rules::spawns::can_begin(&spawns, source.author) {
        let survey = Inspector::new(field).survey(source, on_stage)?;
        let mut case = Case::new(source, field, &survey, request.effort, (flaws, teleporters));
        case.wants_replays = wants_replays;
        check_level(&case, &spawns, request.baseline, &mut report);
    } else if Inspector::new(field).has_goal(source.author)? {
        let is_certain = report.findings.iter().any(|finding| finding.severity == Severity::Error);
        report.verdict = if is_certain { Verdict::Unsolvable } else { Verdict::Unknown };
    }
    report.sort();
    Ok(report)
}

/// The order matters: a fault that an earlier finding has explained gets none of its own.
fn check_level(case: &Case, spawns: &[SpawnCheck], baseline: Option<&Baseline>, report: &mut MapReport) {
    let (mut causes, things) = (Causes::default(), things::all(case));
    let dead_ends = rules::pits::DeadEnds::of(case);
    let progress = rules::progress::judge(case, &dead_ends, &mut causes);
    (report.verdict, report.solution) = (progress.verdict, progress.solution);
    rules::reach::things(case, &things, things::Kind::Objective, &mut causes);
    let stranded_teams = rules::teams::kept_from_objectives(case, &mut causes);
    rules::doors::all(case, &mut causes);
    rules::ladders::all(case, &mut causes);
    rules::reach::things(case, &things, things::Kind::Button, &mut causes);
    rules::reach::things(case, &things, things::Kind::Pickup, &mut causes);
    let mut findings = Vec::from_iter(causes.into_findings());
    causes::fold_roots(&mut report.findings, &mut findings);
    report.findings.extend(findings);
    // Where the way is blocked, it ends in a dead end for that very reason.
    if case.level.goal.is_none() || report.solution.is_some() {
        report.findings.extend(dead_ends.findings(case));
    }
    let others = spawns.iter().filter(|spawn| spawn.team.is_none_or(|team| !stranded_teams.contains(&team)));
    report.findings.extend(rules::spawns::cut_off(
        case,
        &Vec::from_iter(others.cloned()),
        &progress.hopeless_starts,
    ));
    report.findings.extend(rules::bounds::all(case));
    report.findings.extend(rules::teams::distances(case));
    report.findings.extend(rules::omissions::all(case));
    report.reached = baseline::reached(case, &things);
    let changes = baseline.map(|baseline| baseline.changes(case, &things, report));
    report.findings.extend(changes.into_iter().flatten());
}
