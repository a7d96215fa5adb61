//! What stops players on the way to a place, in words, and what would let them on. Either the place has no
//! waypoint, and the survey finds the `gap`, or a link on the way has a `need` that is not met.

mod controls;
mod gap;
mod need;
mod stuck;

use glam::Vec3;
pub use stuck::Stuck;
use waysmith_level::{EntityRef, Link, WaypointId, WaypointSet};
use waysmith_map::Mark;
use waysmith_planner::{Formula, RegionId};

use crate::case::Case;
use crate::causes::Cause;
use crate::solving::Attempt;
use crate::words::entity;
use crate::{Finding, Rule};

/// In map units. A way with fewer needs counts as the one that is meant, however long it is.
const PRICE_OF_A_NEED: f32 = 1e5;
const LONGEST_CHAIN: usize = 32;

pub struct Blockage {
    pub cause: Cause,
    /// The last point that players get to.
    pub position: Vec3,
    /// A clause that says what stops them.
    pub words: String,
    pub notes: Vec<String>,
    pub entities: Vec<EntityRef>,
    pub remedy: String,
    pub doubt: Option<String>,
    /// The key that is at fault, if that has a finding of its own.
    pub mark: Option<Mark>,
    pub opening: Opening,
    /// The controls that would open it, each with the places from which it is set off.
    pub openers: Vec<(EntityRef, Vec<WaypointId>)>,
}

/// For how long the way can be opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    Never,
    Timed,
    /// While a plate is weighed down.
    Held,
}

impl Blockage {
    /// Of the first link that leaves the attained places for one of the ends.
    pub fn before(case: &Case, attained: &WaypointSet, ends: &[WaypointId]) -> Option<Self> {
        Some(Self::of_link(case, attained, first_link(case, attained, ends)?))
    }

    /// Of something that is got at from the ends, or has none. `None` if one of them is attained.
    pub fn of_thing(
        case: &Case,
        attained: &WaypointSet,
        thing: &EntityRef,
        ends: &[WaypointId],
    ) -> Option<Self> {
        let of_gap = || Self::of_gap(case, case.gap(case.field.bounds(thing.entity as usize)));
        ends.iter()
            .all(|id| !attained[id.index()])
            .then(|| Self::before(case, attained, ends).unwrap_or_else(of_gap))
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
            Some(Self::of_link(case, &attained, link?))
        })
    }

    /// For a start from which no link leads on.
    pub fn of_dead_end(case: &Case, start: WaypointId) -> Self {
        let position = case.position(start);
        let places = case.routes.after([start], |_| true);
        let floor =
            Vec::from_iter(case.routes.ids().filter(|id| places[id.index()]).map(|id| case.position(id)));
        Self {
            cause: Cause::Move(position),
            position,
            words: format!("no way leads there from the start in {}", case.area(start)),
            notes: Vec::new(),
            entities: Vec::new(),
            remedy: "join that start to the rest of the map, or move it".into(),
            doubt: case.limits().on_floor(case, &floor, |id| places[id.index()]),
            opening: Opening::Never,
            mark: None,
            openers: Vec::new(),
        }
    }

    /// A door whose buttons all lie behind another is not where the fault is. `blocking` tells what keeps players
    /// from a control, if anything does.
    pub fn traced(self, mut blocking: impl FnMut(&EntityRef, &[WaypointId]) -> Option<Self>) -> Self {
        let mut chain = vec![self];
        while let Some(last) = chain.last().filter(|_| chain.len() < LONGEST_CHAIN) {
            let earlier: Option<Vec<_>> = last
                .openers
                .iter()
                .map(|(opener, places)| Some((opener, blocking(opener, places)?)))
                .collect();
            let is_new = |other: &Self| {
                matches!(other.cause, Cause::Entity(_))
                    && chain.iter().all(|known| !known.cause.is(&other.cause))
            };
            let Some((opener, mut root)) = earlier.into_iter().flatten().find(|(_, other)| is_new(other))
            else {
                break;
            };
            root.notes.push(format!(
                "that keeps players from {}, which {} needs",
                entity(opener),
                entity(&last.entities[0])
            ));
            root.entities.extend(last.entities.iter().cloned());
            root.doubt = root.doubt.or(last.doubt.clone());
            chain.push(root);
        }
        chain.swap_remove(chain.len() - 1)
    }

    /// The same, with the solver to tell what players get to.
    pub fn traced_in(self, case: &Case, attempt: &mut Attempt, starts: &[WaypointId]) -> Self {
        let attained = attempt.reach_of_anyone();
        self.traced(|opener, places| {
            Self::of_thing(case, &attained, opener, places)
                .or_else(|| Self::towards(case, attempt, starts, places))
        })
    }

    /// `what` is the first half of the message.
    pub fn finding(self, rule: Rule, what: &str) -> Finding {
        let finding = Finding::new(rule, self.position, format!("{what}: {}", self.words), self.remedy);
        finding.involving(self.entities).marking(self.mark).noting(self.notes).doubting(self.doubt)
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

fn first_link<'a>(case: &Case<'a>, attained: &WaypointSet, ends: &[WaypointId]) -> Option<&'a Link> {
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
    let budget = case.budget.share(2);
    route.iter().copied().filter(|link| !link.needs.is_empty()).find(|link| {
        attempt.home(link.to).is_none_or(|region| {
            attempt.aim_for(goal(link, region));
            attempt.is_refuted(&budget)
        })
    })
}
