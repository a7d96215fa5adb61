//! Soft-locks: the shortest paths to a state from which the goal is lost or, in a map with no goal, in which a player
//! is shut in.

use waysmith_level::{Goal, Level, Link, LinkKind, Players, Waypoint, WaypointId};
use waysmith_planner::{Action, Budget, Limit, Puzzle, PuzzleState, Solver, Step};
use waysmith_puzzle::Optimism;
use waysmith_sim::SimulationSetup;

use super::dead_end::{DeadEnd, DeadEndJudge, Loss};
use super::search_limit::out_of_budget;
use super::witness::HurriedPlan;
use super::{boxes, soft_lock};
use crate::context::CheckContext;
use crate::planning::PlannerQuery;
use crate::{Finding, Rule};

/// So many states are searched for other traps after the first, and in all if there is no goal.
const FURTHER_STATES: usize = 2000;
const MAX_TRAPS: usize = 16;
/// So many further traps are judged, in search of a certain one for a cause that has only a doubtful one.
const MAX_RETRIALS: usize = 4;
const MAX_BLAMED: usize = 64;
const MAX_NOTES: usize = 3;

/// `level` must have a plan, and no link into a pit. Players wait for nothing that takes `deadline` seconds.
pub fn with_goal<'a>(
    context: &CheckContext<'a>,
    setup: &SimulationSetup<'a>,
    level: &Level,
    deadline: f32,
) -> Vec<Finding> {
    let query = PlannerQuery::with_goal_region(level, Optimism::Pessimistic);
    let judge = DeadEndJudge { context, level, query: &query, setup, deadline };
    let lost_box = boxes::lost(&judge);
    let traps = query.solver().traps(FURTHER_STATES, &context.budget);
    let limit = traps.as_ref().err().or(lost_box.as_ref().err()).copied();
    let mut findings = Vec::from_iter(lost_box.unwrap_or_default());
    let traps = traps.unwrap_or_default();
    let judge = |steps: &[Step]| judge.judge(steps, &Loss::default());
    findings.extend(one_for_each_cause(context, level, &query, traps, "the goal is lost for good", judge));
    findings.extend(limit.map(|limit| cut_short(context, limit)));
    findings
}

/// The soft-lock of a player who misses a deadline and lives, or else the usual ones. `level` is the plan's without
/// the links into pits.
pub fn with_deadline<'a>(
    context: &CheckContext<'a>,
    setup: &SimulationSetup<'a>,
    plan: &HurriedPlan,
    level: &Level,
) -> Vec<Finding> {
    let judge =
        DeadEndJudge { context, level: &plan.level, query: &plan.query, setup, deadline: plan.deadline };
    let mut beginnings = (0..plan.steps.len().clamp(1, MAX_TRAPS)).map(|count| &plan.steps[..count]);
    let Some(steps) =
        beginnings.find(|steps| matches!(judge.judge(steps, &Loss::default()), DeadEnd::Proved))
    else {
        return with_goal(context, setup, level, plan.deadline);
    };
    let mut description = plan.query.describe(steps);
    let when = description.last().map_or("at the start".into(), |step| format!("after {step}"));
    let message = format!("soft-lock: the goal is lost for good if players let the time run out {when}");
    description.push("the time runs out".into());
    let remedy = "end the game when the time runs out, or let players try again";
    vec![Finding::new(Rule::SoftLock, context.default_position(), message, remedy).after(description)]
}

fn cut_short(context: &CheckContext, limit: Limit) -> Finding {
    out_of_budget(context, Rule::SearchLimit, "whether players can get trapped", limit)
}

/// Puts a goal in the largest open part of a level, to see whether players can lose their way back to it.
/// `level` must have no link into a pit.
pub fn without_goal(context: &CheckContext, level: &Level) -> Vec<Finding> {
    let Some(level) = with_goal_in_main_part(context, level) else { return Vec::new() };
    let query = PlannerQuery::with_goal_region(&level, Optimism::Pessimistic);
    let budget = Budget { states: FURTHER_STATES, ..context.budget.clone() };
    let traps = match query.plan(&budget) {
        Ok(Some(_)) => query.solver().traps(FURTHER_STATES, &budget),
        other => other.map(|_| Vec::new()),
    };
    let traps = match traps {
        Ok(traps) => traps,
        // Without a goal, the rule covers only so many states.
        Err(Limit::States) => return Vec::new(),
        Err(limit) => return vec![cut_short(context, limit)],
    };
    let is_shut_in = |steps: &Vec<Step>| {
        let regions = Solver::new(&after(&query, steps)).relaxed_reachability().remove(0);
        let is_open = |id: WaypointId| query.region_of(id).is_some_and(|region| regions[region]);
        !context.routes.ids().any(|id| is_open(id) && level.waypoint(id).is_spawn())
            && !context.survey.can_die_or_be_moved_near(is_open)
    };
    let traps = traps.into_iter().filter(is_shut_in).collect();
    let judge = |_: &[Step]| DeadEnd::Doubtful("another player may let them out".into());
    one_for_each_cause(context, &level, &query, traps, "there is no way out and no way to die", judge)
}

fn with_goal_in_main_part(context: &CheckContext, level: &Level) -> Option<Level> {
    if level.links.iter().all(|link| link.needs.is_empty()) {
        return None;
    }
    let parts = context.routes.components(|link| link.needs.is_empty() && link.touches.is_empty());
    let weight = |part: &Vec<WaypointId>| {
        let has_spawn = part.iter().any(|id| level.waypoint(*id).is_spawn());
        context.floor_of(part.iter().copied()) as u64 * if has_spawn { 4 } else { 1 }
    };
    let hub = parts.into_iter().max_by_key(weight)?[0];
    let leads_to_hub = context.routes.leading_to([hub], |_| true);
    let start = context.starts.iter().copied().find(|start| leads_to_hub[start.index()])?;
    let (mut level, end) = (level.clone(), WaypointId(level.waypoints.len() as u32));
    let area = level.areas.len() as u32;
    level.areas.push(level.areas[level.waypoint(hub).area as usize].clone());
    level.waypoints.push(Waypoint { position: context.position(hub), area, tags: Vec::new() });
    level.links.push(Link::plain(hub, end, LinkKind::Walk));
    level.goal =
        Some(Goal { position: context.position(hub), entity: None, device: None, waypoint: Some(end) });
    level.players = Players { count: 1, starts: vec![start], ..level.players };
    Some(level)
}

fn after(query: &PlannerQuery, steps: &[Step]) -> Puzzle {
    let mut game = PuzzleState::new(&query.model.puzzle);
    for step in steps {
        game.apply(*step);
    }
    game.remaining_puzzle()
}

/// The state variables without whose conditions the relaxed puzzle would have a plan.
fn obstacles(trapped: &Puzzle) -> Vec<usize> {
    let is_to_blame = |variable: &usize| {
        let mut puzzle = trapped.clone();
        for passage in &mut puzzle.passages {
            passage.precondition.conditions.retain(|condition| condition.variable != *variable);
        }
        Solver::new(&puzzle).is_relaxed_solvable()
    };
    (0..trapped.variables.len().min(MAX_BLAMED)).filter(is_to_blame).collect()
}

/// Whoever runs into the path of a door or a lift stops it, or is taken along.
fn ends_in_a_doorway(context: &CheckContext, query: &PlannerQuery, steps: &[Step]) -> bool {
    let Some(Action::Pass { passage }) = steps.last().map(|step| step.action) else { return false };
    let way = &query.model.puzzle.passages[passage];
    let mut floor = context.routes.ids().filter(|id| query.region_of(*id) == Some(way.to));
    way.timed_run.is_some() && !floor.any(|id| context.survey.is_always_free(id))
}

/// Traps have one cause if the same variable blocks the goal after both, the same entity triggers them, or they lead to one place.
fn one_for_each_cause(
    context: &CheckContext,
    level: &Level,
    query: &PlannerQuery,
    mut traps: Vec<Vec<Step>>,
    loss: &str,
    judge: impl Fn(&[Step]) -> DeadEnd,
) -> Vec<Finding> {
    let is_silent = |step: &Step| matches!(step.action, Action::Pass { passage } if query.model.puzzle.passages[passage].event.is_none());
    traps.retain(|steps| !ends_in_a_doorway(context, query, steps));
    traps.truncate(MAX_TRAPS);
    traps.sort_by_key(|steps| (steps.len(), steps.last().is_some_and(is_silent)));
    let mut found: Vec<(Finding, Vec<usize>)> = Vec::new();
    let mut retrials = 0..MAX_RETRIALS;
    for steps in &traps {
        let Some(finding) = soft_lock::finding(context, level, query, steps, loss) else { continue };
        let obstacles = if traps.len() > 1 { obstacles(&after(query, steps)) } else { Vec::new() };
        let is_alike = |(known, others): &&mut (Finding, Vec<usize>)| {
            (known.entities.first(), &known.subject) == (finding.entities.first(), &finding.subject)
                || others.iter().any(|other| obstacles.contains(other))
        };
        match found.iter_mut().find(is_alike) {
            Some((known, _)) => {
                if known.doubt.is_some()
                    && retrials.next().is_some()
                    && matches!(judge(steps), DeadEnd::Proved)
                {
                    *known = finding;
                    continue;
                }
                let other =
                    finding.plan.last().filter(|_| known.entities.first() != finding.entities.first());
                let note = other.map(|step| format!("it is the same when {step}"));
                known
                    .notes
                    .extend(note.filter(|note| known.notes.len() < MAX_NOTES && !known.notes.contains(note)));
            }
            None => match judge(steps) {
                DeadEnd::Refuted => {}
                dead_end => found.push((finding.with_doubt(dead_end.doubt()), obstacles)),
            },
        }
    }
    found.into_iter().map(|(finding, _)| finding).collect()
}
