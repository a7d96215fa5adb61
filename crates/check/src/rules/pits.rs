//! Floor that players get onto and never leave.

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::EntityRole;
use waysmith_level::{
    Control, DeviceInput, Level, Link, Mechanism, Tag, WaypointId, WaypointSet, coordinates,
};
use waysmith_map::{Bounds, Entity};
use waysmith_navgen::inspect::Pit;

use super::guessed_ends;
use crate::context::CheckContext;
use crate::{Finding, Rule, doubts};

const MAX_AREAS_LISTED: usize = 6;

pub struct DeadEnds {
    /// The waypoints that lead neither to the goal nor to where the game is played.
    is_dead_end: WaypointSet,
}

impl DeadEnds {
    pub fn of(context: &CheckContext) -> Self {
        let routes = &context.routes;
        let mut safe = routes.ids().filter(|id| ends_the_game(context, *id)).collect_vec();
        if context.level.goal.is_none() || safe.is_empty() {
            safe.extend(playing_areas(context, &routes.components(|_| true)));
        }
        Self { is_dead_end: routes.leading_to(safe, |_| true).into_iter().map(|is_safe| !is_safe).collect() }
    }

    /// The level without the links into dead ends, so that the search for soft-locks does not report pits again.
    pub fn fenced_off(&self, level: &Level) -> Level {
        let mut level = level.clone();
        level.links.retain(|link| !self.is_dead_end[link.to.index()]);
        level
    }

    pub fn findings(&self, context: &CheckContext) -> Vec<Finding> {
        let is_played = |link: &Link| context.is_reachable(link.to) && !is_past_the_end(context, link);
        let starts = context.starts.iter().copied().filter(|start| !self.is_dead_end[start.index()]);
        let paths = context.routes.shortest_paths(starts, |link| is_played(link).then_some(0.0));
        let pits = context.survey.pits(|id| !self.is_dead_end[id.index()], |id| paths.cost(id));
        let ends_play = |(_, entity): &(usize, &Entity)| {
            waysmith_entity_io::kills_or_moves_players(entity)
                || EntityRole::of(entity) == EntityRole::ChangeLevel
        };
        let ends = context
            .map
            .entities
            .iter()
            .enumerate()
            .filter(ends_play)
            .map(|(index, _)| context.map_world.bounds(index));
        let ends = ends.collect_vec();
        let endless = pits.iter().filter(|pit| !ends.iter().any(|end| touches_trigger(context, pit, *end)));
        endless.filter_map(|pit| finding(context, pit, &paths.links(pit.waypoint))).collect()
    }
}

/// Whether a player touches a trigger in the pit, or on the way down.
fn touches_trigger(context: &CheckContext, pit: &Pit, trigger: Bounds) -> bool {
    let ([ledge, bottom], size) = (pit.entry, context.level.player);
    let mut reach = trigger.grown(Vec3::new(size.width, size.width, 0.0) / 2.0);
    reach.min.z -= size.standing_height;
    let top =
        if pit.is_by_trigger { bottom } else { bottom.with_z(ledge.z - size.standing_height).max(bottom) };
    reach.touches(&Bounds::around([top, bottom]))
        || pit.floor.iter().any(|feet| reach.touches(&Bounds::around([*feet])))
}

fn finding(context: &CheckContext, pit: &Pit, route: &[&Link]) -> Option<Finding> {
    let [ledge, bottom] = pit.entry;
    let (how, action, remedy) = match ledge.z - bottom.z {
        _ if pit.is_by_trigger => (
            "are carried into it".into(),
            "be carried",
            "add a way out, or change where the trigger sends players",
        ),
        depth if depth > context.jump.height => (
            format!("drop {depth:.0} into it, and a crouch-jump clears {:.0}", context.jump.height),
            "drop",
            "add a ladder or steps, clip the pit off, or put a trigger_hurt or a teleport in it",
        ),
        _ => ("get in, and not back".into(), "go on", "add a way out, or clip it off"),
    };
    let mut areas = route
        .iter()
        .map(|link| link.from)
        .chain([pit.waypoint])
        .map(|id| context.area(id))
        .dedup()
        .collect_vec();
    if areas.len() > MAX_AREAS_LISTED {
        areas.splice(1..=areas.len() - MAX_AREAS_LISTED, ["…"]);
    }
    let steps = [
        format!("go through {} to {}", areas.join(", "), coordinates(ledge)),
        format!("{action} to {}", coordinates(bottom)),
    ];
    let message = format!("a pit at {} has no way out and no way to die: players {how}", coordinates(bottom));
    let space = Bounds::around(pit.floor.iter().copied()).grown(Vec3::splat(16.0));
    let is_in_pit = |id: WaypointId| space.touches(&Bounds::around([context.position(id)]));
    let is_for_play =
        |tag: &Tag| tag.pickup_class().is_some() || matches!(tag, Tag::Button { .. } | Tag::Trigger { .. });
    let is_played_in = || {
        context
            .routes
            .ids()
            .filter(|id| is_in_pit(*id))
            .flat_map(|id| &context.level.waypoint(id).tags)
            .any(is_for_play)
    };
    // In a game of rounds, a teleport may lead to a room for the last fight, or to a jail.
    let may_be_meant = pit.is_by_trigger && context.level.goal.is_none();
    if may_be_meant && is_played_in() {
        return None;
    }
    let doubt = (doubts::on_floor(context, &pit.floor, is_in_pit))
        .or_else(|| context.blind_spots().solid_near(ledge))
        .or_else(|| guessed_ends::doubt_on_traps(context).filter(|_| is_played_in()))
        .or_else(|| may_be_meant.then(|| "it may be meant as a jail".into()));
    Some(Finding::new(Rule::Pit, bottom, message, remedy).after(steps).with_doubt(doubt))
}

fn ends_the_game(context: &CheckContext, id: WaypointId) -> bool {
    let level = context.level;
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
fn is_past_the_end(context: &CheckContext, link: &Link) -> bool {
    let (level, exit) = (context.level, context.level.goal.as_ref().and_then(|goal| goal.device));
    level.waypoint(link.from).has(&Tag::Goal)
        || link.touches.iter().any(|it| Some(level.triggers[*it as usize].device) == exit)
}

/// A waypoint of each component that the game is meant to be played in, such as the floor below a spawn room.
fn playing_areas(context: &CheckContext, parts: &[Vec<WaypointId>]) -> Vec<WaypointId> {
    let level = context.level;
    let floor = |part: &Vec<WaypointId>| context.floor_of(part.iter().copied());
    let spawns = |part: &Vec<WaypointId>| part.iter().filter(|id| level.waypoint(**id).is_spawn()).count();
    let spawn_rooms = parts.iter().filter(|part| spawns(part) > 0).map(|part| floor(part) / 2.0);
    let min_floor = spawn_rooms.chain(parts.iter().map(|part| floor(part) / 4.0)).fold(0.0, f32::max);
    let all_spawns: usize = parts.iter().map(spawns).sum();
    let is_playing_area = |part: &&Vec<WaypointId>| {
        let mut tags = part.iter().flat_map(|id| &level.waypoint(*id).tags);
        floor(part) >= min_floor
            || 2 * spawns(part) >= all_spawns
            || tags.any(|tag| matches!(tag, Tag::Objective { .. }))
    };
    parts.iter().filter(is_playing_area).map(|part| part[0]).collect()
}
