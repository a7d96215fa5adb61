//! Players, weapons and boxes, each at its waypoint.

use itertools::Itertools;
use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{Ability, Level, Lifter, Tag, Waypoint};
use waysmith_planner::{BoxStart, Name, PlayerStart, Puzzle, Tools, WeaponStart};

use super::names;

fn tools_of(level: &Level, class: &str, ability: Option<Ability>) -> Tools {
    match ability {
        Some(Ability::GravityGun) => Tools::GRAVITY,
        None if level.players.needs_scope || EntityClass::named(class).has_trait(ClassTrait::Melee) => {
            Tools::BLOW
        }
        _ => Tools::SHOT | Tools::BLOW,
    }
}

/// What the weapons that every player starts with are good for.
pub fn kit(level: &Level) -> Tools {
    let players = &level.players;
    let others =
        players.weapons.iter().take(players.weapons.len().saturating_sub(players.gravity_gun.into()));
    let abilities = [(players.gravity_gun, Ability::GravityGun), (players.scope, Ability::Scope)];
    (abilities
        .into_iter()
        .filter(|(is_had, _)| *is_had)
        .map(|(_, ability)| tools_of(level, "", Some(ability))))
    .chain(others.map(|class| tools_of(level, class, None)))
    .fold(Tools::NONE, |all, tools| all | tools)
}

/// The waypoint and the team of each player. Without a spawn of its own, it has the team of the nearest.
pub fn starts(level: &Level, count: usize) -> Vec<(usize, Option<u8>)> {
    let spawns = level.waypoints.iter().positions(Waypoint::is_spawn);
    let given = Vec::from_iter(level.players.starts.iter().map(|start| start.index()));
    let teams = Vec::from_iter(level.waypoints.iter().filter_map(|waypoint| {
        let team =
            waypoint.tags.iter().find_map(|tag| if let Tag::Spawn { team, .. } = tag { *team } else { None });
        Some((waypoint.position, team?))
    }));
    let with_team = |start: usize| {
        let nearest =
            teams.iter().min_by_key(|(at, _)| at.distance(level.waypoints[start].position).to_bits());
        (start, nearest.map(|(_, team)| *team))
    };
    let starts = if given.is_empty() { spawns.collect() } else { given };
    starts.into_iter().cycle().take(count).map(with_team).collect()
}

/// A puzzle that has nothing else yet.
pub fn placed(level: &Level, starts: &[(usize, Option<u8>)]) -> Puzzle {
    let lying = level.waypoints.iter().enumerate().flat_map(|(index, waypoint)| {
        waypoint.tags.iter().filter_map(move |tag| {
            let Tag::Weapon { class, ability } = tag else { return None };
            let at = waypoint.position;
            Some((
                class.clone(),
                format!("{class} at {}", waysmith_level::coordinates(at)),
                Some(index),
                tools_of(level, class, *ability),
            ))
        })
    });
    let kit = (
        String::new(),
        format!("what each player starts with: {}", level.players.weapons.join(", ")),
        None,
        kit(level),
    );
    let weapons =
        Vec::from_iter(lying.chain([kit]).enumerate().map(|(index, (alias, about, region, tools))| {
            WeaponStart {
                name: Name { symbol: format!("weapon{index}"), alias, about, entity: None },
                region,
                tools,
            }
        }));
    let players = starts.iter().enumerate().map(|(index, (region, team))| PlayerStart {
        name: Name::plain(format!("bot{index}")),
        region: *region,
        team: *team,
        weapons: vec![weapons.len() - 1],
        carries: None,
    });
    let boxes = level.boxes.iter().enumerate().map(|(index, loose)| BoxStart {
        name: names::of_entity("box", index, &loose.label),
        region: loose.lifted_by.and(loose.waypoint).map(|waypoint| waypoint.index()),
        plate: None,
        tool: if loose.lifted_by == Some(Lifter::Hands) { Tools::NONE } else { Tools::GRAVITY },
    });
    Puzzle { players: players.collect(), boxes: boxes.collect(), weapons, ..Puzzle::default() }
}
