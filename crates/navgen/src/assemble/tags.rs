//! The tags that say how to use, shoot or touch a target. Each is proved again from its waypoint's final position.
//! A target whose interaction spots got no waypoint is tried from the waypoints near it.

use glam::Vec3;
use rayon::prelude::*;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;
use waysmith_level::{Activation, Aim, Control, DeviceState, Level, SkipReason, Tag, WaypointId};
use waysmith_map::Bounds;
use waysmith_physics::{SightCache, StateAssignment};
use waysmith_sim::{Subject, Target};

use super::numbered::NumberedGraph;
use crate::anchors::AnchorKind;

/// A button that can be shot is tagged on at most this many waypoints of a zone, besides its interaction spots.
const EXTRA_SHOTS_PER_ZONE: usize = 3;
/// How many of the nearest waypoints are tried for a target that has none of its own.
const MAX_TRIES: usize = 12;

type WaypointTree = RTree<GeomWithData<[f32; 3], WaypointId>>;

/// The proof that a target is reached from a waypoint.
#[derive(Clone, Copy)]
pub struct ProvedTag {
    /// An index into the anchors' targets.
    pub target: usize,
    pub waypoint: WaypointId,
    aim: Aim,
    pub needs: StateAssignment,
}

/// The waypoints that anchors have reserved for one target.
#[derive(Clone, Default)]
struct Reserved {
    waypoints: Vec<WaypointId>,
    /// The target was tagged before the edits. It gets no new search, which could tag a waypoint far from them.
    is_final: bool,
}

/// Adds the tags, sets the goal's waypoint, and says why each control that has no tag has none.
pub fn add(level: &mut Level, numbered: &NumberedGraph) -> Vec<ProvedTag> {
    let targets = &numbered.anchors.targets;
    let tree = if targets.is_empty() { RTree::new() } else { waypoint_tree(level) };
    let by_target: Vec<Vec<ProvedTag>> = reserved_waypoints(numbered)
        .par_iter()
        .enumerate()
        .map(|(target, reserved)| prove_target(numbered, &tree, target, reserved))
        .collect();
    for (target, proved) in targets.iter().zip(&by_target) {
        let is_objective =
            matches!(&target.subject, Subject::HealthCharger | Subject::ArmorCharger | Subject::Place(_));
        if proved.is_empty() && is_objective && !target.is_goal() {
            level.omissions.unreached_objectives.push(target.entity.clone());
        }
        record_bounds(level, target);
        for tag in proved {
            record(level, numbered, target, tag);
        }
    }
    if let Some(goal) = &mut level.goal {
        let index = level.waypoints.iter().position(|waypoint| waypoint.has(&Tag::Goal));
        goal.waypoint = index.map(|index| WaypointId(index as u32));
    }
    explain_untagged_controls(level);
    by_target.concat()
}

fn waypoint_tree(level: &Level) -> WaypointTree {
    let waypoints = level.waypoints.iter().zip((0..).map(WaypointId));
    RTree::bulk_load(
        waypoints.map(|(waypoint, id)| GeomWithData::new(waypoint.position.to_array(), id)).collect(),
    )
}

/// Indexed by target.
fn reserved_waypoints(numbered: &NumberedGraph) -> Vec<Reserved> {
    let mut reserved = vec![Reserved::default(); numbered.anchors.targets.len()];
    for (anchor, waypoint) in numbered.anchors_with_waypoints() {
        if let AnchorKind::Proved { target, .. } = anchor.kind {
            reserved[target].is_final = true;
        }
        if let AnchorKind::Interaction(target) | AnchorKind::Proved { target, .. } = anchor.kind
            && let Some(waypoint) = waypoint
            && !reserved[target].waypoints.contains(&waypoint)
        {
            reserved[target].waypoints.push(waypoint);
        }
    }
    reserved
}

fn prove_target(
    numbered: &NumberedGraph,
    tree: &WaypointTree,
    index: usize,
    reserved: &Reserved,
) -> Vec<ProvedTag> {
    let (world, target) = (numbered.map_world.world(), &numbered.anchors.targets[index]);
    let prove = |waypoint: WaypointId| {
        let (aim, needs) = target.prove(world, numbered.spot(waypoint))?;
        Some(ProvedTag { target: index, waypoint, aim, needs })
    };
    let mut proved: Vec<ProvedTag> = reserved.waypoints.iter().copied().filter_map(prove).collect();
    let is_shot_button = target.means == Activation::Shoot && matches!(target.subject, Subject::Button(_));
    if reserved.is_final || (!proved.is_empty() && !is_shot_button) {
        return proved;
    }

    let bounds = target.surroundings(world);
    let mut near: Vec<WaypointId> = tree
        .locate_in_envelope(AABB::from_corners(bounds.min.to_array(), bounds.max.to_array()))
        .map(|entry| entry.data)
        .filter(|id| !reserved.waypoints.contains(id))
        .collect();
    near.sort_by_key(|id| (numbered.spot(*id).position.distance(target.bounds.centre()).to_bits(), *id));
    if is_shot_button {
        let mut cache = SightCache::default();
        near.retain(|id| target.may_be_seen(world, numbered.spot(*id), &mut cache));
        let mut shots_by_zone = FxHashMap::<u32, usize>::default();
        for &id in &near {
            let shots =
                shots_by_zone.entry(numbered.survey.zones.zone(numbered.vertex(id).node)).or_default();
            if *shots < EXTRA_SHOTS_PER_ZONE
                && let Some(shot) = prove(id).filter(|shot| target.when.implies(&shot.needs))
            {
                *shots += 1;
                proved.push(shot);
            }
        }
    }
    if proved.is_empty() {
        // The nearest waypoint from which it needs nothing is best, and otherwise the nearest of all.
        let mut tries = near.into_iter().take(MAX_TRIES).filter_map(prove).peekable();
        let nearest = tries.peek().copied();
        proved.extend(tries.find(|tag| tag.needs.is_empty()).or(nearest));
    }
    proved
}

fn record_bounds(level: &mut Level, target: &Target) {
    let control = match target.subject {
        Subject::Button(index) => &mut level.buttons[index as usize],
        Subject::Trigger(index) => &mut level.triggers[index as usize],
        _ => return,
    };
    let Bounds { min, max } = Bounds::around(control.bounds.into_iter().flatten()).union(target.bounds);
    control.bounds =
        Some([min.floor(), max.ceil()].map(|corner| corner.clamp(Vec3::splat(-1e5), Vec3::splat(1e5)) + 0.0));
}

/// Writes a tag on its waypoint, and the waypoint on its button, trigger or box.
fn record(level: &mut Level, numbered: &NumberedGraph, target: &Target, proved: &ProvedTag) {
    let ProvedTag { waypoint: id, aim, .. } = *proved;
    let needs = numbered.map_world.needs(&proved.needs);
    let add_waypoint = |control: &mut Control| {
        if let Err(index) = control.waypoints.binary_search(&id) {
            control.waypoints.insert(index, id);
        }
    };
    let tag = match target.subject.clone() {
        Subject::Button(button) => {
            add_waypoint(&mut level.buttons[button as usize]);
            if target.means == Activation::Shoot {
                let range = target.shot_range(numbered.map_world.world(), numbered.spot(id), aim);
                Tag::SeeButton { button, aim, range, needs }
            } else {
                Tag::Button { button, aim, needs }
            }
        }
        Subject::Trigger(trigger) => {
            add_waypoint(&mut level.triggers[trigger as usize]);
            let from_outside = target.is_touched_from_outside(numbered.map_world.world(), numbered.spot(id));
            Tag::Trigger { trigger, by: target.means, aim, from_outside, needs }
        }
        Subject::Box(index) => {
            level.boxes[index as usize].waypoint.get_or_insert(id);
            Tag::Box { index }
        }
        Subject::HealthCharger => Tag::HealthCharger { aim },
        Subject::ArmorCharger => Tag::ArmorCharger { aim },
        Subject::Place(tag) => tag,
    };
    let tags = &mut level.waypoints[id.index()].tags;
    if !tags.contains(&tag) {
        tags.push(tag);
    }
}

fn explain_untagged_controls(level: &mut Level) {
    // A trigger that a link passes through needs no waypoint.
    let mut is_touched = vec![false; level.triggers.len()];
    for trigger in level.links.iter().flat_map(|link| &link.touches) {
        is_touched[*trigger as usize] = true;
    }
    let triggers = level.triggers.iter_mut().zip(is_touched);
    let untouched = triggers.filter(|(_, is_touched)| !is_touched).map(|(trigger, _)| trigger);
    for control in level.buttons.iter_mut().chain(untouched).filter(|control| control.waypoints.is_empty()) {
        control.untagged = Some(if level.devices[control.device.index()].states == [DeviceState::Gone] {
            SkipReason::Absent
        } else if control.by.is_empty() {
            SkipReason::NotForPlayers
        } else {
            SkipReason::OutOfReach
        });
    }
}
