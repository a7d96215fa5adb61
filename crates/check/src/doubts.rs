//! Whether something unmodelled might make a finding wrong. Each function returns a clause that names the first
//! such thing, or `None` if the finding is certain.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{ClassFamily, EntityClass};
use waysmith_level::{EntityRef, UnmodelledEntity, WaypointId};
use waysmith_map::{Bounds, Entity};
use waysmith_navgen::inspect::{Gap, Obstruction};

use crate::blind_spots::{BlindSpotKind, MOVER_REACH, PROP_REACH, describe_unmodelled, is_within};
use crate::context::CheckContext;
use crate::wording::{entity, quoted};

/// The most that a pile of loose objects adds to a jump.
const TALLEST_PILE: f32 = 96.0;

/// What might move an entity that is in the way, or get players past it.
pub fn at_entity(context: &CheckContext, label: &EntityRef) -> Option<String> {
    let (level, own) = (context.level, &context.map.entities[label.entity as usize]);
    let affects = |it: &&UnmodelledEntity| {
        it.affects.iter().any(|device| level.devices[device.index()].label == *label)
    };
    let is_animated = context.blind_spots().is_animated(label);
    let names_it = |other: &Entity| {
        other.pairs().any(|(key, value)| {
            !["targetname", "parentname"].contains(&key) && !value.contains('*') && own.is_named(value)
        })
    };
    let is_foreign = |other: &Entity| !EntityClass::of(other).is_known();
    (level.unknowns.iter().find(affects).map(|unknown| describe_unmodelled(context.level, unknown)))
        .or_else(|| is_animated.then(|| format!("{} is animated, which is not modelled", entity(label))))
        .or_else(|| {
            let other = context.map.entities.iter().position(|other| is_foreign(other) && names_it(other))?;
            Some(format!("{} names it, and is not modelled", entity(&context.map_world.label(other))))
        })
        .or_else(|| {
            let is_physical = EntityClass::of(own).family == ClassFamily::PhysicsBrush;
            is_physical.then(|| format!("physics may free {}", entity(label)))
        })
        .or_else(|| context.blind_spots().local(label.position))
        .or_else(|| {
            let instance = level.omissions.missing_instances.first().filter(|_| !label.name.is_empty())?;
            Some(format!("the instance {} was not found, and may send outputs to it", quoted(&instance.file)))
        })
}

/// What might help players up a wall or over a gap.
pub fn at_move(context: &CheckContext, position: Vec3, height: f32) -> Option<String> {
    let is_low = height <= context.jump.height + TALLEST_PILE;
    context.blind_spots().local(position).or_else(|| {
        context
            .blind_spots()
            .find(BlindSpotKind::Loose, |bounds| is_low && is_within(bounds, MOVER_REACH, position))
    })
}

/// What might join the two sides of a gap.
pub fn at_gap(context: &CheckContext, gap: &Gap) -> Option<String> {
    let (height, is_open) = match gap.obstruction {
        Obstruction::Unproved => {
            return Some("a better player than the simulated one may make that move".into());
        }
        Obstruction::Ladder
            if context
                .faulty_ladders
                .iter()
                .all(|it| it.position.xy().distance(gap.nearest.xy()) > PROP_REACH.x) =>
        {
            return Some("a better player than the simulated one may get on and off it".into());
        }
        Obstruction::Ledge(height) | Obstruction::Slope(height) | Obstruction::Distance(height) => {
            (height, true)
        }
        Obstruction::Gap(..) | Obstruction::Hazard(_) | Obstruction::Fall(_) => (0.0, true),
        _ => (f32::INFINITY, false),
    };
    let far_side = Bounds::around(gap.beyond.iter().copied());
    let joins = |bounds: Bounds, reach: Vec3| {
        let sees = |feet: Vec3| {
            let (head, mut lifts) = (feet + Vec3::Z * 64.0, [16.0, reach.z / 2.0].into_iter());
            is_within(bounds, reach, feet)
                && lifts.any(|lift| context.survey.is_line_free(head, bounds.centre() + Vec3::Z * lift))
        };
        bounds.grown(reach).touches(&far_side)
            && gap.beyond.iter().copied().any(sees)
            && context.survey.floor_within(bounds.grown(reach)).any(|(feet, _)| sees(feet))
    };
    let is_unread = is_open && context.level.omissions.unread_prop_version.is_some();
    let is_beside_gap = |bounds: Bounds| is_open && is_within(bounds, PROP_REACH, gap.nearest);
    (at_move(context, gap.nearest, height))
        .or_else(|| {
            context
                .blind_spots()
                .find(BlindSpotKind::Prop, |bounds| is_beside_gap(bounds) || joins(bounds, PROP_REACH))
        })
        .or_else(|| context.blind_spots().find(BlindSpotKind::Local, |bounds| joins(bounds, MOVER_REACH)))
        .or_else(|| {
            context
                .blind_spots()
                .find(BlindSpotKind::Push, |bounds| is_beside_gap(bounds) || joins(bounds, PROP_REACH))
        })
        .or_else(|| context.blind_spots().find(BlindSpotKind::Boost, |_| is_open))
        .or_else(|| is_unread.then(|| "the map's static props were not read".into()))
}

/// What might get players off some floor, or cover it. `is_its` picks the waypoints on that floor.
pub fn on_floor(
    context: &CheckContext,
    floor: &[Vec3],
    is_its: impl Fn(WaypointId) -> bool,
) -> Option<String> {
    let (level, all) = (context.level, Bounds::around(floor.iter().copied()));
    let near = |reach: Vec3| {
        move |bounds: Bounds| {
            bounds.grown(reach).touches(&all) && floor.iter().any(|at| is_within(bounds, reach, *at))
        }
    };
    let mut controls = level.buttons.iter().chain(&level.triggers).filter(|control| {
        control.waypoints.iter().copied().any(&is_its)
            || near(Vec3::splat(32.0))(context.map_world.bounds(control.label.entity as usize))
    });
    (controls.find_map(|control| control.unknowns.first()))
        .map(|unknown| describe_unmodelled(context.level, &level.unknowns[*unknown as usize]))
        .or_else(|| context.blind_spots().find(BlindSpotKind::Prop, near(PROP_REACH)))
        .or_else(|| context.blind_spots().find(BlindSpotKind::Loose, near(Vec3::new(32.0, 32.0, 96.0))))
        .or_else(|| context.blind_spots().find(BlindSpotKind::Local, near(PROP_REACH)))
        .or_else(|| {
            level.omissions.unread_prop_version.map(|_| "the map's static props were not read".into())
        })
}
