//! An earlier result for the same map: which findings it had already, and what has changed since.

use std::collections::BTreeSet;

use glam::Vec3;
use itertools::Itertools;
use serde::Deserialize;
use waysmith_files::{FormatError, count, list};
use waysmith_level::{EntityRef, Place, coordinates};
use waysmith_map::Bounds;

use crate::context::CheckContext;
use crate::destinations::Destination;
use crate::wording::entity;
use crate::{Finding, MapReport, REPORT_FORMAT, Reached, Rule, RuleGroup, Severity, Solution, Verdict};

/// A finding or an entity that has moved no further than this is the same.
const MAX_DRIFT: f32 = 96.0;
/// The floor of each area is sampled once in each cube of this size.
const SAMPLE_SPACING: Vec3 = Vec3::new(384.0, 384.0, 64.0);

/// The parts of an earlier [`MapReport`] that a later check compares with. It accepts rule codes that this release does not know.
#[derive(Clone, Debug, Deserialize)]
pub struct Baseline {
    /// The map's path in that report.
    pub path: String,
    verdict: Option<Verdict>,
    solution: Option<Solution>,
    findings: Vec<StoredFinding>,
    #[serde(default)]
    known: Vec<StoredFinding>,
    #[serde(default)]
    repeated: Vec<StoredFinding>,
    #[serde(default)]
    reached: Reached,
}

#[derive(Clone, Debug, Deserialize)]
struct StoredFinding {
    code: String,
    severity: Severity,
    position: Vec3,
    #[serde(default)]
    entities: Vec<EntityRef>,
    subject: Option<String>,
    doubt: Option<String>,
}

impl StoredFinding {
    fn matches(&self, finding: &Finding) -> bool {
        let is_same_entity = self.entities.first().zip(finding.entities.first()).is_some_and(|(old, new)| {
            old.class == new.class && !old.name.is_empty() && old.name.eq_ignore_ascii_case(&new.name)
        });
        let is_there = is_same_entity || self.position.distance(finding.position) <= MAX_DRIFT;
        // What was only a suspicion and is now certain is new.
        let is_no_more_certain =
            self.doubt.is_none() || finding.doubt.is_some() || self.severity >= finding.severity;
        self.code == finding.code.code()
            && is_no_more_certain
            && self.subject == finding.subject
            && (self.subject.is_some() || is_there)
    }
}

impl Baseline {
    /// Reads a baseline for each map in the JSON of a report.
    pub fn all_in(json: &str) -> Result<Vec<Self>, String> {
        #[derive(Deserialize)]
        struct Stored {
            maps: Vec<Baseline>,
        }
        match waysmith_files::from_json(json, REPORT_FORMAT) {
            Ok(Stored { maps }) => Ok(maps),
            Err(FormatError::Syntax(error)) => Err(error.to_string()),
            Err(FormatError::Version(format)) => {
                Err(format!("it has format {format}, and this release reads format {REPORT_FORMAT}"))
            }
        }
    }

    pub fn of(report: &MapReport) -> Self {
        serde_json::to_value(report)
            .and_then(serde_json::from_value)
            .expect("a baseline is a part of a report")
    }

    /// Moves the findings that are not new to the report's `known`. Each stored finding excuses at most one.
    pub fn excuse(&self, report: &mut MapReport) {
        // What a search that was cut short has missed may be new.
        let is_always_new = |rule: Rule| rule.group() == RuleGroup::Changes || rule == Rule::SearchLimit;
        let earlier = self.findings.iter().chain(&self.known).chain(&self.repeated);
        let known = Self::take_matches(earlier.collect(), report, is_always_new);
        report.known.extend(known);
    }

    /// Moves the findings that count in this report of the map's source or compiled form to the report's `repeated`.
    pub fn set_repeats_aside(&self, report: &mut MapReport) {
        let certain = self.findings.iter().filter(|own| {
            report.findings.iter().all(|finding| !own.matches(finding) || finding.severity <= own.severity)
        });
        report.repeated = Self::take_matches(certain.collect(), report, |_| false);
    }

    /// The finding for a verdict that has got worse, unless an error about the goal says so already.
    pub fn worse_verdict(&self, report: &MapReport) -> Option<Finding> {
        let before =
            self.verdict.filter(|before| report.verdict.is_worse_than(*before) && report.graph.is_none())?;
        let is_told = |it: &Finding| {
            matches!(
                it.code,
                Rule::GoalUnreachable | Rule::TimedDoor | Rule::TooFewPlayers | Rule::BrokenExit
            ) && it.severity == Severity::Error
        };
        if report.findings.iter().any(is_told) {
            return None;
        }
        let cause =
            report.findings.iter().chain(&report.waived).find(|it| it.code == Rule::Undecided || is_told(it));
        let position = cause.map(|it| it.position).or(report.goal.as_ref().map(|goal| goal.position));
        let message = format!(
            "the verdict was {} in the baseline, and is now {}",
            before.name(),
            report.verdict.name()
        );
        let remedy = "undo the change, settle the doubt in MAP.toml, or write a new baseline";
        let finding = Finding::new(Rule::WorseVerdict, position.unwrap_or_default(), message, remedy);
        Some(finding.with_notes(cause.map(|it| it.message.clone())))
    }

    fn take_matches(
        mut earlier: Vec<&StoredFinding>,
        report: &mut MapReport,
        is_left: impl Fn(Rule) -> bool,
    ) -> Vec<Finding> {
        let is_known = |finding: &mut Finding| {
            if is_left(finding.code) {
                return false;
            }
            let same = earlier.iter().enumerate().filter(|(_, old)| old.matches(finding));
            let nearest = same.min_by_key(|(_, old)| old.position.distance(finding.position).to_bits());
            let Some((index, _)) = nearest else { return false };
            earlier.swap_remove(index);
            true
        };
        report.findings.extract_if(.., is_known).collect()
    }

    pub(crate) fn changes(
        &self,
        context: &CheckContext,
        destinations: &[Destination],
        report: &MapReport,
    ) -> Vec<Finding> {
        self.losses(context, destinations).into_iter().chain(self.change_of_length(context, report)).collect()
    }

    fn losses(&self, context: &CheckContext, destinations: &[Destination]) -> Option<Finding> {
        let position =
            |text: &String| if let Ok(Place::Position(at)) = text.parse() { Some(at) } else { None };
        let was_reached = |label: &&EntityRef| {
            let mut before =
                self.reached.things.get(&key_of(label)).into_iter().flatten().filter_map(position);
            before.any(|at| !label.name.is_empty() || at.distance(label.position) <= MAX_DRIFT)
        };
        let destinations = destinations
            .iter()
            .filter(|destination| !destination.is_reachable(context))
            .map(|destination| &destination.label)
            .filter(was_reached)
            .collect_vec();
        // Floor that has been built over or removed does not count as lost.
        let is_lost = |at: &Vec3| {
            let is_there = context.survey.has_room(*at)
                && context.survey.floor_below(*at).is_some_and(|floor| floor.distance(*at) < 24.0);
            is_there
                && !context
                    .survey
                    .floor_within(Bounds::around([*at]).grown(Vec3::splat(24.0)))
                    .any(|(_, id)| context.is_reachable(id))
        };
        let floor =
            self.reached.floor.iter().filter_map(|(area, samples)| {
                Some((area, samples.iter().filter_map(position).find(is_lost)?))
            });
        let floor = floor.collect_vec();
        let first = destinations.first().map(|label| label.position).or(floor.first().map(|(_, at)| *at))?;
        let names = destinations
            .iter()
            .map(|label| entity(label))
            .chain(floor.iter().map(|(area, at)| format!("floor of {area} at {}", coordinates(*at))));
        let message = format!("since the baseline, players no longer get to {}", list(names));
        let remedy = format!("`--why \"{}\"` tells what is missing", coordinates(first));
        Some(
            Finding::new(Rule::NoLongerReachable, first, message, remedy)
                .with_entities(destinations.into_iter().cloned()),
        )
    }

    fn change_of_length(&self, context: &CheckContext, report: &MapReport) -> Option<Finding> {
        let length = |solution: &Solution| count(solution.plan.len(), "step");
        let message = match (&self.solution, &report.solution) {
            (Some(old), Some(new)) if old.shortest && new.shortest && old.plan.len() != new.plan.len() => {
                format!(
                    "the shortest solution had {} in the baseline, and now has {}",
                    length(old),
                    length(new)
                )
            }
            (Some(old), None) if context.level.goal.is_none() => {
                let message =
                    format!("the baseline had a solution of {}, and now the map has no goal", length(old));
                let remedy = "bring back the exit or the `goal` in MAP.toml, or write a new baseline";
                return Some(Finding::new(Rule::GoalGone, context.default_position(), message, remedy));
            }
            (Some(old), None) => {
                format!("the baseline had a solution of {}, and now there is none", length(old))
            }
            (None, Some(new)) => {
                format!("the baseline had no solution, and now there is one of {}", length(new))
            }
            _ => return None,
        };
        let position = context.level.goal.as_ref().map_or(context.default_position(), |goal| goal.position);
        let finding = Finding::new(Rule::SolutionChanged, position, message, "check that this is meant");
        Some(finding.after(report.solution.iter().flat_map(|solution| solution.plan.clone())))
    }
}

fn key_of(label: &EntityRef) -> String {
    format!("{} {}", label.class, label.name.to_ascii_lowercase()).trim_end().into()
}

/// What a report records so that it can serve as a baseline.
pub(crate) fn reached(context: &CheckContext, destinations: &[Destination]) -> Reached {
    let (mut reached, mut sampled) = (Reached::default(), BTreeSet::new());
    for destination in destinations.iter().filter(|destination| destination.is_reachable(context)) {
        reached
            .things
            .entry(key_of(&destination.label))
            .or_default()
            .push(coordinates(destination.label.position));
    }
    // The roomiest places are the least likely to come and go with small changes.
    let reachable =
        context.routes.ids().filter(|id| context.is_reachable(*id) && context.floor[id.index()] >= 1024.0);
    for id in reachable.sorted_by_key(|id| std::cmp::Reverse(context.floor[id.index()] as u32)) {
        if sampled
            .insert((context.area(id), (context.position(id) / SAMPLE_SPACING).floor().as_ivec3().to_array()))
        {
            reached.floor.entry(context.area(id).into()).or_default().push(coordinates(context.position(id)));
        }
    }
    reached
}
