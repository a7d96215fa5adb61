//! An earlier result for the same map: which findings it had already, and what has changed since.

use std::collections::BTreeSet;

use glam::Vec3;
use itertools::Itertools;
use serde::Deserialize;
use waysmith_files::FormatError;
use waysmith_level::{EntityRef, Place};
use waysmith_map::Bounds;

use crate::case::Case;
use crate::things::Thing;
use crate::words::{count, entity, list, place};
use crate::{Finding, MapReport, REPORT_FORMAT, Reached, Rule, Severity, Solution};

/// A finding or a thing that has moved no further than this is the same.
const SAME_PLACE: f32 = 96.0;
/// The floor of each area is sampled once in each cube of this size.
const SAMPLE_SPACING: Vec3 = Vec3::new(384.0, 384.0, 64.0);

/// What is needed of an earlier [`MapReport`]. It takes codes that this release does not know.
#[derive(Clone, Debug, Deserialize)]
pub struct Baseline {
    /// Of the map, as that run had it.
    pub path: String,
    solution: Option<Solution>,
    findings: Vec<Earlier>,
    #[serde(default)]
    known: Vec<Earlier>,
    #[serde(default)]
    reached: Reached,
}

#[derive(Clone, Debug, Deserialize)]
struct Earlier {
    code: String,
    severity: Severity,
    position: Vec3,
    #[serde(default)]
    entities: Vec<EntityRef>,
    subject: Option<String>,
    doubt: Option<String>,
}

impl Earlier {
    fn is(&self, finding: &Finding) -> bool {
        let is_same_entity = self.entities.first().zip(finding.entities.first()).is_some_and(|(old, new)| {
            old.class == new.class && !old.name.is_empty() && old.name.eq_ignore_ascii_case(&new.name)
        });
        let is_there = is_same_entity || self.position.distance(finding.position) <= SAME_PLACE;
        // What was only a suspicion and is now certain is new.
        let is_no_surer =
            self.doubt.is_none() || finding.doubt.is_some() || self.severity >= finding.severity;
        self.code == finding.code.code()
            && is_no_surer
            && self.subject == finding.subject
            && (self.subject.is_some() || is_there)
    }
}

impl Baseline {
    /// Those of all maps in the JSON of a report.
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

    /// Of a report that was just made.
    pub fn of(report: &MapReport) -> Self {
        serde_json::to_value(report)
            .and_then(serde_json::from_value)
            .expect("a baseline is a part of a report")
    }

    /// Moves the findings that are not new to the report's `known`. An earlier one excuses one at most.
    pub fn excuse(&self, report: &mut MapReport) {
        let mut earlier = self.findings.iter().chain(&self.known).collect_vec();
        let is_known = |finding: &mut Finding| {
            let is_change =
                matches!(finding.code, Rule::GoalGone | Rule::NoLongerReachable | Rule::SolutionChanged);
            // What a search that was cut short has missed may be new.
            if is_change || finding.code == Rule::SearchLimit {
                return false;
            }
            let same = earlier.iter().enumerate().filter(|(_, old)| old.is(finding));
            let nearest = same.min_by_key(|(_, old)| old.position.distance(finding.position).to_bits());
            nearest.map(|(index, _)| index).map(|index| earlier.swap_remove(index)).is_some()
        };
        report.known.extend(report.findings.extract_if(.., is_known));
    }

    pub(crate) fn changes(&self, case: &Case, things: &[Thing], report: &MapReport) -> Vec<Finding> {
        self.losses(case, things).into_iter().chain(self.change_of_length(case, report)).collect()
    }

    fn losses(&self, case: &Case, things: &[Thing]) -> Option<Finding> {
        let position =
            |text: &String| if let Ok(Place::Position(at)) = text.parse() { Some(at) } else { None };
        let was_reached = |label: &&EntityRef| {
            let mut before =
                self.reached.things.get(&key_of(label)).into_iter().flatten().filter_map(position);
            before.any(|at| !label.name.is_empty() || at.distance(label.position) <= SAME_PLACE)
        };
        let things = things
            .iter()
            .filter(|thing| !thing.is_attained(case))
            .map(|thing| &thing.label)
            .filter(was_reached)
            .collect_vec();
        // Floor that has been built over or removed is a change, and no loss.
        let is_lost = |at: &Vec3| {
            let is_there = case.survey.has_room(*at)
                && case.survey.floor_below(*at).is_some_and(|floor| floor.distance(*at) < 24.0);
            is_there
                && !case
                    .survey
                    .floor_within(Bounds::around([*at]).grown(Vec3::splat(24.0)))
                    .any(|(_, id)| case.is_attained(id))
        };
        let floor =
            self.reached.floor.iter().filter_map(|(area, samples)| {
                Some((area, samples.iter().filter_map(position).find(is_lost)?))
            });
        let floor = floor.collect_vec();
        let first = things.first().map(|label| label.position).or(floor.first().map(|(_, at)| *at))?;
        let names = things
            .iter()
            .map(|label| entity(label))
            .chain(floor.iter().map(|(area, at)| format!("floor of {area} at {}", place(*at))));
        let message = format!("since the baseline, players no longer get to {}", list(names));
        let remedy = format!("`--why \"{}\"` tells what is missing", place(first));
        Some(
            Finding::new(Rule::NoLongerReachable, first, message, remedy)
                .involving(things.into_iter().cloned()),
        )
    }

    fn change_of_length(&self, case: &Case, report: &MapReport) -> Option<Finding> {
        let length = |solution: &Solution| count(solution.plan.len(), "step");
        let message = match (&self.solution, &report.solution) {
            (Some(old), Some(new)) if old.shortest && new.shortest && old.plan.len() != new.plan.len() => {
                format!(
                    "the shortest solution had {} in the baseline, and now has {}",
                    length(old),
                    length(new)
                )
            }
            (Some(old), None) if case.level.goal.is_none() => {
                let message =
                    format!("the baseline had a solution of {}, and now the map has no goal", length(old));
                let remedy = "bring back the exit or the `goal` in MAP.toml, or write a new baseline";
                return Some(Finding::new(Rule::GoalGone, case.home(), message, remedy));
            }
            (Some(old), None) => {
                format!("the baseline had a solution of {}, and now there is none", length(old))
            }
            (None, Some(new)) => {
                format!("the baseline had no solution, and now there is one of {}", length(new))
            }
            _ => return None,
        };
        let position = case.level.goal.as_ref().map_or(case.home(), |goal| goal.position);
        let finding = Finding::new(Rule::SolutionChanged, position, message, "check that this is meant");
        Some(finding.after(report.solution.iter().flat_map(|solution| solution.plan.clone())))
    }
}

fn key_of(label: &EntityRef) -> String {
    format!("{} {}", label.class, label.name.to_ascii_lowercase()).trim_end().into()
}

pub(crate) fn reached(case: &Case, things: &[Thing]) -> Reached {
    let (mut reached, mut sampled) = (Reached::default(), BTreeSet::new());
    for thing in things.iter().filter(|thing| thing.is_attained(case)) {
        reached.things.entry(key_of(&thing.label)).or_default().push(place(thing.label.position));
    }
    // The roomiest places are the least likely to come and go with small changes.
    let attained = case.routes.ids().filter(|id| case.is_attained(*id) && case.floor[id.index()] >= 1024.0);
    for id in attained.sorted_by_key(|id| std::cmp::Reverse(case.floor[id.index()] as u32)) {
        if sampled.insert((case.area(id), (case.position(id) / SAMPLE_SPACING).floor().as_ivec3().to_array()))
        {
            reached.floor.entry(case.area(id).into()).or_default().push(place(case.position(id)));
        }
    }
    reached
}
