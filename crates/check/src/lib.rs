//! Whether a map can be finished, and what is broken in it.
//!
//! [`check`] generates a map's level and runs the `rules` on it. They share a `context`, and put their questions to
//! the planner through `planning`. Where a route is blocked, `blockage` finds the reason, `doubts` says whether
//! something unmodelled might unblock it, and `causes` merges everything that follows from one fault into one
//! [`Finding`]. A [`Policy`] and a [`Baseline`] then decide which findings count, and [`formats`] prints the report.
//!
//! What a map does not say by itself is written into `variants` of it: the assumptions of `MAP.toml`, the outcomes
//! of random picks, and what a `campaign` brings from the map before.
//!
//! [`audit()`] and [`repair`] do the same for a waypoint graph or nav mesh that was made elsewhere, and [`why()`]
//! explains one place.

mod audit;
mod baseline;
mod blind_spots;
mod blockage;
mod budget;
mod bypass;
mod campaign;
mod causes;
mod context;
mod destinations;
mod doubts;
mod ends;
mod endurance;
mod finding;
pub mod formats;
mod planning;
mod player_doubts;
mod policy;
mod report;
mod rule;
mod rules;
mod run;
mod settling;
mod skilled;
mod suspects;
mod variants;
mod why;
mod wording;

pub use audit::{RepairError, audit, repair};
pub use baseline::Baseline;
pub use budget::SearchBudget;
pub use campaign::{Departure, Outline, Visit};
pub use ends::{GoalChoice, ReportedGoal, ReportedStart, StartChoice};
pub use finding::Finding;
pub use policy::{Policy, PolicyFile, excerpt, rule_of};
pub use report::{
    Assumption, AssumptionKind, Chain, CheckReport, LaterVisit, MapFailure, MapReport, REPORT_FORMAT,
    Reached, Solution, Verdict,
};
pub use rule::{Rule, RuleGroup, Severity};
pub use run::{CheckRequest, check, review};
pub use why::{Reachability, WhyAnswer, why};
