//! The route that players are meant to take to a place, and the first link on it that they cannot use.

use waysmith_level::{Link, Need, WaypointId, WaypointSet};
use waysmith_planner::{Formula, RegionId};

use crate::context::CheckContext;
use crate::planning::PlannerQuery;

/// In map units. The route with the fewest needs is taken to be the intended one, however long it is.
const COST_PER_NEED: f32 = 1e5;

/// The route to the nearest of the ends that has the fewest needs.
pub fn intended_route<'a>(
    context: &CheckContext<'a>,
    starts: impl IntoIterator<Item = WaypointId>,
    ends: &[WaypointId],
) -> Vec<&'a Link> {
    let paths = context.routes.shortest_paths(starts, |link| Some(link.needs.len() as f32 * COST_PER_NEED));
    paths.nearest(ends.iter().copied()).map(|end| paths.links(end)).unwrap_or_default()
}

/// The first conditional link on the intended route out of the reachable waypoints.
pub fn first_link<'a>(
    context: &CheckContext<'a>,
    reachable: &WaypointSet,
    ends: &[WaypointId],
) -> Option<&'a Link> {
    let route = intended_route(context, context.routes.ids().filter(|id| reachable[id.index()]), ends);
    route.iter().find(|link| !link.needs.is_empty()).or(route.first()).copied()
}

/// For a route whose doors can each be opened, but not all in one game: asks the planner about one after the other.
/// `goal` says who is to get to the region behind a link.
pub fn first_failing<'a>(
    context: &CheckContext,
    query: &mut PlannerQuery,
    route: &[&'a Link],
    goal: impl Fn(&Link, RegionId) -> Formula,
) -> Option<&'a Link> {
    let budget = context.budget.share(2);
    route.iter().copied().filter(|link| !link.needs.is_empty()).find(|link| {
        query.region_of(link.to).is_none_or(|region| {
            query.set_goal(goal(link, region));
            query.is_refuted(&budget)
        })
    })
}

/// The need of a link that is most likely to be what stops players.
pub fn unmet_need<'a>(context: &CheckContext, link: &'a Link) -> Option<&'a Need> {
    let unmet = link.needs.iter().find(|need| !context.level.is_met_at_start(need));
    unmet.or(link.needs.first().filter(|_| link.ride.is_none()))
}
