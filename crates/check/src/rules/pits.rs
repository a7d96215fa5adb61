//! Floor that players get onto and never leave.

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::EntityRole;
use waysmith_level::{Control, DeviceInput, Level, Link, Mechanism, Tag, WaypointId, WaypointSet};
use waysmith_map::{Bounds, Entity};
use waysmith_navgen::inspect::Pit;

use crate::case::Case;
use crate::words::place;
use crate::{Finding, Rule};

const MOST_AREAS_TOLD: usize = 6;

pub struct DeadEnds {
    /// The waypoints that lead neither to the goal nor to where the game is played.
    is_doomed: WaypointSet,
}

impl DeadEnds {
    pub fn of(case: &Case) -> Self {
        let routes = &case.routes;
        let mut homes = routes.ids().filter(|id| ends_the_game(case, *id)).collect_vec();
        if case.level.goal.is_none() || homes.is_empty() {
            homes.extend(arenas(case, &routes.parts(|_| true)));
        }
        Self { is_doomed: routes.before(homes, |_| true).into_iter().map(|is_safe| !is_safe).collect() }
    }

    /// The level without the links into them, whose traps are of another kind.
    pub fn fenced_off(&self, level: &Level) -> Level {
        let mut level = level.clone();
        level.links.retain(|link| !self.is_doomed[link.to.index()]);
        level
    }

    pub fn findings(&self, case: &Case) -> Vec<Finding> {
        let is_played = |link: &Link| case.is_attained(link.to) && !is_past_the_end(case, link);
        let starts = case.starts.iter().copied().filter(|start| !self.is_doomed[start.index()]);
        let ways = case.routes.ways(starts, |link| is_played(link).then_some(0.0));
        let pits = case.survey.pits(|id| !self.is_doomed[id.index()], |id| ways.cost(id));
        let is_ended = |(_, entity): &(usize, &Entity)| {
            waysmith_entity_io::disposes_of_players(entity)
                || EntityRole::of(entity) == EntityRole::ChangeLevel
        };
        let ends =
            case.map.entities.iter().enumerate().filter(is_ended).map(|(index, _)| case.field.bounds(index));
        let ends = ends.collect_vec();
        let endless = pits.iter().filter(|pit| !ends.iter().any(|end| is_met(case, pit, *end)));
        endless.filter_map(|pit| finding(case, pit, &ways.links(pit.waypoint))).collect()
    }
}

/// Whether a player touches a trigger in the pit, or on the way down.
fn is_met(case: &Case, pit: &Pit, trigger: Bounds) -> bool {
    let ([ledge, bottom], size) = (pit.entry, case.level.player);
    let mut reach = trigger.grown(Vec3::new(size.width, size.width, 0.0) / 2.0);
    reach.min.z -= size.standing_height;
    let top =
        if pit.is_by_trigger { bottom } else { bottom.with_z(ledge.z - size.standing_height).max(bottom) };
    reach.touches(&Bounds::around([top, bottom]))
        || pit.floor.iter().any(|feet| reach.touches(&Bounds::around([*feet])))
}

fn finding(case: &Case, pit: &Pit, route: &[&Link]) -> Option<Finding> {
    let [ledge, bottom] = pit.entry;
    let (how, deed, remedy) = match ledge.z - bottom.z {
        _ if pit.is_by_trigger => (
            "are carried into it".into(),
            "be carried",
            "add a way out, or change where the trigger sends players",
        ),
        depth if depth > case.jump.height => (
            format!("drop {depth:.0} into it, and a crouch-jump clears {:.0}", case.jump.height),
            "drop",
            "add a ladder or steps, clip the pit off, or put a trigger_hurt or a teleport in it",
        ),
        _ => ("get in, and not back".into(), "go on", "add a way out, or clip it off"),
    };
    let mut areas = route
        .iter()
        .map(|link| link.from)
        .chain([pit.waypoint])
        .map(|id| case.area(id))
        .dedup()
        .collect_vec();
    if areas.len() > MOST_AREAS_TOLD {
        areas.splice(1..=areas.len() - MOST_AREAS_TOLD, ["…"]);
    }
    let steps = [
        format!("go through {} to {}", areas.join(", "), place(ledge)),
        format!("{deed} to {}", place(bottom)),
    ];
    let message = format!("a pit at {} has no way out and no way to die: players {how}", place(bottom));
    let space = Bounds::around(pit.floor.iter().copied()).grown(Vec3::splat(16.0));
    let is_its = |id: WaypointId| space.touches(&Bounds::around([case.position(id)]));
    let is_furnished =
        |tag: &Tag| tag.pickup_class().is_some() || matches!(tag, Tag::Button { .. } | Tag::Trigger { .. });
    let is_played_in = || {
        case.routes
            .ids()
            .filter(|id| is_its(*id))
            .flat_map(|id| &case.level.waypoint(id).tags)
            .any(is_furnished)
    };
    // In a game of rounds, a teleport may lead to a room for the last fight, or to a jail.
    let may_be_meant = pit.is_by_trigger && case.level.goal.is_none();
    (!may_be_meant || !is_played_in()).then_some(())?;
    let doubt = (case.limits().on_floor(case, &pit.floor, is_its))
        .or_else(|| case.limits().prop_near(ledge))
        .or_else(|| case.goal_may_lead_back().filter(|_| is_played_in()))
        .or_else(|| may_be_meant.then(|| "it may be meant as a jail".into()));
    Some(Finding::new(Rule::Pit, bottom, message, remedy).after(steps).doubting(doubt))
}

fn ends_the_game(case: &Case, id: WaypointId) -> bool {
    let level = case.level;
    let finishes = |control: &Control| {
        control.effects.iter().any(|it| {
            level.devices[it.device.index()].mechanism == Mechanism::Exit && it.input == DeviceInput::Finish
        })
    };
    level.waypoint(id).tags.iter().any(|tag| match tag {
        Tag::Goal | Tag::Exit { .. } => true,
        Tag::Button { button, .. } | Tag::SeeButton { button, .. } => {
            finishes(&level.buttons[*button as usize])
        }
        Tag::Trigger { trigger, .. } => finishes(&level.triggers[*trigger as usize]),
        _ => false,
    })
}

/// Whether a player who takes the link has finished.
fn is_past_the_end(case: &Case, link: &Link) -> bool {
    let (level, exit) = (case.level, case.level.goal.as_ref().and_then(|goal| goal.device));
    level.waypoint(link.from).has(&Tag::Goal)
        || link.touches.iter().any(|it| Some(level.triggers[*it as usize].device) == exit)
}

/// A waypoint of each part that the game is meant to be played in, as it is below a spawn room.
fn arenas(case: &Case, parts: &[Vec<WaypointId>]) -> Vec<WaypointId> {
    let level = case.level;
    let floor = |part: &Vec<WaypointId>| case.floor_of(part.iter().copied());
    let spawns = |part: &Vec<WaypointId>| part.iter().filter(|id| level.waypoint(**id).is_spawn()).count();
    let spawn_rooms = parts.iter().filter(|part| spawns(part) > 0).map(|part| floor(part) / 2.0);
    let least_floor = spawn_rooms.chain(parts.iter().map(|part| floor(part) / 4.0)).fold(0.0, f32::max);
    let all_spawns: usize = parts.iter().map(spawns).sum();
    let is_arena = |part: &&Vec<WaypointId>| {
        let mut tags = part.iter().flat_map(|id| &level.waypoint(*id).tags);
        floor(part) >= least_floor
            || 2 * spawns(part) >= all_spawns
            || tags.any(|tag| matches!(tag, Tag::Objective { .. }))
    };
    parts.iter().filter(is_arena).map(|part| part[0]).collect()
}
