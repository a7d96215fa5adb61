//! Ladders that players get to and cannot use.

use waysmith_level::coordinates;
use waysmith_navgen::inspect::{FaultyLadder, LadderFault};

use crate::causes::{Cause, Causes};
use crate::context::CheckContext;
use crate::{Finding, Rule};

pub fn all(context: &CheckContext, causes: &mut Causes) {
    for FaultyLadder { entity, position, waypoint, fault } in context.faulty_ladders.iter().cloned() {
        if !context.is_reachable(waypoint) {
            continue;
        }
        let (description, remedy) = match fault {
            LadderFault::Blocked => {
                ("has no room for a player on it".into(), "move it off the wall, and clear what stands in it")
            }
            LadderFault::NoWayOn(height) if height > context.jump.height => (
                format!("cannot be mounted: it begins {height:.0} above the floor"),
                "extend it down to the floor",
            ),
            LadderFault::NoWayOn(_) => ("cannot be mounted".into(), "clear the floor before it"),
            LadderFault::NoWayOff => (
                "cannot be left anywhere above its foot".into(),
                "extend it past the upper floor, and leave room to step off; an entity ladder needs an info_ladder_dismount",
            ),
        };
        let finding = Finding::new(
            Rule::BrokenLadder,
            position,
            format!("the ladder at {} {description}", coordinates(position)),
            remedy,
        );
        causes.add_root(
            Cause::Ladder(position),
            finding.with_entities(entity).with_doubt(context.blind_spots().solid_near(position)),
        );
    }
}
