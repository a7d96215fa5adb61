//! A plan counts only once simulated players have carried it out.
//!
//! `trial` has them do so. If they fail, or if `threats`, `blockers` or `objects` finds something unmodelled that could have
//! stopped them, the level is solved again with a `restriction` that avoids that.

mod blockers;
mod ending;
mod objects;
mod restriction;
mod threats;
mod trial;

use waysmith_level::Level;
use waysmith_planner::Step;
use waysmith_puzzle::Optimism;
use waysmith_sim::SimulationSetup;

use self::blockers::Blockers;
use self::objects::HeavyObjects;
use self::restriction::Restriction;
use self::threats::Threats;
use super::search_limit::out_of_budget;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::{Assumption, Finding, Rule, Solution};

/// How many plans are tried for one map.
const MAX_PLANS: usize = 12;

/// The plan that worked or, if none did, the first one and what stopped it.
pub struct Witness {
    pub solution: Solution,
    pub assumptions: Vec<Assumption>,
    pub setback: Option<Setback>,
}

/// Why a plan does not count.
pub struct Setback {
    pub finding: Finding,
    /// The ways to avoid it, the most promising last.
    remedies: Vec<Restriction>,
}

/// What all trials on one map share.
pub struct WitnessSearch<'a, 'c> {
    context: &'c CheckContext<'a>,
    pub setup: SimulationSetup<'a>,
    threats: Threats,
    blockers: Blockers,
    heavy_objects: HeavyObjects<'a>,
}

impl<'a, 'c> WitnessSearch<'a, 'c> {
    pub fn new(context: &'c CheckContext<'a>) -> Self {
        Self {
            context,
            setup: SimulationSetup::new(context.map_world),
            threats: Threats::of(context),
            blockers: Blockers::of(context),
            heavy_objects: HeavyObjects::of(context),
        }
    }

    /// `plan` must solve `query`, which was extracted from `level`.
    pub fn run(&self, level: &Level, query: &PlannerQuery, plan: &[Step]) -> Witness {
        let context = self.context;
        let level = &trial::with_cost_of_air(context, level);
        let shortest = shortest_plan(context, query);
        let first = shortest.as_deref().unwrap_or(plan);
        let solution = |level: &Level, query: &PlannerQuery, steps: &[Step]| Solution {
            plan: query.describe(steps),
            shortest: shortest.as_ref().is_some_and(|shortest| shortest.len() == steps.len()),
            replay: context.replay(level, query, steps),
        };
        let mut setback = match self.try_plan(level, query, first) {
            Ok(assumptions) => {
                return Witness { solution: solution(level, query, first), assumptions, setback: None };
            }
            Err(setback) => setback,
        };
        let mut open = std::mem::take(&mut setback.remedies);
        for _ in 1..MAX_PLANS {
            let Some(restriction) = open.pop() else { break };
            let level = &restriction.applied_to(level);
            let query = &PlannerQuery::new(level, Optimism::Pessimistic);
            let steps = match query.plan(&context.budget.share(2)) {
                Ok(Some(steps)) => {
                    shortest.as_ref().and_then(|_| shortest_plan(context, query)).unwrap_or(steps)
                }
                Ok(None) => continue,
                Err(limit) => {
                    let finding =
                        out_of_budget(context, Rule::Undecided, "whether another plan works", limit);
                    setback.finding.notes.push(finding.message);
                    break;
                }
            };
            match self.try_plan(level, query, &steps) {
                Ok(assumptions) => {
                    return Witness { solution: solution(level, query, &steps), assumptions, setback: None };
                }
                Err(next) => {
                    open.extend(next.remedies.iter().filter_map(|more| restriction.tightened_by(more)))
                }
            }
        }
        Witness { solution: solution(level, query, first), assumptions: Vec::new(), setback: Some(*setback) }
    }
}

/// `None` if that takes more than a quarter of the budget.
fn shortest_plan(context: &CheckContext, query: &PlannerQuery) -> Option<Vec<Step>> {
    query.solver().shortest_plan(&context.budget.share(4)).ok()?.plan()
}
