//! One plan, carried out by simulated players.

use waysmith_bots::{FailureCause, MoveFailure, PlanExecutor};
use waysmith_level::{DeviceId, Level, Link};
use waysmith_physics::WaterLevel;
use waysmith_planner::{Action, Step};
use waysmith_sim::Harm;

use super::restriction::Restriction;
use super::{Setback, WitnessSearch, ending};
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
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
    ) -> Result<Vec<Assumption>, Box<Setback>> {
        let context = self.context;
        let mut executor = context.executor(&self.setup, level, query);
        let exit = level.goal.as_ref().and_then(|goal| goal.device);
        let has_won = |executor: &PlanExecutor| {
            level.players.count == 1
                && executor.simulation().fired_exits().first().is_some_and(|it| ending::is_goal(context, *it))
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
            let mut setback = failed(level, query, &failure, step);
            setback.finding.notes.extend(lack_of_suit(context, &executor));
            return Err(Box::new(setback));
        }
        if let Some(setback) = self.threats.on_route(context, level, &executor) {
            return Err(Box::new(setback));
        }
        if let Some(setback) = self.heavy_objects.on_route(context, level, &executor) {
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

fn failed(level: &Level, query: &PlannerQuery, failure: &MoveFailure, step: Option<Step>) -> Setback {
    let link = level.links.iter().find(|link| Some([link.from, link.to]) == failure.link);
    let mut remedies = Vec::new();
    let mut entities = Vec::new();
    match (failure.cause, link) {
        (FailureCause::Death(Harm::Crushing(device)), _) => {
            entities.push(level.devices[device.index()].label.clone());
            remedies
                .push(Restriction::without_links(level.links.iter().filter(|it| needs(level, it, device))));
        }
        (FailureCause::Death(harm), link) => {
            remedies.extend(link.map(|link| match harm {
                Harm::Fall => Restriction::without_links([link]),
                _ => Restriction::without_links(harmful_links_joined_to(level, link)),
            }));
            remedies.push(Restriction::without_links(level.links.iter().filter(|link| link.damage > 0)));
        }
        (FailureCause::Mismatch, Some(link)) if !link.needs.is_empty() => {
            remedies.push(Restriction::without_links(level.links.iter().filter(|it| it.needs == link.needs)));
        }
        (_, Some(link)) => remedies.push(Restriction::without_links([link])),
        (_, None) => {}
    }
    if let Some(Step { action: Action::Press { control }, .. }) = step {
        let pressed = query.model.puzzle.controls[control].name.entity;
        let controls =
            level.buttons.iter().chain(&level.triggers).filter(|it| Some(it.label.entity) == pressed);
        remedies.insert(
            0,
            Restriction { controls: controls.map(|it| it.device).collect(), ..Restriction::default() },
        );
    }
    // Other gravity or a lost key may be to blame, and there may be a way round what brought that about.
    let modifying = level.modifying_controls().map(|control| control.device);
    remedies.insert(0, Restriction { controls: modifying.collect(), ..Restriction::default() });
    remedies.retain(|remedy| *remedy != Restriction::default());
    let message =
        format!("a plan was found, but a simulated player cannot carry it out: {}", failure.message);
    let remedy = match failure.cause {
        FailureCause::Death(_) => {
            "make the way safer, or put health before it; if the game shows that it works, waive this finding"
        }
        FailureCause::Move | FailureCause::Mismatch => "try it in the game, and then waive this finding",
    };
    Setback {
        finding: Finding::new(Rule::Undecided, failure.position, message, remedy).with_entities(entities),
        remedies,
    }
}

fn needs(level: &Level, link: &Link, device: DeviceId) -> bool {
    link.needs.iter().filter_map(|need| level.states_needed(need)).any(|(needed, _)| needed == device)
}

/// A link, and all that cost health or air in the same hazard or water.
fn harmful_links_joined_to<'a>(level: &'a Level, link: &'a Link) -> impl Iterator<Item = &'a Link> {
    let routes = waysmith_level::Routes::new(level);
    let is_harmful = |link: &Link| link.damage > 0;
    let [after, before] =
        [routes.reachable_from([link.from], is_harmful), routes.leading_to([link.to], is_harmful)];
    let joined = level
        .links
        .iter()
        .filter(move |it| is_harmful(it) && (after[it.from.index()] || before[it.to.index()]));
    joined.chain([link])
}
