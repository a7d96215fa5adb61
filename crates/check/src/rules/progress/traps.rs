//! The shortest ways to lose the goal for good or, in a map with none, to be shut in.

use waysmith_level::{Goal, Level, Link, LinkKind, Players, Waypoint, WaypointId};
use waysmith_planner::{Action, Budget, Limit, Puzzle, PuzzleState, Solver, Step};
use waysmith_puzzle::Optimism;

use super::{boxes, out_of_budget, soft_lock};
use crate::case::Case;
use crate::solving::Attempt;
use crate::{Finding, Rule};

/// So many states are searched for other traps after the first, and in all if there is no goal.
const FURTHER_STATES: usize = 2000;
const MOST_TRAPS: usize = 16;
const MOST_BLAMED: usize = 64;
const MOST_NOTES: usize = 3;

/// `level` has a plan, and no link into a pit.
pub fn on_the_way(case: &Case, level: &Level) -> Vec<Finding> {
    let attempt = Attempt::to_the_very_end(level, Optimism::Cautious);
    let lost_box = boxes::lost(case, level, &attempt);
    let traps = attempt.solver().traps(FURTHER_STATES, &case.budget);
    let limit = traps.as_ref().err().or(lost_box.as_ref().err()).copied();
    let mut findings = Vec::from_iter(lost_box.unwrap_or_default());
    let traps = traps.unwrap_or_default();
    findings.extend(one_for_each_cause(case, level, &attempt, traps, "the goal is lost for good"));
    findings.extend(limit.map(|limit| cut_short(case, limit)));
    findings
}

fn cut_short(case: &Case, limit: Limit) -> Finding {
    out_of_budget(case, Rule::SearchLimit, "whether players can get trapped", limit)
}

/// `level` has no goal, and no link into a pit. It is given one in its largest open part, to see whether that is lost.
pub fn in_play(case: &Case, level: &Level) -> Vec<Finding> {
    let Some(level) = with_a_way_home(case, level) else { return Vec::new() };
    let attempt = Attempt::to_the_very_end(&level, Optimism::Cautious);
    let budget = Budget { states: FURTHER_STATES, ..case.budget.clone() };
    let traps = match attempt.plan(&budget) {
        Ok(Some(_)) => attempt.solver().traps(FURTHER_STATES, &budget),
        other => other.map(|_| Vec::new()),
    };
    let traps = match traps {
        Ok(traps) => traps,
        // Without a goal, the rule covers only so many states.
        Err(Limit::States) => return Vec::new(),
        Err(limit) => return vec![cut_short(case, limit)],
    };
    let is_shut_in = |steps: &Vec<Step>| {
        let regions = Solver::new(&after(&attempt, steps)).may_reach().remove(0);
        let is_open = |id: WaypointId| attempt.home(id).is_some_and(|region| regions[region]);
        !case.routes.ids().any(|id| is_open(id) && level.waypoint(id).is_spawn())
            && !case.survey.can_die_or_be_moved_near(is_open)
    };
    let traps = traps.into_iter().filter(is_shut_in).collect();
    let findings = one_for_each_cause(case, &level, &attempt, traps, "there is no way out and no way to die");
    let weakened = |finding: Finding| {
        let doubt = finding.doubt.clone().or(Some("another player may let them out".into()));
        finding.doubting(doubt)
    };
    findings.into_iter().map(weakened).collect()
}

fn with_a_way_home(case: &Case, level: &Level) -> Option<Level> {
    level.links.iter().any(|link| !link.needs.is_empty()).then_some(())?;
    let parts = case.routes.parts(|link| link.needs.is_empty() && link.touches.is_empty());
    let weight = |part: &Vec<WaypointId>| {
        let has_spawn = part.iter().any(|id| level.waypoint(*id).is_spawn());
        case.floor_of(part.iter().copied()) as u64 * if has_spawn { 4 } else { 1 }
    };
    let home = parts.into_iter().max_by_key(weight)?[0];
    let leads_home = case.routes.before([home], |_| true);
    let start = case.starts.iter().copied().find(|start| leads_home[start.index()])?;
    let (mut level, end) = (level.clone(), WaypointId(level.waypoints.len() as u32));
    let area = level.areas.len() as u32;
    level.areas.push(level.areas[level.waypoint(home).area as usize].clone());
    level.waypoints.push(Waypoint { position: case.position(home), area, tags: Vec::new() });
    level.links.push(Link::plain(home, end, LinkKind::Walk));
    level.goal =
        Some(Goal { position: case.position(home), entity: None, device: None, waypoint: Some(end) });
    level.players = Players { count: 1, starts: vec![start], ..level.players };
    Some(level)
}

fn after(attempt: &Attempt, steps: &[Step]) -> Puzzle {
    let mut game = PuzzleState::new(&attempt.model.puzzle);
    steps.iter().for_each(|step| game.take(*step));
    game.rest()
}

/// The variables each of which, if it were never in the way, would give a trapped player hope.
fn obstacles(trapped: &Puzzle) -> Vec<usize> {
    let is_to_blame = |variable: &usize| {
        let mut puzzle = trapped.clone();
        puzzle.passages.iter_mut().for_each(|way| way.needs.tests.retain(|test| test.variable != *variable));
        Solver::new(&puzzle).may_finish()
    };
    (0..trapped.variables.len().min(MOST_BLAMED)).filter(is_to_blame).collect()
}

/// Whoever runs into the path of a door or a lift stops it, or is taken along.
fn ends_in_a_doorway(case: &Case, attempt: &Attempt, steps: &[Step]) -> bool {
    let Some(Action::Pass { passage }) = steps.last().map(|step| step.action) else { return false };
    let way = &attempt.model.puzzle.passages[passage];
    let mut floor = case.routes.ids().filter(|id| attempt.home(*id) == Some(way.to));
    way.dash.is_some() && !floor.any(|id| case.survey.is_always_free(id))
}

/// Traps have one cause if one thing is in the way after both, one entity springs them, or they lead to one place.
fn one_for_each_cause(
    case: &Case,
    level: &Level,
    attempt: &Attempt,
    mut traps: Vec<Vec<Step>>,
    loss: &str,
) -> Vec<Finding> {
    let is_silent = |step: &Step| matches!(step.action, Action::Pass { passage } if attempt.model.puzzle.passages[passage].event.is_none());
    traps.retain(|steps| !ends_in_a_doorway(case, attempt, steps));
    traps.truncate(MOST_TRAPS);
    traps.sort_by_key(|steps| (steps.len(), steps.last().is_some_and(is_silent)));
    let mut found: Vec<(Finding, Vec<usize>)> = Vec::new();
    for steps in &traps {
        let Some(finding) = soft_lock::finding(case, level, attempt, steps, loss) else { continue };
        let obstacles = if traps.len() > 1 { obstacles(&after(attempt, steps)) } else { Vec::new() };
        let is_alike = |(known, others): &&mut (Finding, Vec<usize>)| {
            (known.entities.first(), &known.subject) == (finding.entities.first(), &finding.subject)
                || others.iter().any(|other| obstacles.contains(other))
        };
        match found.iter_mut().find(is_alike) {
            Some((known, _)) => {
                let other =
                    finding.plan.last().filter(|_| known.entities.first() != finding.entities.first());
                let note = other.map(|step| format!("it is the same when {step}"));
                known.notes.extend(
                    note.filter(|note| known.notes.len() < MOST_NOTES && !known.notes.contains(note)),
                );
            }
            None => found.push((finding, obstacles)),
        }
    }
    found.into_iter().map(|(finding, _)| finding).collect()
}
