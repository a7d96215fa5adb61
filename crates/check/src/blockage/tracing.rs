//! A blockage, and the search for its root cause.

use glam::Vec3;
use waysmith_level::{EntityRef, WaypointId, WaypointSet};
use waysmith_map::EntityKey;
use waysmith_map::Site;
use waysmith_planner::Formula;

use super::route::{first_failing, first_link, intended_route};
use crate::causes::Cause;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::wording::entity;
use crate::{Finding, Rule, doubts};

const MAX_CHAIN: usize = 32;

pub struct Blockage {
    pub cause: Cause,
    /// The last point that players get to.
    pub position: Vec3,
    /// The first one past the obstacle, if that is known.
    pub beyond: Option<Vec3>,
    /// A clause that says what stops them.
    pub description: String,
    pub notes: Vec<String>,
    pub entities: Vec<EntityRef>,
    pub remedy: String,
    pub doubt: Option<String>,
    /// The key that is at fault, if that has a finding of its own.
    pub mark: Option<EntityKey>,
    /// Where the source has the world brush that is in the way.
    pub brush: Option<Site>,
    pub opening: Opening,
    /// The controls that would open it, each with the places from which it is activated.
    pub openers: Vec<(EntityRef, Vec<WaypointId>)>,
}

/// For how long the route can be opened.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    Never,
    Timed,
    /// While a plate is weighed down.
    Held,
}

impl Blockage {
    /// Blames the first link that leaves the reachable waypoints for one of the ends.
    pub fn before(context: &CheckContext, reachable: &WaypointSet, ends: &[WaypointId]) -> Option<Self> {
        match first_link(context, reachable, ends) {
            Some(link) => Some(Self::of_link(context, reachable, link)),
            None => Self::of_crossing(context, reachable, ends),
        }
    }

    /// What keeps players from an entity that is used from `ends`, which may be empty. `None` if one of them is reachable.
    pub fn of_entity(
        context: &CheckContext,
        reachable: &WaypointSet,
        destination: &EntityRef,
        ends: &[WaypointId],
    ) -> Option<Self> {
        if ends.iter().any(|id| reachable[id.index()]) {
            return None;
        }
        let bounds = context.map_world.bounds(destination.entity as usize);
        let of_gap = || Self::of_gap(context, context.gap(bounds), bounds);
        Some(Self::before(context, reachable, ends).unwrap_or_else(of_gap))
    }

    /// `query` must keep all regions, and have no plan that leads from the starts to any of the ends.
    pub fn towards(
        context: &CheckContext,
        query: &mut PlannerQuery,
        starts: &[WaypointId],
        ends: &[WaypointId],
    ) -> Option<Self> {
        let reachable = query.reach_of_anyone();
        Self::before(context, &reachable, ends).or_else(|| {
            let players = query.model.puzzle.players.len();
            let route = intended_route(context, starts.iter().copied(), ends);
            let link =
                first_failing(context, query, &route, |_, region| Formula::someone_in(players, &[region]));
            Some(Self::of_link(context, &reachable, link?))
        })
    }

    /// For a start from which no link leads on.
    pub fn of_dead_end(context: &CheckContext, start: WaypointId) -> Self {
        let position = context.position(start);
        let places = context.routes.reachable_from([start], |_| true);
        let floor = Vec::from_iter(
            context.routes.ids().filter(|id| places[id.index()]).map(|id| context.position(id)),
        );
        Self {
            cause: Cause::Move(position),
            position,
            beyond: None,
            description: format!("no route leads there from the start in {}", context.area(start)),
            notes: Vec::new(),
            entities: Vec::new(),
            remedy: "join that start to the rest of the map, or move it".into(),
            doubt: doubts::on_floor(context, &floor, |id| places[id.index()]),
            opening: Opening::Never,
            mark: None,
            brush: None,
            openers: Vec::new(),
        }
    }

    /// Follows the blockage back to its root cause: a door whose buttons all lie behind another door is not at fault.
    /// `blocking` tells what keeps players from a control, if anything does.
    pub fn root_cause(self, mut blocking: impl FnMut(&EntityRef, &[WaypointId]) -> Option<Self>) -> Self {
        let mut chain = vec![self];
        while let Some(last) = chain.last().filter(|_| chain.len() < MAX_CHAIN) {
            let earlier: Option<Vec<_>> = last
                .openers
                .iter()
                .map(|(opener, places)| Some((opener, blocking(opener, places)?)))
                .collect();
            let is_new = |other: &Self| {
                matches!(other.cause, Cause::Entity(_))
                    && chain.iter().all(|known| !known.cause.is_same_as(&other.cause))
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

    /// Finds the root cause, and asks the planner what players can reach.
    pub fn root_cause_by_planner(
        self,
        context: &CheckContext,
        query: &mut PlannerQuery,
        starts: &[WaypointId],
    ) -> Self {
        let reachable = query.reach_of_anyone();
        self.root_cause(|opener, places| {
            Self::of_entity(context, &reachable, opener, places)
                .or_else(|| Self::towards(context, query, starts, places))
        })
    }

    /// `what` is the first half of the message.
    pub fn finding(self, rule: Rule, what: &str) -> Finding {
        let mut finding =
            Finding::new(rule, self.position, format!("{what}: {}", self.description), self.remedy);
        finding.brush = self.brush;
        finding
            .with_entities(self.entities)
            .with_mark(self.mark)
            .with_notes(self.notes)
            .with_doubt(self.doubt)
    }
}
