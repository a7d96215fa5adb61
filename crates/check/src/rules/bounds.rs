//! Ways out of the map.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use waysmith_files::{count, list};
use waysmith_level::{WaypointId, coordinates};
use waysmith_navgen::inspect::{OutOfBounds, OutOfBoundsMove};

use crate::context::CheckContext;
use crate::{Finding, Rule};

/// Ways out in cubes of this size that touch are one opening.
const MERGE_DISTANCE: f32 = 192.0;

pub fn all(context: &CheckContext) -> Vec<Finding> {
    let is_reachable = |way: &OutOfBoundsMove| {
        context.survey.waypoint_below(way.from).is_none_or(|id| context.is_reachable(id))
    };
    let leak = context.level.omissions.leak.as_ref();
    let openings = openings(context.survey.out_of_bounds_moves()).into_iter().filter(is_reachable);
    let detours = LazyCell::new(|| context.routes.shortest_paths(beaten_track(context), |_| Some(0.0)));
    // Mappers fence the play area in with rocks and trees, whose shapes may be missing.
    let solid_on_detour = |from| {
        let links = detours.links(context.survey.waypoint_below(from)?);
        links.iter().rev().find_map(|link| context.blind_spots().solid_near(context.position(link.to)))
    };
    // Where such props hide even the route to the goal, nothing tells how far the play area extends.
    let is_goal_unreached = context.level.goal.as_ref().is_some_and(|goal| goal.waypoint.is_none());
    let nearest_prop = |from: Vec3| {
        let props = context.blind_spots().props().filter(|_| is_goal_unreached);
        props.min_by_key(|it| it.position.distance(from).to_bits()).map(|it| it.description.clone())
    };
    let mut findings = Vec::from_iter(openings.map(|OutOfBoundsMove { to, from, is_blocked_at_start }| {
        let (fate, remedy) = match to {
            OutOfBounds::Void => (
                "into the void",
                "close the gap with a brush or a player clip, or put a trigger_hurt below it",
            ),
            OutOfBounds::UnderTerrain => {
                ("under the terrain, with no way back", "sew the displacements together, or clip the gap off")
            }
        };
        let message = format!("from {} players get out of the map, {fate}", coordinates(from));
        let mover = is_blocked_at_start
            .then(|| "it opens only when something has moved, which may also push players away".into());
        let doubt = context.blind_spots().solid_near(from).or(mover).or_else(|| solid_on_detour(from));
        Finding::new(Rule::OutOfMap, from, message, remedy).with_doubt(doubt.or_else(|| nearest_prop(from)))
    }));
    merge_if_unfenced(&mut findings);
    if let Some(leak) = leak {
        let remedy =
            "close the gap with world brushes; entities, func_detail, terrain, glass and water do not seal";
        let gap = leak.way.get(1).copied().unwrap_or(leak.entity.position);
        let description = format!("the map leaks: {leak}");
        match (findings.first_mut(), leak.outside) {
            (Some(first), _) => *first = first.clone().with_notes([description]),
            (None, Some(outside)) => {
                let message = format!("players get out of the map, to {}", coordinates(outside));
                findings.push(
                    Finding::new(Rule::OutOfMap, gap, message, remedy)
                        .with_notes([description])
                        .with_doubt(context.blind_spots().solid_near(gap)),
                );
            }
            (None, None) => {
                let instance = context
                    .level
                    .omissions
                    .missing_instances
                    .first()
                    .map(|it| format!("the missing instance `{}` may seal it", it.file));
                findings.push(Finding::new(Rule::Leak, gap, description, remedy).with_doubt(instance));
            }
        }
    }
    findings
}

/// With so many openings the cause is no gap, but that nothing fences the map in.
fn merge_if_unfenced(findings: &mut Vec<Finding>) {
    const MAX_GAPS: usize = 3;
    if findings.len() <= MAX_GAPS {
        return;
    }
    findings.sort_by_key(|finding| finding.doubt.is_some());
    let others = findings.split_off(1);
    let places = list(others.iter().map(|finding| coordinates(finding.position)));
    findings[0].notes.push(format!("it is the same at {}: {places}", count(others.len(), "more place")));
}

/// The waypoints that players surely get to: the starts, and those on the shortest route to the goal.
fn beaten_track(context: &CheckContext) -> Vec<WaypointId> {
    let mut track = context.starts.clone();
    let paths = context.routes.shortest_paths(track.iter().copied(), |_| Some(0.0));
    if let Some(goal) = paths.nearest(context.level.goal_waypoints()) {
        track.extend(paths.links(goal).iter().map(|link| link.to));
    }
    track
}

/// Groups the ways out by a flood fill over cubes, and keeps one of each group: if possible, one that is open from the start.
fn openings(mut paths: Vec<OutOfBoundsMove>) -> Vec<OutOfBoundsMove> {
    paths.sort_by_key(|way| way.is_blocked_at_start);
    let mut cubes = BTreeMap::new();
    for way in paths {
        cubes.entry((way.from / MERGE_DISTANCE).floor().as_ivec3().to_array()).or_insert(way);
    }
    let mut firsts = Vec::new();
    while let Some((cube, mut best)) = cubes.pop_first() {
        let mut open = vec![IVec3::from(cube)];
        while let Some(cube) = open.pop() {
            for next in itertools::iproduct!(-1..=1, -1..=1, -1..=1).map(|offset| cube + IVec3::from(offset))
            {
                let Some(way) = cubes.remove(&next.to_array()) else { continue };
                best = if best.is_blocked_at_start && !way.is_blocked_at_start { way } else { best };
                open.push(next);
            }
        }
        firsts.push(best);
    }
    firsts
}
