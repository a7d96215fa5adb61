//! Sharing out an area that holds places which belong in different ones.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use waysmith_level::{Level, Tag};

/// Objectives further apart than this are two places, however open the ground between them.
const ONE_SITE: f32 = 768.0;

/// Groups of waypoints, one for each place that is played for or that a team starts in.
pub fn sites(level: &Level, areas: &[u32]) -> Vec<Vec<usize>> {
    let is_objective = |tag: &Tag| matches!(tag, Tag::Objective { .. });
    let mut sites: Vec<Vec<usize>> = Vec::new();
    for (index, at) in level.waypoints.iter().enumerate().filter(|(_, at)| at.tags.iter().any(is_objective)) {
        let is_its_own = |site: &&mut Vec<usize>| {
            areas[site[0]] == areas[index]
                && level.waypoints[site[0]].position.distance(at.position) <= ONE_SITE
        };
        match sites.iter_mut().find(is_its_own) {
            Some(site) => site.push(index),
            None => sites.push(vec![index]),
        }
    }
    let bases = bases(level, areas, &sites);
    sites.extend(bases);
    sites
}

/// The spawns of each team in an area, if they lie together and away from all other spawns and sites.
fn bases(level: &Level, areas: &[u32], sites: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<(u32, u8), Vec<usize>> = BTreeMap::new();
    for (index, tag) in
        level.waypoints.iter().enumerate().flat_map(|(index, at)| at.tags.iter().map(move |tag| (index, tag)))
    {
        if let Tag::Spawn { team: Some(team), .. } = tag {
            groups.entry((areas[index], *team)).or_default().push(index);
        }
    }
    let is_near =
        |a: usize, b: usize| level.waypoints[a].position.distance(level.waypoints[b].position) <= ONE_SITE;
    let is_base = |group: &&Vec<usize>| {
        let mut others = groups.values().filter(|other| other != group).chain(sites).flatten();
        group.iter().all(|spawn| is_near(*spawn, group[0])) && !others.any(|other| is_near(*other, group[0]))
    };
    groups.values().filter(is_base).cloned().collect()
}

/// For each waypoint, a number for its area and the group that is fewest links away within it.
/// `None` if no area has more than one group.
pub fn of(level: &Level, areas: &[u32], groups: &[Vec<usize>]) -> Option<Vec<usize>> {
    let seeds =
        groups.iter().enumerate().flat_map(|(group, members)| members.iter().map(move |at| (*at, group)));
    let numbers: BTreeMap<(u32, usize), usize> =
        seeds.clone().map(|(at, group)| (areas[at], group)).zip(areas.len()..).collect();
    let claimed: BTreeSet<u32> = numbers.keys().map(|(area, _)| *area).collect();
    (numbers.len() > claimed.len()).then_some(())?;

    let mut neighbours = vec![Vec::new(); areas.len()];
    for link in level.links.iter().filter(|link| areas[link.from.index()] == areas[link.to.index()]) {
        neighbours[link.from.index()].push(link.to.index());
    }
    let mut claims = vec![None; areas.len()];
    let mut open: VecDeque<_> = seeds.map(|(at, group)| (at, numbers[&(areas[at], group)])).collect();
    while let Some((at, claim)) = open.pop_front() {
        if claims[at].is_none() {
            claims[at] = Some(claim);
            open.extend(neighbours[at].iter().map(|next| (*next, claim)));
        }
    }
    Some(claims.into_iter().zip(areas).map(|(claim, area)| claim.unwrap_or(*area as usize)).collect())
}
