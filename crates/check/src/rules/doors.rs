//! Doors that never open, or never for long enough.

use glam::Vec3;
use itertools::Itertools;
use waysmith_level::{DeviceState, Door, SkipReason, WaypointId};
use waysmith_map::Bounds;

use crate::blockage::{Blockage, Diagnosis, Opening};
use crate::causes::{Cause, Causes};
use crate::context::CheckContext;
use crate::{Finding, Rule, doubts};

/// From the face of a door to the middle of a player who stands at it.
const DOORSTEP: f32 = 40.0;
/// A player covers this distance before any door can open and close.
const NO_RUN: f32 = 96.0;
const NARROWEST_LEAF: f32 = 16.0;

pub fn all(context: &CheckContext, causes: &mut Causes) {
    let level = context.level;
    let leaving =
        level.links.iter().filter(|link| context.is_reachable(link.from) && !context.is_reachable(link.to));
    for link in leaving.filter(|link| !link.needs.is_empty()) {
        let mut blockage = Blockage::of_link(context, &context.reachable, link);
        if blockage.opening == Opening::Timed && !causes.explains(&blockage.cause, None) {
            let partner = level.goal.is_none().then(|| "another player may activate it".into());
            let at_door = opened_at_door(context, &blockage);
            blockage.doubt = blockage.doubt.or(partner).or(at_door);
            causes.add(
                Some(blockage.cause.clone()),
                blockage.finding(Rule::TimedDoor, "nobody can get through in time"),
            );
        }
    }
    for (door, _) in stuck(context).filter(|(door, _)| !is_scenery(context, door)) {
        let (cause, stuck) = (Cause::Entity(door.label.entity), Diagnosis::of_obstacle(context, &door.label));
        // An output that misses the door has a finding of its own.
        if !causes.explains(&cause, None) && stuck.mark.is_none() {
            let remedy =
                format!("{}; if it is scenery, make it a func_detail or a prop_static", stuck.remedy);
            let finding = Finding::new(Rule::StuckDoor, door.label.position, stuck.description, remedy)
                .with_entities([door.label.clone()])
                .with_entities(stuck.entities);
            causes.add(Some(cause), finding.with_doubt(doubts::at_entity(context, &door.label)));
        }
    }
}

/// Where there is no run to speak of, time is not what stops the simulated player. The door may swing into the way.
fn opened_at_door(context: &CheckContext, blockage: &Blockage) -> Option<String> {
    let mut places = blockage.openers.iter().flat_map(|(_, places)| places);
    let is_at_door = |id: &WaypointId| {
        context.is_reachable(*id) && context.position(*id).distance(blockage.position) <= NO_RUN
    };
    places.any(is_at_door).then(|| "it is opened from so near that a player may well get through".into())
}

/// The doors that stay closed between floor that players get to and other floor, each with a point on either side.
/// Of a double door, one leaf is given.
pub fn stuck<'a>(context: &'a CheckContext) -> impl Iterator<Item = (&'a Door, [Vec3; 2])> {
    let is_stuck = |door: &Door| {
        door.start == DeviceState::Closed
            && matches!(door.untagged, Some(SkipReason::StaysLocked | SkipReason::NeverMoves))
    };
    let doors = context
        .level
        .doors
        .iter()
        .zip(waysmith_puzzle::first_leaves(context.level))
        .filter(move |(door, _)| is_stuck(door));
    let placed = doors.filter_map(|(door, first)| Some((door, doorsteps(context, door)?, first)));
    placed.unique_by(|(.., first)| *first).map(|(door, sides, _)| (door, sides))
}

/// A locked door that has no name is there to rattle, and one that has a parent is often a wall of a lift.
fn is_scenery(context: &CheckContext, door: &Door) -> bool {
    let has_parent = !context.map.entities[door.label.entity as usize].text("parentname").is_empty();
    door.label.name.is_empty() && (door.locked || has_parent)
}

fn doorsteps(context: &CheckContext, door: &Door) -> Option<[Vec3; 2]> {
    let bounds = Bounds::around(door.bounds);
    let (size, middle) = (bounds.size(), bounds.centre());
    let axis = size.min_position();
    let way = Vec3::AXES[axis] * (size[axis] / 2.0 + DOORSTEP);
    let sill = if way.z > 0.0 { middle } else { middle.with_z(bounds.min.z + 16.0) };
    let sides = [sill + way, sill - way];
    let is_open = |side: &Vec3| {
        context.survey.is_line_free(*side, side.move_towards(sill, DOORSTEP - 1.0))
            && context.survey.has_room(*side)
            && context.survey.has_floor(*side)
    };
    let is_reached =
        |side: &Vec3| context.survey.waypoint_below(*side).is_some_and(|id| context.is_reachable(id));
    let breadth = size.element_sum() - size[axis] - size.max_element();
    let is_doorway = size.max_element() > context.level.player.crouched_height && breadth >= NARROWEST_LEAF;
    (is_doorway && sides.iter().all(is_open) && sides.iter().any(is_reached)).then_some(sides)
}
