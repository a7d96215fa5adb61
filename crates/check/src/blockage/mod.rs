//! What stops players on the way to a place, in words, and what would let them on. Either the place has no
//! waypoint, and the survey finds the `gap`, or a link on the way has a `need` that is not met.

mod gap;
mod need;

use glam::Vec3;
use waysmith_level::{Label, Link, WaypointId};
use waysmith_puzzle::{Formula, RegionId};

pub use gap::stuck_words;

use crate::case::Case;
use crate::causes::Cause;
use crate::routes::Places;
use crate::solving::{Attempt, share_of};
use crate::{Finding, Rule};

/// In map units. A way with fewer needs counts as the one that is meant, however long it is.
const PRICE_OF_A_NEED: f32 = 1e5;

pub struct Blockage {
    pub cause: Cause,
    /// The last point that players get to.
    pub position: Vec3,
    /// A clause that says what stops them.
    pub words: String,
    pub notes: Vec<String>,
    pub entities: Vec<Label>,
    pub remedy: String,
    pub doubt: Option<String>,
    /// It opens, but not for long enough.
    pub is_timed: bool,
}

impl Blockage {
    /// Of the first link that leaves the attained places for one of the ends.
    pub fn before(case: &Case, attained: &Places, ends: &[WaypointId]) -> Option<Self> {
        let link = first_link(case, attained, ends)?;
        Some(Self::of_link(case, attained, link))
    }

    /// For a puzzle in detail in which nobody gets from the starts to any of the ends.
    pub fn towards(
        case: &Case,
        attempt: &mut Attempt,
        starts: &[WaypointId],
        ends: &[WaypointId],
    ) -> Option<Self> {
        let attained = attempt.reach_of_anyone();
        Self::before(case, &attained, ends).or_else(|| {
            let players = attempt.model.puzzle.players.len();
            let route = route(case, starts.iter().copied(), ends);
            let link =
                first_failing(case, attempt, &route, |_, region| Formula::someone_in(players, &[region]));
            Some(Self::of_link(
                case,
                &attained,
                link.or(route.iter().rfind(|link| !link.needs.is_empty()).copied())?,
            ))
        })
    }

    /// `what` is the first half of the message.
    pub fn finding(self, rule: Rule, what: &str) -> Finding {
        let finding = Finding::new(rule, self.position, format!("{what}: {}", self.words), self.remedy);
        finding.involving(self.entities).noting(self.notes).doubting(self.doubt)
    }
}

/// The cheapest way by that measure.
pub fn route<'a>(
    case: &Case<'a>,
    starts: impl IntoIterator<Item = WaypointId>,
    ends: &[WaypointId],
) -> Vec<&'a Link> {
    let ways = case.routes.ways(starts, |link| Some(link.needs.len() as f32 * PRICE_OF_A_NEED));
    ways.nearest(ends.iter().copied()).map(|end| ways.links(end)).unwrap_or_default()
}

fn first_link<'a>(case: &Case<'a>, attained: &Places, ends: &[WaypointId]) -> Option<&'a Link> {
    let route = route(case, case.routes.ids().filter(|id| attained[id.index()]), ends);
    route.iter().find(|link| !link.needs.is_empty()).or(route.first()).copied()
}

/// Where each door of a route can be opened, but not all in their turn, the solver is asked for one after the other.
/// `goal` says who is to get to the region behind a link.
pub fn first_failing<'a>(
    case: &Case,
    attempt: &mut Attempt,
    route: &[&'a Link],
    goal: impl Fn(&Link, RegionId) -> Formula,
) -> Option<&'a Link> {
    let budget = share_of(&case.budget, 2);
    route.iter().copied().filter(|link| !link.needs.is_empty()).find(|link| {
        attempt.home(link.to).is_none_or(|region| {
            attempt.aim_for(goal(link, region));
            attempt.is_refuted(&budget)
        })
    })
}
