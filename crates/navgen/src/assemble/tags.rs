//! The tags that say how to get at something, each proved from its waypoint's final position.

use glam::Vec3;
use rayon::prelude::*;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;
use waysmith_level::{Activation, Aim, Control, DeviceState, Level, SkipReason, Tag, WaypointId};
use waysmith_physics::{SightCache, StateAssignment};
use waysmith_sim::{Subject, Target};

use super::Numbered;
use crate::anchors::Purpose;

/// A button that can be shot is tagged on no more waypoints of one zone than this.
const MOST_SHOTS_FROM_A_ZONE: usize = 4;
/// How many of the nearest waypoints are tried for something that has none of its own.
const MOST_TRIES: usize = 12;

type Proved = (WaypointId, Aim, StateAssignment);
type Index = RTree<GeomWithData<[f32; 3], WaypointId>>;

/// A tag that says how to get at the target with this index.
pub struct ProvedTag {
    pub target: usize,
    pub waypoint: WaypointId,
    pub needs: StateAssignment,
}

pub fn add(level: &mut Level, numbered: &Numbered) -> Vec<ProvedTag> {
    let targets = &numbered.anchors.targets;
    let mut reserved = vec![Vec::new(); targets.len()];
    // What was tagged before the edits gets no new search, which could tag a waypoint far from them.
    let mut is_settled = vec![false; targets.len()];
    for (anchor, home) in numbered.anchors.placed.iter().zip(&numbered.homes) {
        if let Purpose::Proved { target, .. } = anchor.purpose {
            is_settled[target] = true;
        }
        if let (Purpose::Errand(target) | Purpose::Proved { target, .. }, Some(home)) =
            (&anchor.purpose, home)
            && !reserved[*target].contains(home)
        {
            reserved[*target].push(*home);
        }
    }
    let points = level
        .waypoints
        .iter()
        .zip(0..)
        .map(|(at, id)| GeomWithData::new(at.position.to_array(), WaypointId(id)));
    let index = RTree::bulk_load(points.filter(|_| !targets.is_empty()).collect());
    let proved: Vec<Vec<Proved>> = targets
        .par_iter()
        .zip(reserved)
        .zip(is_settled)
        .map(|((target, reserved), is_settled)| {
            waypoints_for(numbered, &index, target, &reserved, is_settled)
        })
        .collect();

    let mut tags = Vec::new();
    for (number, (target, proved)) in targets.iter().zip(proved).enumerate() {
        tags.extend(proved.iter().map(|&(waypoint, _, needs)| ProvedTag { target: number, waypoint, needs }));
        let is_place =
            matches!(&target.subject, Subject::HealthCharger | Subject::ArmorCharger | Subject::Place(_));
        if proved.is_empty() && is_place && !target.is_goal() {
            level.omissions.unreached_objectives.push(target.entity.clone());
        }
        proved.into_iter().for_each(|proved| record(level, numbered, target, proved));
    }
    if let Some(goal) = &mut level.goal {
        goal.waypoint = level
            .waypoints
            .iter()
            .position(|waypoint| waypoint.has(&Tag::Goal))
            .map(|id| WaypointId(id as u32));
    }
    give_reasons(level);
    tags
}

fn waypoints_for(
    numbered: &Numbered,
    index: &Index,
    target: &Target,
    reserved: &[WaypointId],
    is_settled: bool,
) -> Vec<Proved> {
    let world = numbered.field.world();
    let prove = |id: WaypointId| target.prove(world, numbered.spot(id)).map(|(aim, needs)| (id, aim, needs));
    let mut proved: Vec<Proved> = reserved.iter().copied().filter_map(prove).collect();
    let wants_more = target.means == Activation::Shoot && matches!(target.subject, Subject::Button(_));
    if is_settled || (!proved.is_empty() && !wants_more) {
        return proved;
    }
    let (space, middle): (_, Vec3) = (target.surroundings(world), target.bounds.centre());
    let within = index.locate_in_envelope(AABB::from_corners(space.min.to_array(), space.max.to_array()));
    let mut near: Vec<WaypointId> =
        within.map(|point| point.data).filter(|id| !reserved.contains(id)).collect();
    near.sort_by_key(|id| (numbered.spot(*id).position.distance(middle).to_bits(), *id));
    if wants_more {
        let (mut cache, mut counts) = (SightCache::default(), FxHashMap::<u32, usize>::default());
        near.retain(|id| target.may_be_seen(world, numbered.spot(*id), &mut cache));
        for &id in &near {
            let (zones, node) = (&numbered.survey.zones, numbered.graph[numbered.order[id.index()]].node);
            let count = counts.entry(zones.zone(node)).or_insert(1);
            let shot = (*count < MOST_SHOTS_FROM_A_ZONE).then(|| prove(id)).flatten();
            proved.extend(shot.filter(|(.., needs)| target.when.implies(needs)).inspect(|_| *count += 1));
        }
    }
    if proved.is_empty() {
        let mut tries = near.into_iter().take(MOST_TRIES).filter_map(prove).peekable();
        let first = tries.peek().copied();
        proved.extend(tries.find(|(.., needs)| needs.is_empty()).or(first));
    }
    proved
}

fn record(level: &mut Level, numbered: &Numbered, target: &Target, (id, aim, needs): Proved) {
    let needs = numbered.field.needs(&needs);
    let note = |control: &mut Control| {
        if let Err(place) = control.waypoints.binary_search(&id) {
            control.waypoints.insert(place, id);
        }
    };
    let tag = match target.subject.clone() {
        Subject::Button(button) => {
            note(&mut level.buttons[button as usize]);
            if target.means == Activation::Shoot {
                Tag::SeeButton { button, aim, needs }
            } else {
                Tag::Button { button, aim, needs }
            }
        }
        Subject::Trigger(trigger) => {
            note(&mut level.triggers[trigger as usize]);
            Tag::Trigger { trigger, by: target.means, aim, needs }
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
    tags.extend((!tags.contains(&tag)).then_some(tag));
}

fn give_reasons(level: &mut Level) {
    let mut is_touched = vec![false; level.triggers.len()];
    level
        .links
        .iter()
        .flat_map(|link| &link.touches)
        .for_each(|trigger| is_touched[*trigger as usize] = true);
    let triggers = level
        .triggers
        .iter_mut()
        .zip(is_touched)
        .filter(|(_, is_touched)| !is_touched)
        .map(|(trigger, _)| trigger);
    for control in level.buttons.iter_mut().chain(triggers).filter(|control| control.waypoints.is_empty()) {
        control.untagged = Some(if level.devices[control.device.index()].states == [DeviceState::Gone] {
            SkipReason::Absent
        } else if control.by.is_empty() {
            SkipReason::NotForPlayers
        } else {
            SkipReason::OutOfReach
        });
    }
}
