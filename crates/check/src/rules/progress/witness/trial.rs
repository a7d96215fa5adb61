//! One plan, carried out by simulated players.

use waysmith_bots::{FailureCause, MoveFailure, PlanExecutor};
use waysmith_level::Level;
use waysmith_physics::WaterLevel;
use waysmith_planner::Step;
use waysmith_sim::Harm;

use super::restriction::Restriction;
use super::{Setback, WitnessSearch, deadlines, ending, remedies};
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::wording::{IF_IT_WORKS, TRY_IT};
use crate::{Assumption, AssumptionKind, Finding, Rule};

/// A copy of the level in which a link under water counts as doing damage, so that routes come up for air.
pub fn with_cost_of_air(context: &CheckContext, level: &Level) -> Level {
    let world = context.map_world.world();
    let is_airless = |id| world.water_level(level.waypoint(id).position, false) == WaterLevel::Eyes;
    let mut level = level.clone();
    for link in level.links.iter_mut().filter(|link| is_airless(link.from) || is_airless(link.to)) {
        link.damage += (context.routes.length(link) / world.profile.body.run_speed).ceil() as u32;
    }
    level
}

impl WitnessSearch<'_, '_> {
    /// Returns what the plan's success assumes. `query` must have been extracted from `level`.
    pub(super) fn try_plan(
        &self,
        level: &Level,
        query: &PlannerQuery,
        steps: &[Step],
        restriction: &Restriction,
    ) -> Result<Vec<Assumption>, Box<Setback>> {
        let context = self.context;
        let mut executor = context.executor(&self.setup, level, query);
        if let Some(deadline) = restriction.deadline {
            executor.simulation_mut().hurry_before(deadlines::seconds(deadline));
        }
        if restriction.lingers {
            executor.simulation_mut().linger_in_triggers();
        }
        let exit = level.goal.as_ref().and_then(|goal| goal.device);
        let has_won = |executor: &PlanExecutor| {
            level.players.count == 1
                && ending::first_exit(context, executor.simulation())
                    .is_some_and(|it| ending::is_goal(context, it))
        };
        let mut outcome = Ok(());
        for step in steps {
            outcome = executor.perform(*step).map_err(|failure| (failure, Some(*step)));
            if outcome.is_err() {
                break;
            }
        }
        if outcome.is_ok() && !has_won(&executor) {
            let finished =
                executor.finish().and_then(|()| exit.map_or(Ok(()), |exit| executor.wait_for_exit(exit)));
            outcome = finished.map_err(|failure| (failure, None));
        }
        if let Some(setback) = ending::misfired(context, level, executor.simulation()) {
            return Err(Box::new(setback));
        }
        if let Err((failure, step)) = outcome
            && !has_won(&executor)
        {
            let mut setback = failed(context, level, query, &failure, step);
            setback.finding.notes.extend(lack_of_suit(context, &executor));
            return Err(Box::new(setback));
        }
        if let Some(setback) = self.threats.on_route(context, level, &executor) {
            return Err(Box::new(setback));
        }
        if let Some(setback) = self.heavy_objects.on_route(context, level, &executor) {
            return Err(Box::new(setback));
        }
        if let Some(setback) = self.box_hazards.on_route(context, level, &executor) {
            return Err(Box::new(setback));
        }
        if let Some(setback) = self.blockers.on_route(context, level, &executor) {
            return Err(Box::new(setback));
        }
        Ok(health_on_arrival(context, &executor).into_iter().chain(ending::after_finale(context)).collect())
    }
}

fn health_on_arrival(context: &CheckContext, executor: &PlanExecutor) -> Option<Assumption> {
    let loss = executor.simulation().vitals().worst_loss().ceil();
    (loss > 0.0 && context.survey.ends.is_entered_from_another_map).then(|| Assumption {
        kind: AssumptionKind::Health,
        message: format!("players arrive with more than {loss} health"),
    })
}

fn lack_of_suit(context: &CheckContext, executor: &PlanExecutor) -> Option<String> {
    let suit = context.input.profile.survival.suit.as_ref()?;
    let has_suit = executor.simulation().vitals().has_suit();
    (!has_suit).then(|| format!("the player has no {suit} at that point, and so cannot sprint"))
}

fn failed(
    context: &CheckContext,
    level: &Level,
    query: &PlannerQuery,
    failure: &MoveFailure,
    step: Option<Step>,
) -> Setback {
    let message =
        format!("a plan was found, but a simulated player cannot carry it out: {}", failure.message);
    let remedy = match failure.cause {
        FailureCause::Death(_) => format!("make the way safer, or put health before it; {IF_IT_WORKS}"),
        FailureCause::Move | FailureCause::Mismatch => TRY_IT.into(),
    };
    let crusher = match failure.cause {
        FailureCause::Death(Harm::Crushing(device)) => Some(level.devices[device.index()].label.clone()),
        _ => None,
    };
    Setback {
        finding: Finding::new(Rule::Undecided, failure.position, message, remedy).with_entities(crusher),
        remedies: remedies::for_failure(context, level, query, failure, step),
        is_failure: true,
    }
}
