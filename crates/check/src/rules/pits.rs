//! Floor that players get onto and never leave.

use itertools::Itertools;
use waysmith_level::{Level, Link, LinkKind, Mechanism, Tag, WaypointId};

use crate::case::Case;
use crate::routes::Places;
use crate::words::place;
use crate::{Finding, Rule};

pub struct DeadEnds {
    /// Groups of waypoints that no link leaves, and that the game is not played in.
    ends: Vec<Vec<WaypointId>>,
    /// Those, and the waypoints that lead nowhere else.
    is_doomed: Places,
}

impl DeadEnds {
    pub fn of(case: &Case) -> Self {
        let (level, routes) = (case.level, &case.routes);
        let parts = routes.parts(|_| true);
        let mut part_of = vec![0; level.waypoints.len()];
        parts
            .iter()
            .enumerate()
            .for_each(|(part, members)| members.iter().for_each(|id| part_of[id.index()] = part));
        let is_sink = |part: &&Vec<WaypointId>| {
            part.iter()
                .flat_map(|id| routes.from(*id))
                .all(|link| part_of[link.to.index()] == part_of[link.from.index()])
        };
        let exits = routes.ids().filter(|id| ends_the_game(case, *id)).collect_vec();
        let homes = if level.goal.is_some() && !exits.is_empty() {
            exits
        } else {
            let arenas = parts.iter().filter(is_sink).filter(|part| is_arena(case, part, &parts));
            arenas.map(|part| part[0]).chain(exits).collect()
        };
        let is_doomed = Vec::from_iter(routes.before(homes).into_iter().map(|is_safe| !is_safe));
        let ends = parts.iter().filter(is_sink).filter(|part| is_doomed[part[0].index()]);
        Self { ends: ends.cloned().collect(), is_doomed }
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
        let entered = self.ends.iter().filter_map(|members| {
            Some((members.clone(), ways.links(ways.nearest(members.iter().copied())?)))
        });
        let (groups, routes): (Vec<_>, Vec<_>) =
            entered.sorted_by_key(|(members, _)| members.iter().min().copied()).unzip();
        let pits = case.survey.pits(&groups).into_iter().zip(groups).zip(routes);
        let findings = pits.filter_map(|((pit, members), route)| {
            let (pit, entry) = (pit?, route.iter().position(|link| self.is_doomed[link.to.index()])?);
            let (brink, bottom) = (case.position(route[entry].from), case.position(route.last()?.to));
            let (how, remedy) = match route[entry].kind {
                LinkKind::Teleport => {
                    ("are teleported here".into(), "add a way out, or move the teleport's target")
                }
                _ if brink.z - bottom.z > case.jump.height => (
                    format!(
                        "drop {:.0} into it, and a crouch-jump clears {:.0}",
                        brink.z - bottom.z,
                        case.jump.height
                    ),
                    "add a ladder or steps, clip the pit off, or put a trigger_hurt or a teleport in it",
                ),
                _ => ("get in, and not back".into(), "add a way out, or clip it off"),
            };
            let areas = route[..=entry].iter().map(|link| case.area(link.from)).dedup().join(", ");
            let steps = [
                format!("walk through {areas} to {}", place(brink)),
                format!("{} to {}", route[entry].kind.name(), place(bottom)),
            ];
            let message =
                format!("a pit at {} has no way out and no way to die: players {how}", place(bottom));
            let doubt = case
                .limits()
                .on_floor(case, &pit.floor, |id| members.contains(&id))
                .or_else(|| case.limits().prop_near(brink));
            Some(Finding::new(Rule::Pit, bottom, message, remedy).after(steps).doubting(doubt))
        });
        findings.collect()
    }
}

fn ends_the_game(case: &Case, id: WaypointId) -> bool {
    let level = case.level;
    let finishes = |control: &waysmith_level::Control| {
        control.effects.iter().any(|it| {
            level.devices[it.device.index()].mechanism == Mechanism::Exit
                && it.input == waysmith_level::Input::Finish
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

/// Whether the game is meant to end up here, as it does below a spawn room.
fn is_arena(case: &Case, part: &[WaypointId], parts: &[Vec<WaypointId>]) -> bool {
    let level = case.level;
    let floor = |part: &[WaypointId]| part.iter().map(|id| case.floor[id.index()]).sum::<f32>();
    let has_half = |is_wanted: fn(&waysmith_level::Waypoint) -> bool| {
        let own = part.iter().filter(|id| is_wanted(level.waypoint(**id))).count();
        own > 0 && 2 * own >= level.waypoints.iter().filter(|it| is_wanted(it)).count()
    };
    let has_objective =
        part.iter().flat_map(|id| &level.waypoint(*id).tags).any(|tag| matches!(tag, Tag::Objective { .. }));
    let outgrows_spawn_rooms = || {
        let spawns = parts.iter().filter(|other| other.iter().any(|id| level.waypoint(*id).is_spawn()));
        spawns.map(|other| floor(other)).all(|other| 2.0 * floor(part) >= other)
    };
    has_objective
        || has_half(waysmith_level::Waypoint::is_spawn)
        || (outgrows_spawn_rooms()
            && 4.0 * floor(part) >= parts.iter().map(|it| floor(it)).fold(0.0, f32::max))
}
