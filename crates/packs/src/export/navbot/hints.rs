//! Hint waypoints, from the level's tactical spots and its sniper and camper tags.

use glam::Vec3;
use waysmith_level::{Aim, Level, SpotKind, Tag};

use super::ANY_TEAM;
use crate::bot_game::BotGame;
use crate::export::bot_graph::is_tagged_by_edit;
use crate::formats::binary::CountedList;
use crate::formats::smnav::HintWaypoint;

/// The control point of a hint that serves none.
const NO_POINT: i32 = -1;
/// The bit of Day of Defeat's hints for a machine gun.
const MACHINE_GUN: i32 = 1;

pub fn waypoints(level: &Level) -> Vec<HintWaypoint> {
    let mut hints = Vec::new();
    let mut add = |kind: SpotKind, position: Vec3, Aim([pitch, yaw]): Aim, team: i32, point: i32| {
        let (flags, tf2_hint) = match kind {
            SpotKind::Defend | SpotKind::MachineGun => (HintWaypoint::DEFEND, 1),
            SpotKind::Sniper => (HintWaypoint::SNIPE, 2),
            SpotKind::Sentry => (0, 3),
            SpotKind::TeleporterEntrance => (0, 5),
            SpotKind::TeleporterExit => (0, 6),
        };
        let game_data = match BotGame::of(&level.player) {
            BotGame::TeamFortress => vec![point, tf2_hint],
            BotGame::DayOfDefeat => vec![if kind == SpotKind::MachineGun { MACHINE_GUN } else { 0 }, point],
            BotGame::HalfLife | BotGame::CounterStrike => Vec::new(),
        };
        hints.push(HintWaypoint {
            id: hints.len() as u32,
            position: position.into(),
            aims: [[pitch, yaw, 0.0], [0.0; 3], [0.0; 3], [0.0; 3]],
            aim_count: 1,
            flags,
            team,
            radius: 0.0,
            links: CountedList::default(),
            game_data,
        });
    };
    for spot in &level.mode.spots {
        let point = spot.objective.and_then(|id| level.mode.objectives[id as usize].point_index);
        let point = point.map_or(NO_POINT, |index| index as i32);
        add(spot.kind, level.waypoint(spot.waypoint).position, spot.aim, spot.team.into(), point);
    }
    for waypoint in level
        .waypoints
        .iter()
        .filter(|it| level.mode.spots.is_empty() || is_tagged_by_edit(level, it.position))
    {
        for tag in &waypoint.tags {
            match *tag {
                Tag::Sniper { aim } => add(SpotKind::Sniper, waypoint.position, aim, ANY_TEAM, NO_POINT),
                Tag::Camper { aim } => add(SpotKind::Defend, waypoint.position, aim, ANY_TEAM, NO_POINT),
                _ => {}
            }
        }
    }
    hints
}
