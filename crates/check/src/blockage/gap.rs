//! A place that no link leads to: the ledge, gap, wall or entity between it and the reachable floor.

use std::rc::Rc;

use glam::Vec3;
use waysmith_files::count;
use waysmith_game::{EntityClass, EntityRole, Keys, TouchEffect};
use waysmith_level::{Device, DeviceState, EntityRef, Mechanism};
use waysmith_map::{Bounds, Entity};
use waysmith_navgen::inspect::{Culprit, Gap, Obstruction, PlayerFit};
use waysmith_sim::JumpReach;

use super::diagnosis::{Diagnosis, WIRE_IT};
use super::{Blockage, Opening};
use crate::causes::Cause;
use crate::context::CheckContext;
use crate::wording::{brush, entity, located};
use crate::{bypass, doubts};

/// A lift that stands this near a ledge is meant to serve it.
const NEAR: f32 = 192.0;

impl Blockage {
    /// `gap` lies before the target.
    pub fn of_gap(context: &CheckContext, gap: Rc<Gap>, target: Bounds) -> Self {
        // No help gets players into something solid.
        let is_filled = gap.obstruction == Obstruction::Buried && !context.survey.has_room_in(target);
        let mut blockage = Self::of_obstruction(context, gap);
        if blockage.doubt.is_none() && !is_filled {
            blockage.doubt = bypass::to_unsurveyed(context, blockage.position, target);
        }
        blockage
    }

    pub(super) fn of_obstruction(context: &CheckContext, gap: Rc<Gap>) -> Self {
        let (description, remedy) = describe(context, &gap);
        let further = (gap.further > 0).then(|| {
            format!("the likeliest route has {} behind this one", count(gap.further, "more obstacle"))
        });
        let mut blockage = Self {
            cause: Cause::Gap(Rc::clone(&gap)),
            position: gap.nearest,
            beyond: first_floor_beyond(context, &gap),
            description,
            notes: Vec::from_iter(further),
            entities: Vec::new(),
            remedy: remedy.into(),
            doubt: doubts::at_gap(context, &gap),
            opening: Opening::Never,
            mark: None,
            brush: None,
            openers: Vec::new(),
        };
        match gap.obstruction {
            Obstruction::Entity(index) => {
                let label = context.map_world.label(index);
                blockage.blame(context, label.clone(), Diagnosis::of_obstacle(context, &label));
            }
            Obstruction::Teleport(index) => {
                let label = context.map_world.label(index);
                let stuck = Diagnosis::of_teleport(context, &label);
                let is_unexplained = stuck.is_unexplained;
                blockage.blame(context, label, stuck);
                let doubt =
                    is_unexplained.then(|| "a better player than the simulated one may get into it".into());
                blockage.doubt = blockage.doubt.take().or(doubt);
            }
            Obstruction::Trigger(index) => {
                let label = context.map_world.label(index);
                blockage.doubt = doubts::at_entity(context, &label).or(blockage.doubt.take());
                blockage.entities = vec![label];
            }
            Obstruction::Ledge(height) => blockage.add_climbing_aids(context, height),
            Obstruction::Wall | Obstruction::Pane => blockage.add_broken_teleport(context, &gap),
            _ => {}
        }
        match gap.culprit {
            Some(Culprit::Brush(index)) => {
                blockage.description += &format!("; the obstacle is {}", brush(context.map, index));
                blockage.brush = context.map.world_brush_sites.get(index).map(|it| it.site.clone());
            }
            Some(Culprit::Entity(index)) => {
                let label = context.map_world.label(index);
                blockage.description += &format!("; the obstacle is {}", located(&label));
                blockage.doubt = blockage.doubt.or_else(|| doubts::at_entity(context, &label));
                blockage.entities.push(label);
            }
            None => {}
        }
        blockage
    }

    /// `position` is where players stand before the door.
    pub fn of_stuck_door(context: &CheckContext, door: &EntityRef, position: Vec3) -> Self {
        let obstruction = Obstruction::Entity(door.entity as usize);
        Self::of_obstruction(
            context,
            Rc::new(Gap { nearest: position, obstruction, culprit: None, further: 0, beyond: Vec::new() }),
        )
    }

    fn blame(&mut self, context: &CheckContext, label: EntityRef, stuck: Diagnosis) {
        self.description = stuck.description;
        self.remedy = stuck.remedy.into();
        self.mark = stuck.mark;
        self.doubt = doubts::at_entity(context, &label).or(self.doubt.take());
        self.cause = Cause::Entity(label.entity);
        self.entities = [vec![label], stuck.entities].concat();
    }

    /// Mentions the boxes, lifts and ladders at a ledge that fail to get players up it.
    fn add_climbing_aids(&mut self, context: &CheckContext, height: f32) {
        let level = context.level;
        let usable = level.boxes.iter().filter(|it| {
            !it.no_step && it.lifted_by.and(it.waypoint).is_some_and(|id| context.is_reachable(id))
        });
        if let Some(tallest) = usable.max_by_key(|loose| loose.size.z as u32) {
            let (name, reach) = (entity(&tallest.label), context.jump.height + tallest.size.z.floor());
            self.notes.push(format!("from the top of {name}, a crouch-jump clears {reach:.0}"));
            self.doubt = self.doubt.take().or((height <= reach)
                .then(|| format!("{name} may do as a step, though no such climb was proved")));
        }
        let is_meant_to_move = |it: &&Device| !it.label.name.is_empty() && it.states != [DeviceState::Gone];
        let is_near =
            |label: &EntityRef| label.position.truncate().distance(self.position.truncate()) <= NEAR;
        let is_lift = |device: &&Device| {
            let bounds = context.map_world.bounds(device.label.entity as usize);
            matches!(device.mechanism, Mechanism::Door { .. } | Mechanism::Train { .. })
                && is_near(&device.label)
                && bounds.size().truncate().min_element() >= 32.0
                && (bounds.max.z - self.position.z) <= height + 1.0
        };
        let is_off = |it: &&Device| {
            EntityClass::named(&it.label.class).role == EntityRole::Ladder
                && it.states == [DeviceState::Off]
                && is_near(&it.label)
        };
        let lifts = level.devices.iter().filter(is_meant_to_move).filter(is_lift);
        let (still, moving): (Vec<_>, Vec<_>) = lifts.partition(|lift| lift.states.len() == 1);
        let unused = (still.first().map(|lift| ("moves", *lift))).or(level
            .devices
            .iter()
            .find(is_off)
            .map(|it| ("enables", it)));
        if let Some((verb, aid)) = unused {
            self.description += &format!(", and nothing {verb} {}", entity(&aid.label));
            self.remedy = "wire a button or a trigger to it, or add another way up".into();
            self.entities.push(aid.label.clone());
            self.cause = Cause::Entity(aid.label.entity);
        } else if let Some(lift) = moving.first() {
            self.notes.push(format!("no ride on {} gets high enough", entity(&lift.label)));
        }
    }

    /// Where nothing else suggests a route, a teleport that does not work was probably meant to be it.
    fn add_broken_teleport(&mut self, context: &CheckContext, gap: &Gap) {
        let is_broken = |(index, trigger): &(usize, &Entity)| {
            let own = context.teleporters.iter().find(|it| it.label.entity as usize == *index);
            let leads_beyond = |end: Vec3| {
                context.survey.waypoint_below(end).is_none()
                    && gap.beyond.iter().any(|place| place.distance(end) <= NEAR)
            };
            let end = context.map_world.names().find(trigger.text("target"));
            let mut floor =
                context.survey.floor_within(context.map_world.bounds(*index).grown(Vec3::splat(32.0)));
            (end.map_or(own.is_some(), |end| leads_beyond(end.origin()))
                || own.is_some_and(|it| it.fit == PlayerFit::Buried))
                && floor.next().is_some()
        };
        let mut teleports = context
            .map
            .entities
            .iter()
            .enumerate()
            .filter(|(_, it)| EntityClass::of(it).touch == TouchEffect::Teleport);
        if let Some(label) = teleports.find(is_broken).map(|(index, _)| context.map_world.label(index)) {
            let (obstacle, stuck) =
                (std::mem::take(&mut self.description), Diagnosis::of_teleport(context, &label));
            self.blame(
                context,
                label,
                Diagnosis { description: format!("{obstacle}, and {}", stuck.description), ..stuck },
            );
        }
    }
}

/// A place on the far side of a gap's obstacle with floor and room to stand.
fn first_floor_beyond(context: &CheckContext, gap: &Gap) -> Option<Vec3> {
    const CLEAR_OF_IT: f32 = 64.0;
    let floors = gap.beyond.iter().filter_map(|place| context.survey.floor_below(*place));
    let new =
        floors.filter(|feet| feet.distance(gap.nearest) >= CLEAR_OF_IT && !context.is_floor_reachable(*feet));
    new.min_by_key(|feet| feet.distance(gap.nearest).to_bits()).map(|feet| feet + Vec3::Z)
}

/// A description with the measurements, and the remedy.
fn describe(context: &CheckContext, gap: &Gap) -> (String, &'static str) {
    let is_jump =
        matches!(gap.obstruction, Obstruction::Ledge(_) | Obstruction::Slope(_) | Obstruction::Gap(..));
    let Some((modifiers, source)) = context.survey.modifiers_at(gap.nearest).filter(|_| is_jump) else {
        return describe_obstruction(context, gap.obstruction, context.jump);
    };
    let jump = JumpReach::under(&context.map_world.world().profile, modifiers);
    let (description, remedy) = describe_obstruction(context, gap.obstruction, jump);
    let change = match modifiers.disabled {
        Keys { jump: true, .. } => "taken the jump key away".into(),
        _ if modifiers.gravity != 1.0 => format!("set gravity to {} times the usual", modifiers.gravity),
        Keys { crouch: true, .. } => "taken the crouch key away".into(),
        _ => "taken the sprint key away".into(),
    };
    (format!("{description} once {} has {change}", entity(&context.map_world.label(source))), remedy)
}

fn describe_obstruction(
    context: &CheckContext,
    obstruction: Obstruction,
    jump: JumpReach,
) -> (String, &'static str) {
    let size = context.level.player;
    match obstruction {
        Obstruction::Entity(_) | Obstruction::Teleport(_) => (String::new(), WIRE_IT),
        Obstruction::Current(index) => (
            format!(
                "{} pushes players back faster than they can go there",
                entity(&context.map_world.label(index))
            ),
            "lower its `speed`, turn it round, or add a way to switch it off",
        ),
        Obstruction::Ledge(height) => (
            format!("the ledge is {height:.0} high; a crouch-jump clears {:.0}", jump.height),
            "lower the ledge, or add steps, a ladder or a box",
        ),
        Obstruction::Slope(height) => (
            format!(
                "the slope is too steep to stand on, and {height:.0} high; a crouch-jump clears {:.0}",
                jump.height
            ),
            "make it less than 45 degrees steep, or add steps",
        ),
        Obstruction::Gap(width, rise) if rise > 1.0 => (
            format!(
                "the gap is {width:.0} wide, and its far side is {rise:.0} higher; on the level, no jump clears more than {:.0}",
                jump.width
            ),
            "narrow the gap, or bridge it",
        ),
        Obstruction::Gap(width, _) => (
            format!("the gap is {width:.0} wide; no jump clears more than {:.0}", jump.width),
            "narrow the gap, or bridge it",
        ),
        Obstruction::Hazard(width) => (
            format!("the floor kills for about {width:.0} units, which is too far to jump"),
            "add a safe way round, or a way to switch the trigger_hurt off",
        ),
        Obstruction::Fall(depth) => {
            (format!("the drop is {depth:.0} deep, which kills"), "add a way down, or water to land in")
        }
        Obstruction::Opening(width, _) if width <= size.width => (
            format!("the opening is {width:.0} wide; a player needs more than {:.0}", size.width),
            "widen the opening",
        ),
        Obstruction::Opening(_, height)
            if let Some(prone) = context.map_world.world().profile.body.prone_height =>
        {
            (
                format!("the opening is {height:.0} high; a prone player needs more than {prone:.0}"),
                "make the opening higher",
            )
        }
        Obstruction::Opening(_, height) => (
            format!(
                "the opening is {height:.0} high; a crouched player needs more than {:.0}",
                size.crouched_height
            ),
            "make the opening higher",
        ),
        Obstruction::Wall => ("a wall is in the way".into(), "make a way in"),
        Obstruction::Clip => ("a player clip is in the way".into(), "remove or trim the clip brush"),
        Obstruction::Pane => {
            ("glass or a grate is in the way".into(), "make it a func_breakable, or add a way round")
        }
        Obstruction::Ladder => (
            "a ladder leads there, but players cannot use it".into(),
            "clear the way onto the ladder, and off it",
        ),
        Obstruction::Distance(distance) => {
            (format!("it is {distance:.0} from the nearest place to stand"), "move it nearer to the floor")
        }
        Obstruction::Buried => (
            "it is inside something solid, or has no floor below it".into(),
            "move it into the open, above a floor",
        ),
        Obstruction::Trigger(index) => {
            let teleports = context.map_world.trigger_effects(index).is_some_and(|it| it.teleport.is_some());
            let deed = if teleports { "teleports" } else { "kills" };
            (
                format!(
                    "{} fills the way, and {deed} whoever touches it",
                    located(&context.map_world.label(index))
                ),
                "move it, or add a way to switch it off",
            )
        }
        Obstruction::Deadly => {
            ("a trigger_hurt kills there".into(), "move it, or add a way to switch it off")
        }
        Obstruction::Unproved => (
            "no move was found that gets past this point".into(),
            "try it in the game; more room or a shorter jump makes it certain",
        ),
    }
}
