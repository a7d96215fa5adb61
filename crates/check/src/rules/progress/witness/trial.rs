//! One plan, carried out by simulated players.

use itertools::Itertools;
use waysmith_bots::{FailureCause, MoveFailure, PlanExecutor};
use waysmith_level::DeviceId;
use waysmith_level::Level;
use waysmith_physics::WaterLevel;
use waysmith_planner::Step;
use waysmith_sim::Harm;
use waysmith_sim::Simulation;

use super::restriction::Restriction;
use super::story::Story;
use super::{Setback, WitnessSearch, deadlines, ending, remedies};
use crate::campaign::EndOfPlay;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::settling;
use crate::wording::{IF_IT_WORKS, TRY_IT};
use crate::{Assumption, AssumptionKind, Finding, Rule};

/// A plan that players have carried out.
pub struct Success {
    /// Its steps in words, with the scenes that play between them.
    pub plan: Vec<String>,
    pub assumptions: Vec<Assumption>,
    pub end: EndOfPlay,
}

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
    /// `query` must have been extracted from `level`.
    pub(super) fn try_plan(
        &self,
        level: &Level,
        query: &PlannerQuery,
        steps: &[Step],
        restriction: &Restriction,
    ) -> Result<Success, Box<Setback>> {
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
                    .is_some_and(|it| ending::is_goal(context, it.device))
        };
        let (mut outcome, mut start_times) = (Ok(()), Vec::new());
        for step in steps {
            start_times.push(executor.simulation().seconds());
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
        let story = Story { level, query, steps, executor: &executor };
        let events = story.events();
        let mut plan = Vec::from_iter(start_times.into_iter().zip(query.describe_in(level, steps)));
        plan.extend(
            events
                .iter()
                .filter(|(_, it)| it.kind == AssumptionKind::Scene)
                .map(|(time, it)| (*time, it.message.clone())),
        );
        plan.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let quiet =
            self.threats.assumed_quiet(level, &executor).into_iter().map(|it| story.quiet(it)).dedup();
        let assumptions = (events.into_iter().map(|(_, assumption)| assumption))
            .chain(story.kills())
            .chain(story.awaited(context))
            .chain(quiet)
            .chain(story.suit(context))
            .chain(health_on_arrival(context, &executor))
            .chain(ending::after_finale(context));
        Ok(Success {
            plan: plan.into_iter().map(|(_, sentence)| sentence).collect(),
            assumptions: assumptions.collect(),
            end: end_of_play(context, level, executor.simulation()),
        })
    }
}

fn end_of_play(context: &CheckContext, level: &Level, simulation: &Simulation) -> EndOfPlay {
    let devices = (0..level.devices.len() as u32).map(DeviceId);
    EndOfPlay {
        level: level.clone(),
        feet: ending::first_exit(context, simulation).map(|exit| exit.feet),
        memories: simulation.entity_io().map(|io| io.memories().to_vec()).unwrap_or_default(),
        used: devices.filter(|device| simulation.input_times(*device).is_some()).collect(),
    }
}

fn health_on_arrival(context: &CheckContext, executor: &PlanExecutor) -> Option<Assumption> {
    let loss = executor.simulation().vitals().worst_loss().ceil();
    (loss > 0.0 && context.survey.ends.is_entered_from_another_map).then(|| {
        Assumption::new(AssumptionKind::Health, format!("players arrive with more than {loss} health"))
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
    let [from, to] = failure
        .link
        .map_or([failure.position, context.goal_position()], |ends| ends.map(|end| context.position(end)));
    let finding = Finding::new(Rule::Undecided, failure.position, message, remedy).with_entities(crusher);
    Setback {
        finding: finding.settled_by(&settling::passage(from, to)),
        remedies: remedies::for_failure(context, level, query, failure, step),
        is_failure: true,
    }
}
