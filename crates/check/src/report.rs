//! The report of a run, which is also the JSON that `level-check` prints.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_navgen::GenerateInput;
use waysmith_puzzle::Replay;

use crate::{Finding, ReportedGoal, ReportedStart, Rule, Severity};

/// The version of the JSON that this release writes.
pub const REPORT_FORMAT: u32 = 1;

/// The results of one run of `level-check`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CheckReport {
    /// The version of this format: 1.
    pub format: u32,
    /// In the order of their paths.
    pub maps: Vec<MapReport>,
    /// What could not be checked.
    pub failures: Vec<MapFailure>,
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
    /// Waivers do not change it. An audit searches for no plan, so there it is `no-goal` or `unknown`.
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
    /// What the verdict takes for granted.
    pub assumptions: Vec<Assumption>,
    /// The findings that count, errors first.
    pub findings: Vec<Finding>,
    /// The findings that a waiver accepts.
    pub waived: Vec<Finding>,
    /// The findings that the baseline has too.
    pub known: Vec<Finding>,
    /// What a later run compares with, when this report is its baseline.
    pub reached: Reached,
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
            reached: Reached::default(),
        }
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
