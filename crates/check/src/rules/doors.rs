//! Doors that never open, or never for long enough.

use glam::Vec3;
use waysmith_level::{Door, Reason, State};
use waysmith_map::Bounds;

use crate::blockage::{Blockage, stuck_words};
use crate::case::Case;
use crate::causes::{Cause, Causes};
use crate::{Finding, Rule};

/// From the face of a door to the middle of a player who stands at it.
const DOORSTEP: f32 = 40.0;

pub fn all(case: &Case, causes: &mut Causes) {
    let level = case.level;
    let leaving = level.links.iter().filter(|link| case.is_attained(link.from) && !case.is_attained(link.to));
    for link in leaving.filter(|link| !link.needs.is_empty()) {
        let mut blockage = Blockage::of_link(case, &case.attained, link);
        if blockage.is_timed && !causes.explains(&blockage.cause, None) {
            let partner = level.goal.is_none().then(|| "another player may set it off".into());
            blockage.doubt = blockage.doubt.or(partner);
            causes.add(Some(blockage.cause.clone()), blockage.finding(Rule::TimedDoor, "nobody is in time"));
        }
    }
    let is_stuck = |door: &&Door| {
        door.start == State::Closed && matches!(door.untagged, Some(Reason::StaysLocked | Reason::NeverMoves))
    };
    for door in level.doors.iter().filter(is_stuck).filter(|door| is_between_floors(case, door)) {
        let (cause, (words, others)) = (Cause::Entity(door.label.entity), stuck_words(case, &door.label));
        // An output that misses the door has a finding of its own.
        let is_miswired = others
            .iter()
            .any(|other| case.flaws.iter().any(|(mark, _)| mark.entity == other.entity as usize));
        if !causes.explains(&cause, None) && !is_miswired {
            let remedy = "wire a button or a trigger to it, or let players open it; if it is scenery, make it a func_detail or a prop_static";
            let finding = Finding::new(Rule::StuckDoor, door.label.position, words, remedy)
                .involving([door.label.clone()])
                .involving(others);
            causes.add(Some(cause), finding.doubting(case.limits().at_entity(case, &door.label)));
        }
    }
}

/// Whether players get to one side of it, and there is room on the other. Any other door is scenery.
fn is_between_floors(case: &Case, door: &Door) -> bool {
    let bounds = Bounds::around(door.bounds);
    let (size, middle) = (bounds.size(), bounds.centre());
    let axis = size.min_position();
    let is_hatch = axis == 2;
    let way = Vec3::AXES[axis] * (size[axis] / 2.0 + DOORSTEP);
    let sill = if is_hatch { middle } else { middle.with_z(bounds.min.z + 16.0) };
    let sides = [sill + way, sill - way];
    let is_open = |side: &Vec3| {
        case.survey.is_line_free(*side, side.move_towards(sill, DOORSTEP - 1.0))
            && case.survey.has_room(*side)
    };
    let is_doorway = size.max_element() > case.level.player.crouched_height
        && size.element_sum() - size[axis] - size.max_element() >= 16.0;
    is_doorway
        && sides.iter().all(|side| is_open(side) && case.survey.has_floor(*side))
        && sides.iter().any(|side| case.survey.waypoint_below(*side).is_some_and(|id| case.is_attained(id)))
}
