//! The verdict. With a plan, `witness` has simulated players carry it out, and `traps` and `boxes`
//! look for soft-locks. Without one, `no_plan` finds where the route is blocked.

mod boxes;
mod bringing;
mod dead_end;
mod no_plan;
mod search_limit;
mod soft_lock;
mod traps;
mod witness;

use std::borrow::Cow;
use std::cell::LazyCell;

use glam::Vec3;
use search_limit::out_of_budget;
use waysmith_level::{DeviceState, Level, Mechanism, Need, WaypointId};
use waysmith_puzzle::Optimism;
use witness::WitnessSearch;

use self::bringing::Armed;
pub use self::no_plan::is_goal_unsurveyed;
use super::pits::DeadEnds;
use crate::campaign::EndOfPlay;
use crate::causes::Causes;
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::{Assumption, Rule, Solution, Verdict};

/// The level is solved from at most this many separate spawns.
const MAX_STARTS_TRIED: usize = 8;

pub struct GoalCheck {
    pub verdict: Verdict,
    pub solution: Option<Solution>,
    pub assumptions: Vec<Assumption>,
    /// Where the first player starts.
    pub start: Option<WaypointId>,
    /// Spawns from which links lead to the goal but no plan does, while another spawn has a plan.
    pub unsolvable_starts: Vec<WaypointId>,
    pub end: Option<EndOfPlay>,
}

pub fn decide(context: &CheckContext, dead_ends: &DeadEnds, causes: &mut Causes) -> GoalCheck {
    let mut progress = GoalCheck {
        verdict: Verdict::NoGoal,
        solution: None,
        start: None,
        assumptions: Vec::new(),
        unsolvable_starts: Vec::new(),
        end: None,
    };
    let Some(goal) = &context.level.goal else {
        for finding in traps::without_goal(context, &dead_ends.fenced_off(context.level)) {
            causes.add(None, finding);
        }
        return progress;
    };
    let levels = with_each_start(context);
    if is_goal_unsurveyed(context.level) {
        let explanation = no_plan::explain(context, &levels[0], goal);
        causes.add(explanation.cause, explanation.finding);
        return GoalCheck {
            verdict: explanation.verdict,
            start: levels[0].players.starts.first().copied(),
            ..progress
        };
    }
    let searches = Vec::from_iter(levels.into_iter().map(|level| {
        let query = PlannerQuery::new(&level, Optimism::Pessimistic);
        (query.plan(&context.budget), query, level)
    }));
    let best = searches.iter().find(|(plan, ..)| matches!(plan, Ok(Some(_))));
    let (plan, query, level) =
        best.or(searches.iter().find(|(plan, ..)| plan.is_err())).unwrap_or(&searches[0]);
    progress.start = level.players.starts.first().copied();
    let search = LazyCell::new(|| WitnessSearch::new(context));
    let unarmed = plan.as_ref().map(|plan| plan.as_ref().map(|plan| search.run(level, query, plan)));
    let is_done = matches!(&unarmed, Ok(Some(witness)) if witness.setback.is_none());
    let armed = (!is_done).then(|| {
        bringing::with_a_weapon(context, level, |level, query, plan| search.run(level, query, plan))
    });
    let armed =
        armed.flatten().filter(|armed| armed.witness.setback.is_none() || !matches!(unarmed, Ok(Some(_))));
    let (level, witness) = match armed {
        Some(Armed { level, witness, finding }) => {
            finding.into_iter().for_each(|finding| causes.add(None, finding));
            (Cow::Owned(level), Ok(Some(witness)))
        }
        None => (Cow::Borrowed(level), unarmed),
    };
    let level = &*level;
    let witness = match witness {
        Ok(Some(witness)) => witness,
        Ok(None) => {
            let explanation = no_plan::explain(context, level, goal);
            let is_fired = |exit| level.wires.iter().any(|wire| wire.to == exit);
            let may_be_late = explanation.verdict == Verdict::Unknown
                && (goal.waypoint.is_some() || goal.device.is_some_and(is_fired));
            let Some(witness) = may_be_late.then(|| search.run_in_a_hurry(level)).flatten() else {
                causes.add(explanation.cause, explanation.finding);
                return GoalCheck { verdict: explanation.verdict, ..progress };
            };
            witness
        }
        Err(limit) => {
            causes.add(
                None,
                out_of_budget(context, Rule::Undecided, "whether the goal can be reached", *limit),
            );
            return GoalCheck { verdict: Verdict::Unknown, ..progress };
        }
    };
    let is_unsolvable =
        |level: &Level| PlannerQuery::new(level, Optimism::Optimistic).is_refuted(&context.budget);
    let unsolvable = searches.iter().filter(|(plan, _, level)| *plan == Ok(None) && is_unsolvable(level));
    progress.unsolvable_starts = unsolvable.map(|(.., level)| level.players.starts[0]).collect();
    let traps = match &witness.hurried {
        _ if context.is_trial => Vec::new(),
        Some(hurried) => {
            traps::with_deadline(context, &search.setup, hurried, &dead_ends.fenced_off(&hurried.level))
        }
        None => traps::with_goal(context, &search.setup, &dead_ends.fenced_off(level), f32::INFINITY),
    };
    progress.verdict = if witness.setback.is_some() { Verdict::Unknown } else { Verdict::Solvable };
    for finding in witness.setback.map(|setback| setback.finding).into_iter().chain(traps) {
        causes.add(None, finding);
    }
    GoalCheck {
        solution: Some(witness.solution),
        assumptions: witness.assumptions,
        end: witness.end,
        ..progress
    }
}

/// A copy of the level in which no link needs a breakable to stand on that lies less than a step above the floor.
fn without_needless_debris(context: &CheckContext) -> Level {
    let (original, mut level, bare) =
        (context.level, context.level.clone(), context.map_world.world().bare());
    let is_debris = |need: &Need| matches!(need, Need::Device { device, states } if *states == [DeviceState::On] && original.devices[device.index()].mechanism == Mechanism::Breakable);
    let has_floor = |feet: Vec3| {
        bare.sweep(
            bare.profile.body.hull(true),
            feet + Vec3::Z,
            Vec3::NEG_Z * bare.profile.server.step_height,
        )
        .hit()
    };
    for link in level.links.iter_mut().filter(|link| link.needs.iter().any(is_debris)) {
        let (from, to) = original.ends(link);
        let samples = if link.kind.is_on_foot() { (from.distance(to) / 8.0).ceil().max(1.0) } else { 1.0 };
        if (0..=samples as u32).all(|sample| has_floor(from.lerp(to, sample as f32 / samples))) {
            link.needs.retain(|need| !is_debris(need));
        }
    }
    level
}

/// The level with its starts set. There is more than one only in a game that deals out its spawns at random, where a
/// lone player gets each of them sooner or later.
fn with_each_start(context: &CheckContext) -> Vec<Level> {
    let level = &without_needless_debris(context);
    let goal = level.goal_waypoints();
    let leads_there = (!goal.is_empty()).then(|| context.routes.leading_to(goal, |_| true));
    let leads_there = leads_there.filter(|leads| context.starts.iter().any(|start| leads[start.index()]));
    let leads_to_goal = |id: &WaypointId| leads_there.as_ref().is_none_or(|leads| leads[id.index()]);
    let choices = if !level.players.starts.is_empty() {
        vec![level.players.starts.clone()]
    } else if level.players.count == 1 {
        context
            .starts
            .iter()
            .copied()
            .filter(leads_to_goal)
            .take(MAX_STARTS_TRIED)
            .map(|start| vec![start])
            .collect()
    } else {
        vec![context.routes.ids().filter(|id| level.waypoint(*id).is_spawn()).filter(leads_to_goal).collect()]
    };
    let with_starts = |starts| Level {
        players: waysmith_level::Players { starts, ..level.players.clone() },
        ..level.clone()
    };
    choices.into_iter().map(with_starts).collect()
}
