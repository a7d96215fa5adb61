//! Reading each payload cart, its track and its checkpoints from the entity that watches it.

use waysmith_game::ModeRole;
use waysmith_level::{ObjectiveKind, PayloadTrack, TEAMS, enemy_of};
use waysmith_map::{Entity, NameIndex};

use super::objectives::{capturing_teams, zone_around};
use super::{ModeEntities, Site, Sites, rounded};

/// A watcher has keys for this many checkpoints.
const MAX_CHECKPOINTS: u32 = 8;

pub(super) fn read(entities: &ModeEntities, found: &mut Sites) {
    let names = entities.map_world.names();
    let mut watchers = Vec::from_iter(entities.with(ModeRole::CartWatcher).map(|(_, watcher)| watcher));
    // A map of several stages has a watcher for each.
    watchers
        .sort_by_key(|it| names.find(it.text("linked_cp_1")).map(|point| point.number("point_index") as u32));
    for watcher in watchers {
        let train = names.first(watcher.text("train"));
        let is_on_cart = |area: &Entity| {
            let parents =
                std::iter::successors(names.parent_of(area), |it| names.parent_of(names.entity(*it)));
            parents.take(4).any(|parent| Some(parent) == train)
        };
        let push_zone = entities.with(ModeRole::CaptureArea).find(|(_, area)| is_on_cart(area));
        let by_zone = push_zone.and_then(|(_, area)| capturing_teams(area).last().copied());
        let team = entities.team_of(watcher).or(by_zone).unwrap_or(TEAMS[1]);
        if let Some((zone, _)) =
            push_zone.filter(|(zone, _)| found.sites.iter().all(|it| it.zone != Some(*zone)))
        {
            found.sites.push(Site::new(entities, ObjectiveKind::Cart, zone, vec![team]));
        }

        let nodes = track_nodes(names, watcher);
        let mut checkpoints = Vec::new();
        for number in 1..=MAX_CHECKPOINTS {
            let Some(point) = names.first(watcher.text(&format!("linked_cp_{number}"))) else { continue };
            let node = names.first(watcher.text(&format!("linked_pathtrack_{number}")));
            let mut site = Site::at_point(entities, ObjectiveKind::Checkpoint, point, vec![team]);
            site.objective.bounds = zone_around(names.entity(node.unwrap_or(point)).origin());
            site.objective.owner = Some(enemy_of(team));
            if let Some(place) = nodes.iter().position(|it| Some(*it) == node) {
                checkpoints.push((found.sites.len() as u32, place as u32));
            }
            found.sites.push(site);
        }
        let nodes = nodes.into_iter().map(|node| rounded(names.entity(node).origin())).collect();
        found.tracks.push(PayloadTrack { team, nodes, checkpoints });
    }
}

/// The indices of the path nodes from the watcher's start to its goal, or to where the track ends or loops.
fn track_nodes(names: &NameIndex, watcher: &Entity) -> Vec<usize> {
    let goal = names.first(watcher.text("goal_node"));
    let mut nodes = Vec::new();
    let mut next = names.first(watcher.text("start_node"));
    while let Some(node) = next.filter(|node| !nodes.contains(node)) {
        nodes.push(node);
        next = names.first(names.entity(node).text("target")).filter(|_| Some(node) != goal);
    }
    nodes
}
