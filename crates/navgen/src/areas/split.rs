//! Splitting an area that holds places which belong in different ones, such as two objectives on one open field.
//! A breadth-first search from all those places at once gives each waypoint to the nearest.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use waysmith_level::{Level, Tag};

/// Objectives that are further apart than this are two sites, however open the ground between them.
const SITE_RADIUS: f32 = 768.0;

/// The waypoint indices of each site that should have an area of its own: objectives, and then team bases.
/// `areas` has the area of each waypoint.
pub fn key_sites(level: &Level, areas: &[u32]) -> Vec<Vec<usize>> {
    let mut sites: Vec<Vec<usize>> = Vec::new();
    for (index, waypoint) in level.waypoints.iter().enumerate() {
        if !waypoint.tags.iter().any(|tag| matches!(tag, Tag::Objective { .. })) {
            continue;
        }
        match sites.iter_mut().find(|site| areas[site[0]] == areas[index] && are_near(level, site[0], index))
        {
            Some(site) => site.push(index),
            None => sites.push(vec![index]),
        }
    }
    let bases = team_bases(level, areas, &sites);
    sites.extend(bases);
    sites
}

fn are_near(level: &Level, a: usize, b: usize) -> bool {
    level.waypoints[a].position.distance(level.waypoints[b].position) <= SITE_RADIUS
}

/// The spawns of each team in each area, if they are close together and far from other spawns and objectives.
fn team_bases(level: &Level, areas: &[u32], objectives: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<(u32, u8), Vec<usize>> = BTreeMap::new();
    for (index, waypoint) in level.waypoints.iter().enumerate() {
        for tag in &waypoint.tags {
            if let Tag::Spawn { team: Some(team), .. } = tag {
                groups.entry((areas[index], *team)).or_default().push(index);
            }
        }
    }
    let is_base = |group: &&Vec<usize>| {
        let is_near = |waypoint: &usize| are_near(level, *waypoint, group[0]);
        let mut others = groups.values().filter(|other| other != group).chain(objectives).flatten();
        group.iter().all(is_near) && !others.any(is_near)
    };
    groups.values().filter(is_base).cloned().collect()
}

/// For each waypoint, a number that stands for its area and for the group that is fewest links away in that area.
/// Returns `None` if no area holds more than one group.
pub fn partition(level: &Level, areas: &[u32], groups: &[Vec<usize>]) -> Option<Vec<usize>> {
    let seeds =
        groups.iter().enumerate().flat_map(|(group, members)| members.iter().map(move |at| (*at, group)));
    // New numbers start above those of the areas, which the waypoints that no search reaches keep.
    let parts: BTreeMap<(u32, usize), usize> =
        seeds.clone().map(|(at, group)| (areas[at], group)).zip(areas.len()..).collect();
    let seeded_areas: BTreeSet<u32> = parts.keys().map(|(area, _)| *area).collect();
    if parts.len() == seeded_areas.len() {
        return None;
    }

    let mut successors = vec![Vec::new(); areas.len()];
    for link in level.links.iter().filter(|link| areas[link.from.index()] == areas[link.to.index()]) {
        successors[link.from.index()].push(link.to.index());
    }
    let mut part_of = vec![None; areas.len()];
    let mut open: VecDeque<_> = seeds.map(|(at, group)| (at, parts[&(areas[at], group)])).collect();
    while let Some((at, part)) = open.pop_front() {
        if part_of[at].is_none() {
            part_of[at] = Some(part);
            open.extend(successors[at].iter().map(|next| (*next, part)));
        }
    }
    Some(part_of.into_iter().zip(areas).map(|(part, area)| part.unwrap_or(*area as usize)).collect())
}
