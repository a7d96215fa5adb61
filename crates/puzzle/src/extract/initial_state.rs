//! The players, weapons and boxes of a level, each at its waypoint.

use itertools::Itertools;
use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{Ability, Level, Lifter, Tag, Waypoint, coordinates};
use waysmith_planner::{BoxStart, Name, PlayerStart, Puzzle, Tools, WeaponStart};

use super::names;
use super::options::Optimism;

#[derive(Clone, Copy)]
pub struct StartPoint {
    pub waypoint: usize,
    pub team: Option<u8>,
}

fn weapon_tools(level: &Level, class: &str, ability: Option<Ability>, optimism: Optimism) -> Tools {
    match ability {
        // Its punt does a little damage to what is near.
        Some(Ability::GravityGun) if optimism == Optimism::Optimistic && !level.players.needs_scope => {
            Tools::GRAVITY_GUN | Tools::SHOOTING | Tools::BREAKING
        }
        Some(Ability::GravityGun) => Tools::GRAVITY_GUN,
        None if EntityClass::named(class).has_trait(ClassTrait::Harmless) => Tools::NONE,
        None if level.players.needs_scope || EntityClass::named(class).has_trait(ClassTrait::Melee) => {
            Tools::BREAKING
        }
        _ => Tools::SHOOTING | Tools::BREAKING,
    }
}

/// The tools of the weapons that every player starts with.
pub fn starting_tools(level: &Level, optimism: Optimism) -> Tools {
    let players = &level.players;
    if players.may_arrive_armed && optimism == Optimism::Optimistic {
        return Tools::GRAVITY_GUN | Tools::SHOOTING | Tools::BREAKING;
    }
    // The level does not say which of them is the gravity gun. It would count as one that shoots.
    let mut other_weapons = players.weapons.iter().collect_vec();
    let shoots = |class: &&String| !EntityClass::named(class).has_trait(ClassTrait::Melee);
    if let Some(index) = other_weapons.iter().position(shoots).filter(|_| players.gravity_gun) {
        other_weapons.remove(index);
    }
    let other_weapons = other_weapons.into_iter();
    let mut tools: Tools = other_weapons.map(|class| weapon_tools(level, class, None, optimism)).collect();
    for (has_it, ability) in [(players.gravity_gun, Ability::GravityGun), (players.scope, Ability::Scope)] {
        if has_it {
            tools = tools | weapon_tools(level, "", Some(ability), optimism);
        }
    }
    tools
}

/// Deals the level's starts, or else its spawns, to `count` players in turn. Each gets the team of the
/// nearest team spawn.
pub fn start_points(level: &Level, count: usize) -> Vec<StartPoint> {
    let waypoints = if level.players.starts.is_empty() {
        level.waypoints.iter().positions(Waypoint::is_spawn).collect_vec()
    } else {
        level.players.starts.iter().map(|start| start.index()).collect_vec()
    };
    let team_spawns = Vec::from_iter(level.waypoints.iter().filter_map(|waypoint| {
        let team = waypoint
            .tags
            .iter()
            .find_map(|tag| if let Tag::Spawn { team, .. } = tag { *team } else { None })?;
        Some((waypoint.position, team))
    }));
    let with_team = |waypoint: usize| {
        let position = level.waypoints[waypoint].position;
        let nearest = team_spawns.iter().min_by_key(|(spawn, _)| spawn.distance(position).to_bits());
        StartPoint { waypoint, team: nearest.map(|(_, team)| *team) }
    };
    waypoints.into_iter().cycle().take(count).map(with_team).collect()
}

/// A puzzle with only players, boxes and weapons. Their regions are the indices of their waypoints.
pub fn players_and_items(level: &Level, starts: &[StartPoint], optimism: Optimism) -> Puzzle {
    let weapons = weapons(level, optimism);
    let players = starts.iter().enumerate().map(|(index, start)| PlayerStart {
        name: Name { label: level.players.name(index), ..Name::plain(format!("bot{index}")) },
        region: start.waypoint,
        team: start.team,
        weapons: vec![weapons.len() - 1],
        carries: None,
    });
    let boxes = level.boxes.iter().enumerate().map(|(index, loose_box)| BoxStart {
        name: names::entity_name("box", index, &loose_box.label),
        region: loose_box.lifted_by.and(loose_box.waypoint).map(|waypoint| waypoint.index()),
        plate: None,
        tool: if loose_box.lifted_by == Some(Lifter::Hands) { Tools::NONE } else { Tools::GRAVITY_GUN },
    });
    Puzzle { players: players.collect(), boxes: boxes.collect(), weapons, ..Puzzle::default() }
}

/// The weapons that lie about, followed by one that stands for all that the players start with.
fn weapons(level: &Level, optimism: Optimism) -> Vec<WeaponStart> {
    let mut weapons = Vec::new();
    let mut add = |alias: String, description: String, region, tools| {
        let name = Name { alias, description, ..Name::plain(format!("weapon{}", weapons.len())) };
        weapons.push(WeaponStart { name, region, tools });
    };
    for (index, waypoint) in level.waypoints.iter().enumerate() {
        for tag in &waypoint.tags {
            if let Tag::Weapon { class, ability } = tag {
                let description = format!("{class} at {}", coordinates(waypoint.position));
                add(class.clone(), description, Some(index), weapon_tools(level, class, *ability, optimism));
            }
        }
    }
    let description = format!("what each player starts with: {}", level.players.weapons.join(", "));
    add(String::new(), description, None, starting_tools(level, optimism));
    weapons
}
