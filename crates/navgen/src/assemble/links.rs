//! From the edges of the sparse graph to the level's links: each with its needs in terms of devices, its lift
//! ride or box, and the triggers that a player touches on it.

use std::cell::LazyCell;

use glam::Vec3;
use itertools::Itertools;
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rayon::prelude::*;
use waysmith_level::{Level, Link, LinkKind, Need, WaypointId};
use waysmith_map::Bounds;
use waysmith_sim::prover::link_trajectory;
use waysmith_sim::{Proof, Target, dynamic_states, prover};

use super::numbered::NumberedGraph;
use super::rides::RideTable;

/// How far a move may deviate from the straight line between its ends.
const MAX_DEVIATION: f32 = 128.0;

/// Adds the links, sorted by their ends.
pub fn add(level: &mut Level, numbered: &NumberedGraph) {
    let rides = RideTable::new(numbered);
    let edges = numbered
        .graph
        .edge_references()
        .map(|edge| ([edge.source(), edge.target()].map(|end| numbered.id(end)), edge.weight()))
        .sorted_by_key(|(ends, _)| *ends)
        .collect_vec();
    level.links = edges
        .into_par_iter()
        .with_max_len(32)
        .map(|(ends, proof)| link(numbered, &rides, ends, proof))
        .collect();

    let touched: Vec<Vec<u32>> =
        level.links.par_iter().with_max_len(32).map(|link| touched_triggers(level, numbered, link)).collect();
    for (link, triggers) in level.links.iter_mut().zip(touched) {
        link.touches = triggers;
    }
}

fn link(numbered: &NumberedGraph, rides: &RideTable, [from, to]: [WaypointId; 2], proof: &Proof) -> Link {
    let map_world = numbered.map_world;
    let mut needs = map_world.needs(&proof.needs);
    if proof.kind == LinkKind::Climb {
        needs.extend(box_need(numbered, from, to, proof));
    }
    Link {
        technique: proof.technique,
        take_off: proof.take_off.map(|feet| feet.round() + 0.0),
        scrapes: proof.scraped && proof.take_off.is_none(),
        damage: proof.damage,
        needs,
        ride: if proof.kind == LinkKind::Lift { rides.ride(from, to) } else { None },
        ..Link::plain(from, to, proof.kind)
    }
}

/// The boxes from which a climb works, and where to put one.
fn box_need(numbered: &NumberedGraph, from: WaypointId, to: WaypointId, proof: &Proof) -> Option<Need> {
    let map_world = numbered.map_world;
    let world = dynamic_states::satisfying(map_world.world(), &proof.needs)?;
    let place = |step| {
        let position = prover::place_box(&world, step, numbered.spot(from), numbered.spot(to))?;
        Some((step, (position * 100.0).round() / 100.0))
    };
    let usable = Vec::from_iter(map_world.box_steps().iter().filter_map(place));
    if let Some((step, at)) = usable.iter().find(|(step, _)| step.rests_in.is_some()) {
        return Some(Need::Box { boxes: step.boxes.clone(), at: *at, in_place: true });
    }
    let boxes = usable.iter().flat_map(|(step, _)| &step.boxes).copied().sorted().collect();
    Some(Need::Box { boxes, at: usable.first()?.1, in_place: false })
}

/// The indices of the triggers that a player touches. The move is simulated again only if any is near.
fn touched_triggers(level: &Level, numbered: &NumberedGraph, link: &Link) -> Vec<u32> {
    let (from, to) = level.ends(link);
    let body = &numbered.map_world.world().profile.body;
    let sideways = if link.kind.is_on_foot() { body.width } else { MAX_DEVIATION };
    // A teleport or a push may take a player anywhere on the way.
    let bounds = match link.technique.via {
        Some(_) => Bounds::WORLD,
        None => Bounds::around([from, to]).grown(Vec3::new(sideways, sideways, MAX_DEVIATION)),
    };
    let near = numbered.anchors.targets.iter().filter(|target| target.bounds.touches(&bounds));
    let mut near = near.filter_map(|target| Some((target.as_touch_trigger()?, target))).peekable();
    if near.peek().is_none() {
        return Vec::new();
    }
    let hull = body.hull(link.kind == LinkKind::Crouch || link.technique.crouch);
    let trail = LazyCell::new(|| link_trajectory(numbered.map_world, level, link));
    // Inside a large trigger, that spares playing each link again.
    let is_touched_at_once =
        |target: &Target| link.kind.is_on_foot() && target.is_touched(hull, &[from, from]);
    near.filter(|(_, target)| {
        is_touched_at_once(target) || trail.iter().any(|part| target.is_touched(hull, part))
    })
    .map(|(index, _)| index)
    .dedup()
    .collect()
}
