//! Where the route to the goal is blocked, and whether that is certain.

use waysmith_game::Influence;
use waysmith_level::{
    Activation, Claim, DeviceId, DeviceState, Goal, Level, Link, LinkKind, Need, Place, UnmodelledEntity,
    WaypointId, WaypointSet, coordinates,
};
use waysmith_map::Bounds;
use waysmith_planner::{Fact, Formula, Limit};
use waysmith_puzzle::{Doubt, Optimism, is_proved_unsolvable};

use super::search_limit::out_of_budget;
use crate::blockage::{Blockage, Opening, first_failing, intended_route};
use crate::bypass::Bypasses;
use crate::causes::Cause;
use crate::context::CheckContext;
use crate::doubts;
use crate::planning::PlannerQuery;
use crate::rules::doors;
use crate::settling;
use crate::wording::{IF_IT_WORKS, entity};
use crate::{Finding, Rule, Verdict};

const MAX_EXTRA_PLAYERS: u32 = 3;
const MAX_DOORS_TRIED: usize = 16;

pub struct Explanation {
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub finding: Finding,
}

/// `level` must have its starts set, and no plan.
pub fn explain(context: &CheckContext, level: &Level, goal: &Goal) -> Explanation {
    if is_goal_unsurveyed(level) {
        let mut gap = gap_before(context, goal);
        if let Some(doubt) = doubts::anywhere(context).or(gap.doubt.take()) {
            return undecided(context, goal, gap, &doubt, &[]);
        }
    }
    let level = &context.blind_spots().without_dormant_unknowns(level);
    let optimistic = PlannerQuery::new(level, Optimism::Optimistic);
    // Entities that may affect anything are weighed below, by `way_round`.
    let is_unsolvable = match is_proved_unsolvable(&optimistic.model.puzzle, &[], &context.budget) {
        Ok(is_proved) => is_proved,
        Err(limit) => {
            let finding = out_of_budget(context, Rule::Undecided, "whether the goal can be reached", limit);
            return Explanation { verdict: Verdict::Unknown, cause: None, finding };
        }
    };
    let mut query = PlannerQuery::with_all_regions(
        level,
        if is_unsolvable { Optimism::Optimistic } else { Optimism::Pessimistic },
    );
    let mut blockage = find(context, level, goal, &mut query).root_cause_by_planner(
        context,
        &mut query,
        &level.players.starts,
    );
    if !blockage.openers.is_empty()
        && is_unsolvable
        && let Some(door) = missing_door(context, level)
    {
        blockage = door;
    }
    let mut doubt = doubts::anywhere(context).or(blockage.doubt.take()).or_else(|| doubts::in_trial(context));
    if is_unsolvable && doubt.is_none() {
        doubt = way_round(context, level, goal, &query, &blockage);
    }
    if !is_unsolvable {
        let plain = if blockage.opening == Opening::Timed {
            "a very fast player may be in time"
        } else {
            "players may find a way that is not modelled"
        };
        doubt = doubt.or_else(|| Some(optimistic_doubt(&optimistic, plain)));
    }
    if let Some(doubt) = doubt {
        return undecided(context, goal, blockage, &doubt, &optimistic.model.doubts);
    }
    let (name, cause) = (name_of(goal), Some(blockage.cause.clone()));
    let finding = if blockage.opening == Opening::Timed {
        blockage.finding(Rule::TimedDoor, &format!("the goal, {name}, cannot be reached in time"))
    } else {
        with_more_players(context, level, blockage, &name)
    };
    Explanation { verdict: Verdict::Unsolvable, cause, finding }
}

/// Whether the goal must be walked into, and no link gets there. It then takes no puzzle to tell that there is no plan.
pub fn is_goal_unsurveyed(level: &Level) -> bool {
    let Some(goal) = level.goal.as_ref().filter(|_| level.goal_waypoints().is_empty()) else { return false };
    let Some(exit) = goal.device else { return true };
    let mut touched = level.links.iter().flat_map(|link| &link.touches);
    is_walked_into(level, exit)
        && level.wires.iter().all(|wire| wire.to != exit)
        && touched.all(|index| level.triggers[*index as usize].device != exit)
}

fn is_walked_into(level: &Level, exit: DeviceId) -> bool {
    level.triggers.iter().any(|trigger| trigger.device == exit && trigger.by.contains(&Activation::Touch))
}

fn gap_before(context: &CheckContext, goal: &Goal) -> Blockage {
    let bounds = volume_of(context, goal);
    Blockage::of_gap(context, context.gap_to_goal(bounds), bounds)
}

fn name_of(goal: &Goal) -> String {
    goal.entity.as_ref().map_or_else(|| format!("at {}", coordinates(goal.position)), entity)
}

fn undecided(
    context: &CheckContext,
    goal: &Goal,
    mut blockage: Blockage,
    doubt: &str,
    puzzle_doubts: &[Doubt],
) -> Explanation {
    blockage.description += &format!(". But {doubt}");
    let features = Vec::from_iter(context.blind_spots().missing_features());
    if let Some(missing) = features.first().filter(|_| !features.contains(&doubt)) {
        blockage.description += &format!(", and {missing}");
    }
    blockage.remedy += &format!("; {IF_IT_WORKS}");
    let culprits = unknowns_behind(context, &blockage, puzzle_doubts);
    let claim = (culprits.iter().find_map(|it| settling::output_of(context, it, blockage.position)))
        .unwrap_or_else(|| past(context, goal, &blockage));
    let cause = Some(blockage.cause.clone());
    let finding =
        blockage.finding(Rule::Undecided, &format!("no way to the goal, {}, was found", name_of(goal)));
    let finding = culprits.iter().fold(finding.settled_by(&claim), |all, it| all.noting_pick(context, it));
    Explanation { verdict: Verdict::Unknown, cause, finding }
}

/// What might let players reach the goal after all, by the standard of [`explain`]. `None` if nothing can.
pub fn doubt(context: &CheckContext, level: &Level) -> Result<Option<String>, Limit> {
    let Some(goal) = &level.goal else { return Ok(None) };
    let level = &context.blind_spots().without_dormant_unknowns(level);
    let optimistic = PlannerQuery::new(level, Optimism::Optimistic);
    if !is_proved_unsolvable(&optimistic.model.puzzle, &[], &context.budget)? {
        return Ok(Some(optimistic_doubt(&optimistic, "a very fast or skilled player may find a way on")));
    }
    let mut query = PlannerQuery::with_all_regions(level, Optimism::Optimistic);
    let blockage = find(context, level, goal, &mut query);
    let mut blockage = blockage.root_cause_by_planner(context, &mut query, &level.players.starts);
    let doubt = doubts::anywhere(context).or(blockage.doubt.take());
    Ok(doubt.or_else(|| way_round(context, level, goal, &query, &blockage)))
}

/// The unmodelled parts of the entity I/O that may open a blockage.
fn unknowns_behind<'a>(
    context: &CheckContext<'a>,
    blockage: &Blockage,
    puzzle_doubts: &[Doubt],
) -> Vec<&'a UnmodelledEntity> {
    let unknowns = &context.level.unknowns;
    let helping = blockage.entities.iter().filter_map(|it| context.blind_spots().unknown_helping(it));
    let doubts =
        puzzle_doubts.iter().filter(|doubt| !doubt.affects.is_empty() && !blockage.openers.is_empty());
    let others = doubts.filter_map(|doubt| unknowns.iter().position(|it| Some(it.device) == doubt.device));
    helping.chain(others).map(|index| &unknowns[index]).collect()
}

/// The claim that players get past a blockage.
fn past(context: &CheckContext, goal: &Goal, blockage: &Blockage) -> Claim {
    let exit =
        goal.entity.as_ref().filter(|exit| blockage.entities.first() == Some(exit) && !exit.name.is_empty());
    match exit {
        Some(exit) => Claim::Fires {
            entity: settling::place_of(context, exit),
            output: "OnChangeLevel".into(),
            at: Some(Place::Position(blockage.position)),
        },
        None => settling::passage(blockage.position, blockage.beyond.unwrap_or(context.goal_position())),
    }
}

/// Why the optimistic puzzle has a plan: an unmodelled entity, or else the `plain` reason.
fn optimistic_doubt(optimistic: &PlannerQuery, plain: &str) -> String {
    let named = optimistic.model.doubts.iter().find(|doubt| !doubt.affects.is_empty());
    named.map_or_else(|| plain.into(), ToString::to_string)
}

fn volume_of(context: &CheckContext, goal: &Goal) -> Bounds {
    goal.entity
        .as_ref()
        .map_or(Bounds::around([goal.position]), |it| context.map_world.bounds(it.entity as usize))
}

/// What might take players round a link that they cannot use. A gap in the floor has been asked that already.
fn way_round(
    context: &CheckContext,
    level: &Level,
    goal: &Goal,
    query: &PlannerQuery,
    blockage: &Blockage,
) -> Option<String> {
    if goal.waypoint.is_none() && blockage.openers.is_empty() {
        return None;
    }
    let mut reached = query.reach_of_anyone();
    // The relaxed search takes no account of time or order, and so may have passed the obstacle.
    if let Cause::Entity(obstacle) = blockage.cause {
        let is_obstacle = |need: &Need| {
            level
                .states_needed(need)
                .is_some_and(|(device, _)| level.devices[device.index()].label.entity == obstacle)
        };
        reached = context.routes.reachable_from(level.players.starts.iter().copied(), |link| {
            reached[link.to.index()] && !link.needs.iter().any(is_obstacle)
        });
    }
    let speed =
        context.blind_spots().live().find(|spot| spot.may(Influence::Carry) && spot.reach == Bounds::WORLD);
    if let Some(spot) = speed.filter(|_| blockage.opening == Opening::Timed) {
        return Some(spot.description.clone());
    }
    if let Some(doubt) = doubts::at_door(context, blockage) {
        return Some(doubt);
    }
    let bypasses = Bypasses::from_floor(context, level, &reached);
    let is_at_goal = goal.waypoint.is_some_and(|id| reached[id.index()]);
    let target = if is_at_goal { Bounds::EMPTY } else { volume_of(context, goal) };
    bypasses
        .onward(context)
        .or_else(|| bypasses.to(context, target))
        .or_else(|| doubts::unread_props(context))
}

fn find(context: &CheckContext, level: &Level, goal: &Goal, query: &mut PlannerQuery) -> Blockage {
    let reach = query.reach();
    let anyone = query.reach_of_anyone();
    let of_exit = |reachable: &WaypointSet| {
        let at = goal.waypoint.filter(|id| reachable[id.index()]).unwrap_or(level.players.starts[0]);
        goal.device.map(|exit| Blockage::of_device(context, reachable, (exit, &[DeviceState::On]), [at, at]))
    };
    if let Some(blockage) =
        goal.device.filter(|exit| !is_walked_into(level, *exit)).and_then(|_| of_exit(&anyone))
    {
        return blockage;
    }
    let Some(end) = goal.waypoint else { return gap_before(context, goal) };
    if let Some((own, start)) =
        reach.iter().zip(level.players.starts.iter().cycle()).find(|(own, _)| !own[end.index()])
    {
        return Blockage::before(context, own, &[end])
            .unwrap_or_else(|| Blockage::of_dead_end(context, *start));
    }
    let link = failing_link(context, level, query, end);
    link.map(|link| Blockage::of_link(context, &anyone, link))
        .or_else(|| of_exit(&anyone))
        .unwrap_or_else(|| Blockage::of_dead_end(context, level.players.starts[0]))
}

/// A door that never opens has no link, so no route points to it. It is to blame if a link through it gives a plan.
fn missing_door(context: &CheckContext, level: &Level) -> Option<Blockage> {
    let budget = context.budget.share(2);
    doors::stuck(context).take(MAX_DOORS_TRIED).find_map(|(door, sides)| {
        let [Some(one), Some(other)] = sides.map(|side| context.survey.waypoint_below(side)) else {
            return None;
        };
        let mut level = level.clone();
        level
            .links
            .extend([(one, other), (other, one)].map(|(from, to)| Link::plain(from, to, LinkKind::Walk)));
        let near = sides[usize::from(!context.is_reachable(one))];
        let is_to_blame = !(context.is_reachable(one) && context.is_reachable(other))
            && PlannerQuery::new(&level, Optimism::Pessimistic).is_solved(&budget);
        is_to_blame.then(|| Blockage::of_stuck_door(context, &door.label, near))
    })
}

/// The link that some player, or all together, cannot get past.
fn failing_link<'a>(
    context: &CheckContext<'a>,
    level: &Level,
    query: &mut PlannerQuery,
    end: WaypointId,
) -> Option<&'a Link> {
    let (players, goal_needs_input) =
        (query.model.puzzle.players.len(), !query.model.puzzle.goal.conditions.is_empty());
    let routes = Vec::from_iter(
        level.players.starts.iter().take(players).map(|start| intended_route(context, [*start], &[end])),
    );
    let failing = routes.iter().enumerate().find_map(|(player, own)| {
        first_failing(context, query, own, |link, region| {
            if routes.iter().all(|other| other.contains(&link)) {
                Formula::everyone_in(players, region)
            } else {
                Formula::Is(Fact::At(player, region))
            }
        })
    });
    failing.or(routes[0].iter().rfind(|link| !link.needs.is_empty() && !goal_needs_input).copied())
}

/// `too-few-players` if more players would reach the goal, and otherwise `goal-unreachable`.
fn with_more_players(context: &CheckContext, level: &Level, mut blockage: Blockage, name: &str) -> Finding {
    let (declared, budget) = (level.players.count, context.budget.share(2));
    let goal = level.goal.as_ref().and_then(|goal| goal.waypoint);
    for players in (declared + 1..=declared + MAX_EXTRA_PLAYERS).filter(|_| !blockage.openers.is_empty()) {
        let mut level = level.clone();
        level.players.count = players;
        let mut query = PlannerQuery::new(&level, Optimism::Pessimistic);
        if query.is_solved(&budget) {
            blockage.remedy = format!("set `players = {players}` in MAP.toml, or {}", blockage.remedy);
        } else if let Some(region) =
            goal.and_then(|goal| query.region_of(goal)).filter(|_| blockage.opening == Opening::Held)
        {
            query.model.puzzle.goal.formula = Formula::everyone_in(declared as usize, region);
            if !query.is_solved(&budget) {
                continue;
            }
            blockage.notes.push("whoever holds it is then left behind".into());
        } else {
            continue;
        }
        let what = format!(
            "it takes {players} players to get to the goal, {name}, and the level declares {declared}"
        );
        return blockage.finding(Rule::TooFewPlayers, &what);
    }
    blockage.finding(Rule::GoalUnreachable, &format!("the goal, {name}, cannot be reached"))
}
