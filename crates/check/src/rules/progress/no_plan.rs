//! Where the way to the goal is blocked, and whether that is certain.

use waysmith_level::{Activation, DeviceState, Goal, Level, Link, LinkKind, WaypointId, WaypointSet};
use waysmith_map::Bounds;
use waysmith_planner::{Fact, Formula};
use waysmith_puzzle::{Optimism, is_proved_unsolvable};

use super::out_of_budget;
use crate::blockage::{Blockage, Opening, first_failing, route};
use crate::case::Case;
use crate::causes::Causes;
use crate::rules::doors;
use crate::solving::Attempt;
use crate::{Finding, Rule, Verdict};

const MOST_HELPERS: u32 = 3;
const MOST_DOORS_TRIED: usize = 16;

/// `level` has its starts, and no plan.
pub fn explain(case: &Case, level: &Level, causes: &mut Causes) -> Verdict {
    let Some(goal) = &level.goal else { return Verdict::NoGoal };
    let hopeful = Attempt::new(level, Optimism::Hopeful);
    // Entities that may affect anything are weighed below, by `Limits::anywhere`.
    let is_hopeless = match is_proved_unsolvable(&hopeful.model.puzzle, &[], &case.budget) {
        Ok(is_proved) => is_proved,
        Err(limit) => {
            causes.add(None, out_of_budget(case, Rule::Undecided, "whether the goal can be reached", limit));
            return Verdict::Unknown;
        }
    };
    let mut attempt =
        Attempt::in_detail(level, if is_hopeless { Optimism::Hopeful } else { Optimism::Cautious });
    let blockage = find(case, level, goal, &mut attempt).traced_in(case, &mut attempt, &level.players.starts);
    let mut blockage = (!blockage.openers.is_empty() && is_hopeless)
        .then(|| missing_door(case, level))
        .flatten()
        .unwrap_or(blockage);
    let mut doubt = blockage.doubt.take().or_else(|| case.limits().anywhere());
    if !is_hopeless {
        let named = hopeful.model.doubts.iter().find(|doubt| !doubt.affects.is_empty());
        let plain = if blockage.opening == Opening::Timed {
            "a very fast player may be in time"
        } else {
            "players may find a way that is not modelled"
        };
        doubt = doubt.or(named.map(ToString::to_string)).or(Some(plain.into()));
    }
    let cause = Some(blockage.cause.clone());
    let (verdict, finding) = match doubt {
        Some(doubt) => {
            blockage.words += &format!(". But {doubt}");
            blockage.remedy += "; if the game shows that it works, waive this finding";
            (Verdict::Unknown, blockage.finding(Rule::Undecided, "no way to the goal was found"))
        }
        None if blockage.opening == Opening::Timed => {
            (Verdict::Unsolvable, blockage.finding(Rule::TimedDoor, "the goal cannot be reached in time"))
        }
        None => (Verdict::Unsolvable, with_helpers(case, level, blockage)),
    };
    causes.add(cause, finding);
    verdict
}

fn find(case: &Case, level: &Level, goal: &Goal, attempt: &mut Attempt) -> Blockage {
    let reach = attempt.reach();
    let anyone = attempt.reach_of_anyone();
    let is_walked_into = |exit| {
        level.triggers.iter().any(|trigger| trigger.device == exit && trigger.by.contains(&Activation::Touch))
    };
    let of_exit = |attained: &WaypointSet| {
        let at = goal.waypoint.filter(|id| attained[id.index()]).unwrap_or(level.players.starts[0]);
        goal.device.map(|exit| Blockage::of_device(case, attained, (exit, &[DeviceState::On]), [at, at]))
    };
    let of_gap = || {
        let bounds = goal
            .entity
            .as_ref()
            .map_or(Bounds::around([goal.position]), |it| case.field.bounds(it.entity as usize));
        Blockage::of_gap(case, case.gap_in_full(bounds))
    };
    if let Some(blockage) = goal.device.filter(|exit| !is_walked_into(*exit)).and_then(|_| of_exit(&anyone)) {
        return blockage;
    }
    let Some(end) = goal.waypoint else { return of_gap() };
    if let Some((own, start)) =
        reach.iter().zip(level.players.starts.iter().cycle()).find(|(own, _)| !own[end.index()])
    {
        return Blockage::before(case, own, &[end]).unwrap_or_else(|| Blockage::of_dead_end(case, *start));
    }
    let link = failing_link(case, level, attempt, end);
    link.map(|link| Blockage::of_link(case, &anyone, link))
        .or_else(|| of_exit(&anyone))
        .unwrap_or_else(|| Blockage::of_dead_end(case, level.players.starts[0]))
}

/// A door that never opens has no link, so no route points to it. It is to blame if a link through it gives a plan.
fn missing_door(case: &Case, level: &Level) -> Option<Blockage> {
    let budget = case.budget.share(2);
    doors::stuck(case).take(MOST_DOORS_TRIED).find_map(|(door, sides)| {
        let [Some(one), Some(other)] = sides.map(|side| case.survey.waypoint_below(side)) else {
            return None;
        };
        let mut level = level.clone();
        level
            .links
            .extend([(one, other), (other, one)].map(|(from, to)| Link::plain(from, to, LinkKind::Walk)));
        let near = sides[usize::from(!case.is_attained(one))];
        let is_to_blame = !(case.is_attained(one) && case.is_attained(other))
            && Attempt::new(&level, Optimism::Cautious).is_solved(&budget);
        is_to_blame.then(|| Blockage::of_stuck_door(case, &door.label, near))
    })
}

/// The link that some player, or all together, cannot get past.
fn failing_link<'a>(
    case: &Case<'a>,
    level: &Level,
    attempt: &mut Attempt,
    end: WaypointId,
) -> Option<&'a Link> {
    let (players, is_wired) =
        (attempt.model.puzzle.players.len(), !attempt.model.puzzle.goal.tests.is_empty());
    let routes =
        Vec::from_iter(level.players.starts.iter().take(players).map(|start| route(case, [*start], &[end])));
    let failing = routes.iter().enumerate().find_map(|(player, own)| {
        first_failing(case, attempt, own, |link, region| {
            match routes.iter().all(|other| other.contains(&link)) {
                true => Formula::everyone_in(players, region),
                false => Formula::Is(Fact::At(player, region)),
            }
        })
    });
    failing.or(routes[0].iter().rfind(|link| !link.needs.is_empty() && !is_wired).copied())
}

/// The finding, which is of another rule if more players would get further.
fn with_helpers(case: &Case, level: &Level, mut blockage: Blockage) -> Finding {
    let (declared, budget) = (level.players.count, case.budget.share(2));
    let goal = level.goal.as_ref().and_then(|goal| goal.waypoint);
    for players in (declared + 1..=declared + MOST_HELPERS).filter(|_| !blockage.openers.is_empty()) {
        let mut level = level.clone();
        level.players.count = players;
        let mut attempt = Attempt::new(&level, Optimism::Cautious);
        if attempt.is_solved(&budget) {
            blockage.remedy = format!("set `players = {players}` in MAP.toml, or {}", blockage.remedy);
        } else if let Some(region) =
            goal.and_then(|goal| attempt.home(goal)).filter(|_| blockage.opening == Opening::Held)
        {
            attempt.model.puzzle.goal.places = Formula::everyone_in(declared as usize, region);
            if !attempt.is_solved(&budget) {
                continue;
            }
            blockage.notes.push("whoever holds it is then left behind".into());
        } else {
            continue;
        }
        let what =
            format!("it takes {players} players to get to the goal, and the level declares {declared}");
        return blockage.finding(Rule::TooFewPlayers, &what);
    }
    blockage.finding(Rule::GoalUnreachable, "the goal cannot be reached")
}
