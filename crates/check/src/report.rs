//! The report of a run, which is also the JSON that `level-check` prints.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_level::EntityRef;
use waysmith_navgen::GenerateInput;
use waysmith_puzzle::Replay;

use crate::suspects::Suspect;
use crate::wording::{entity, printable};
use crate::{Departure, Finding, ReportedGoal, ReportedStart, Rule, Severity};

/// The version of the JSON that this release writes.
pub const REPORT_FORMAT: u32 = 1;

/// The results of one run of `level-check`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CheckReport {
    /// The version of this format: 1.
    pub format: u32,
    /// In the order of their paths.
    pub maps: Vec<MapReport>,
    /// The maps that lead one to the next.
    pub campaigns: Vec<Chain>,
    /// What could not be checked.
    pub failures: Vec<MapFailure>,
}

/// Maps in the order in which they are played.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Chain {
    /// The path of the map of each visit.
    pub maps: Vec<String>,
    /// The map that the last one leads to, if it is not among those that were checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goes_on_to: Option<String>,
}

/// The result for players who come back to a map. Its findings are among the map's.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LaterVisit {
    /// Whether they get on from there.
    pub verdict: Verdict,
    /// Where they arrive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<ReportedStart>,
    /// What they must reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<ReportedGoal>,
    /// A plan that does, if one was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Solution>,
}

/// Whether a map can be finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Simulated players have carried out a plan, and nothing unmodelled could have stopped them.
    Solvable,
    /// There is no plan, and nothing unmodelled is near the obstacle that blocks the route.
    Unsolvable,
    /// Something unmodelled may decide it, or a search reached its limit.
    Unknown,
    /// The map has no exit, and its MAP.toml no goal.
    NoGoal,
}

impl Verdict {
    /// Whether it is further from solvable than another. No goal is neither better nor worse.
    pub fn is_worse_than(self, other: Self) -> bool {
        matches!(
            (self, other),
            (Self::Unknown | Self::Unsolvable, Self::Solvable) | (Self::Unsolvable, Self::Unknown)
        )
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Solvable => "solvable",
            Self::Unsolvable => "unsolvable",
            Self::Unknown => "unknown",
            Self::NoGoal => "no-goal",
        }
    }
}

/// One map's results.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MapReport {
    /// The path as it was given, or as it was found in a folder.
    pub path: String,
    /// The id of the profile that it was checked with.
    pub game: String,
    /// In an audit, the graph that the findings are about, as it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<String>,
    /// That of the worst visit. Waivers do not change it. An audit searches for no plan, so there it is `no-goal` or `unknown`.
    pub verdict: Verdict,
    /// Where the players start. Absent in an audit, and if the map has no spawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<ReportedStart>,
    /// What they must reach. Absent in an audit, and if the verdict is `no-goal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<ReportedGoal>,
    /// A plan that finishes the map, if one was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Solution>,
    /// In a campaign, each time that players come back. The start, goal and solution above are the first visit's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later_visits: Vec<LaterVisit>,
    /// What the verdict takes for granted.
    pub assumptions: Vec<Assumption>,
    /// The findings that count, errors first.
    pub findings: Vec<Finding>,
    /// The findings that a waiver accepts.
    pub waived: Vec<Finding>,
    /// The findings that the baseline has too.
    pub known: Vec<Finding>,
    /// The findings that are reported for this map's source, or for its compiled form, and count there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeated: Vec<Finding>,
    /// What a later run compares with, when this report is its baseline.
    pub reached: Reached,
    /// For a visit of a campaign, how players go on to the next map.
    #[serde(skip)]
    pub departure: Option<Departure>,
    #[serde(skip)]
    pub(crate) suspects: Vec<Suspect>,
    #[serde(skip)]
    pub(crate) is_goal_unsurveyed: bool,
}

/// A plan that reaches the goal.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Solution {
    /// The steps, in plain words. Walking within an area is not a step.
    pub plan: Vec<String>,
    /// Whether it is proved that no plan has fewer steps.
    pub shortest: bool,
    /// The plan for the viewer to play, in a [`review`](crate::review).
    #[serde(skip)]
    pub replay: Option<Replay>,
}

/// Something that a verdict takes for granted.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Assumption {
    /// What it is about.
    pub kind: AssumptionKind,
    /// A clause that states it. Its wording may change.
    pub message: String,
    /// The entity that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<EntityRef>,
    /// The mapper's reason, if it is from `MAP.toml`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Assumption {
    pub(crate) fn new(kind: AssumptionKind, message: impl AsRef<str>) -> Self {
        Self { kind, message: printable(message.as_ref()), entity: None, reason: None }
    }

    /// `predicate` follows the entity's name.
    pub(crate) fn about(kind: AssumptionKind, label: &EntityRef, predicate: &str) -> Self {
        Self { entity: Some(label.clone()), ..Self::new(kind, format!("{} {predicate}", entity(label))) }
    }
}

/// What an assumption is about. Later releases may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AssumptionKind {
    /// Props of unknown shape do not block the way, as `--ignore-missing-models` asks.
    MissingModels,
    /// Players bring enough health from the previous map.
    Health,
    /// The map is finished once its finale has been started.
    Finale,
    /// A scene that is started plays to its end.
    Scene,
    /// An enemy that an armed player gets at is killed.
    Enemy,
    /// An entity fires an output for a player who waits near it, as script conditions do.
    Awaited,
    /// An object that hangs on a constraint holds still under a player.
    Hanging,
    /// A character fires no output that only a fight would.
    Fight,
    /// An entity with a global name is as this map has it, whatever happened in an earlier one.
    GlobalName,
    /// A train that comes over from the map before gets to where this map has it.
    Arrival,
    /// A random pick that is made again comes to each of its cases.
    RandomPick,
    /// Players bring a weapon or the suit from a map that was not checked.
    Equipment,
    /// It is from `MAP.toml`.
    Given,
}

/// What players can reach. Positions are `x y z`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Reached {
    /// Samples of the floor, by the name of their area.
    pub floor: BTreeMap<String, Vec<String>>,
    /// Pickups, objectives and buttons, by their class and name.
    pub things: BTreeMap<String, Vec<String>>,
}

/// A file or folder that could not be checked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MapFailure {
    /// The path as it was given, or as it was found in a folder.
    pub path: String,
    /// Why it could not be checked.
    pub message: String,
    /// What to do about that.
    pub remedy: String,
}

impl MapReport {
    pub(crate) fn new(input: GenerateInput, findings: Vec<Finding>) -> Self {
        Self {
            path: input.name.into(),
            game: input.profile.id.clone(),
            graph: None,
            verdict: Verdict::NoGoal,
            start: None,
            goal: None,
            solution: None,
            assumptions: Vec::new(),
            findings,
            waived: Vec::new(),
            known: Vec::new(),
            repeated: Vec::new(),
            later_visits: Vec::new(),
            departure: None,
            suspects: Vec::new(),
            is_goal_unsurveyed: false,
            reached: Reached::default(),
        }
    }

    /// Adds the report of a later visit. What is out of reach counts only if it is so on every visit.
    pub fn add_visit(&mut self, later: Self) {
        let is_same = |a: &Finding, b: &Finding| a.code == b.code && a.entities.first() == b.entities.first();
        let depends_on_start = |it: &Finding| {
            matches!(it.code, Rule::PickupUnreachable | Rule::ButtonUnreachable | Rule::ObjectiveUnreachable)
        };
        self.findings
            .retain(|own| !depends_on_start(own) || later.findings.iter().any(|it| is_same(own, it)));
        let is_new = |it: &Finding| {
            !depends_on_start(it)
                && self.findings.iter().all(|own| !is_same(own, it) || own.message != it.message)
        };
        self.findings.extend(Vec::from_iter(later.findings.into_iter().filter(is_new)));
        self.assumptions.extend(Vec::from_iter(
            later.assumptions.into_iter().filter(|it| !self.assumptions.contains(it)),
        ));
        if later.verdict.is_worse_than(self.verdict) {
            self.verdict = later.verdict;
        }
        let Self { verdict, start, goal, solution, .. } = later;
        self.later_visits.push(LaterVisit { verdict, start, goal, solution });
        self.sort();
    }

    /// Puts errors first, and otherwise as the rules are listed.
    pub fn sort(&mut self) {
        self.findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.code));
    }

    /// How many of the findings that count have a severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Whether the verdict is unknown or a search was cut short, and nobody has accepted that.
    pub fn is_undecided(&self) -> bool {
        self.findings.iter().any(|finding| matches!(finding.code, Rule::Undecided | Rule::SearchLimit))
    }
}
