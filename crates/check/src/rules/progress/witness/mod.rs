//! A plan counts only once simulated players have carried it out.
//!
//! `trial` has them do so. If they fail, or if `threats`, `blockers`, `objects` or `carrying` finds something
//! unmodelled that could have stopped them, the level is solved again with a `restriction` that avoids that.

mod blockers;
mod carrying;
mod deadlines;
mod ending;
mod objects;
mod remedies;
mod restriction;
mod story;
mod threats;
mod trial;

use glam::Vec3;
use waysmith_level::Level;
use waysmith_planner::{Limit, Step};
use waysmith_puzzle::Optimism;
use waysmith_sim::SimulationSetup;

use self::blockers::Blockers;
use self::carrying::BoxHazards;
use self::objects::HeavyObjects;
use self::restriction::Restriction;
use self::threats::Threats;
use self::trial::Success;
use super::search_limit::out_of_budget;
use crate::campaign::EndOfPlay;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::{Assumption, Finding, Rule, Solution};

/// How many plans are tried for one map.
const MAX_PLANS: usize = 16;

/// The plan that worked or, if none did, the first one and what stopped it.
pub struct Witness {
    pub solution: Solution,
    pub assumptions: Vec<Assumption>,
    pub setback: Option<Setback>,
    pub hurried: Option<HurriedPlan>,
    pub end: Option<EndOfPlay>,
}

impl Witness {
    fn of_success(success: Success, solution: Solution, hurried: Option<HurriedPlan>) -> Self {
        let Success { plan, assumptions, end } = success;
        Self { solution: Solution { plan, ..solution }, assumptions, setback: None, hurried, end: Some(end) }
    }
}

/// A plan that beats a deadline.
pub struct HurriedPlan {
    /// The least delay, in seconds, that players do not wait for.
    pub deadline: f32,
    /// It lacks all that takes so long.
    pub level: Level,
    pub query: PlannerQuery,
    pub steps: Vec<Step>,
}

/// Why a plan does not count.
pub struct Setback {
    pub finding: Finding,
    /// The ways to avoid it, the most promising last.
    remedies: Vec<Restriction>,
    /// The players failed, and were not merely at risk.
    is_failure: bool,
}

impl Setback {
    fn risk(finding: Finding, remedies: Vec<Restriction>) -> Self {
        Self { finding, remedies, is_failure: false }
    }
}

/// The finding for something unmodelled that a plan meets.
fn danger_on_the_way(position: Vec3, danger: &str, remedy: &str) -> Finding {
    let message = format!("the goal can be reached unless something on the way prevents it: {danger}");
    Finding::new(Rule::Undecided, position, message, remedy)
}

/// What all trials on one map share.
pub struct WitnessSearch<'a, 'c> {
    context: &'c CheckContext<'a>,
    pub setup: SimulationSetup<'a>,
    threats: Threats,
    blockers: Blockers,
    heavy_objects: HeavyObjects<'a>,
    box_hazards: BoxHazards,
}

impl<'a, 'c> WitnessSearch<'a, 'c> {
    pub fn new(context: &'c CheckContext<'a>) -> Self {
        Self {
            context,
            setup: SimulationSetup::new(context.map_world),
            threats: Threats::of(context),
            blockers: Blockers::of(context),
            heavy_objects: HeavyObjects::of(context),
            box_hazards: BoxHazards::of(context),
        }
    }

    /// `plan` must solve `query`, which was extracted from `level`.
    pub fn run(&self, level: &Level, query: &PlannerQuery, plan: &[Step]) -> Witness {
        let level = &trial::with_cost_of_air(self.context, level);
        let shortest = shortest_plan(self.context, query);
        let first = shortest.as_deref().unwrap_or(plan);
        let solution = self.solution(level, query, first, shortest.as_deref());
        let mut setback = match self.try_plan(level, query, first, &Restriction::default()) {
            Ok(success) => return Witness::of_success(success, solution, None),
            Err(setback) => setback,
        };
        let mut open = Vec::from_iter(deadlines::of(level).into_iter().map(Restriction::in_a_hurry));
        open.retain(|_| setback.is_failure);
        open.append(&mut setback.remedies);
        let found = self.search(level, open, shortest.as_deref()).unwrap_or_else(|limit| {
            let finding = out_of_budget(self.context, Rule::Undecided, "whether another plan works", limit);
            setback.finding.notes.push(finding.message);
            None
        });
        found.unwrap_or(Witness {
            solution,
            assumptions: Vec::new(),
            setback: Some(*setback),
            hurried: None,
            end: None,
        })
    }

    /// For a level that has no plan if players take their time.
    pub fn run_in_a_hurry(&self, level: &Level) -> Option<Witness> {
        let mut open = Vec::from_iter(deadlines::of(level).into_iter().map(Restriction::in_a_hurry));
        if level.links.iter().any(|link| link.ride.is_some()) {
            open.push(Restriction { chases_lifts: true, ..Restriction::default() });
        }
        self.search(&trial::with_cost_of_air(self.context, level), open, None).ok()?
    }

    /// Tries the `open` restrictions depth first, from the last.
    fn search(
        &self,
        level: &Level,
        mut open: Vec<Restriction>,
        shortest: Option<&[Step]>,
    ) -> Result<Option<Witness>, Limit> {
        let mut tried = Vec::new();
        while let Some(restriction) = open.pop().filter(|_| tried.len() < MAX_PLANS) {
            if tried.contains(&restriction) {
                continue;
            }
            tried.push(restriction.clone());
            let level = restriction.applied_to(level);
            let query = PlannerQuery::new(&level, Optimism::Pessimistic);
            let Some(steps) = query.plan(&self.context.budget.share(2))? else { continue };
            let steps = shortest_plan(self.context, &query).unwrap_or(steps);
            match self.try_plan(&level, &query, &steps, &restriction) {
                Ok(success) => {
                    let solution = self.solution(&level, &query, &steps, shortest);
                    let hurried = restriction.deadline.map(|it| HurriedPlan {
                        deadline: deadlines::seconds(it),
                        level,
                        query,
                        steps,
                    });
                    return Ok(Some(Witness::of_success(success, solution, hurried)));
                }
                Err(next) => {
                    open.extend(next.remedies.iter().filter_map(|more| restriction.tightened_by(more)))
                }
            }
        }
        Ok(None)
    }

    fn solution(
        &self,
        level: &Level,
        query: &PlannerQuery,
        steps: &[Step],
        shortest: Option<&[Step]>,
    ) -> Solution {
        Solution {
            plan: query.describe_in(level, steps),
            shortest: shortest.is_some_and(|shortest| shortest.len() == steps.len()),
            replay: self.context.replay(level, query, steps),
        }
    }
}

/// `None` if that takes more than a quarter of the budget.
fn shortest_plan(context: &CheckContext, query: &PlannerQuery) -> Option<Vec<Step>> {
    query.solver().shortest_plan(&context.budget.share(4)).ok()?.plan()
}
