//! Where the floor ends.

use std::rc::Rc;

use glam::Vec3;
use waysmith_level::{Device, Label, Mechanism, State};
use waysmith_navgen::inspect::{Gap, Hindrance};
use waysmith_wiring::Flaw;

use super::{Blockage, Opening};
use crate::case::Case;
use crate::causes::Cause;
use crate::rules::teleports::leading_nowhere;
use crate::words::{count, entity, likest, list, quoted};

/// A lift that stands this near a ledge is meant to serve it.
const NEAR: f32 = 192.0;

impl Blockage {
    pub fn of_gap(case: &Case, gap: Rc<Gap>) -> Self {
        let (words, remedy) = measured(case, gap.hindrance);
        let further = (gap.further > 0).then(|| {
            format!("the likeliest way has {} behind this one", count(gap.further, "more obstacle"))
        });
        let mut blockage = Self {
            cause: Cause::Gap(Rc::clone(&gap)),
            position: gap.nearest,
            words,
            notes: Vec::from_iter(further),
            entities: Vec::new(),
            remedy: remedy.into(),
            doubt: case.limits().at_gap(case, &gap),
            opening: Opening::Never,
            openers: Vec::new(),
        };
        match gap.hindrance {
            Hindrance::Entity(index) | Hindrance::Teleport(index) => {
                blockage.blame(case, case.field.label(index))
            }
            Hindrance::Ledge(height) => blockage.add_aids(case, height),
            Hindrance::Wall | Hindrance::Pane => blockage.add_broken_teleport(case),
            _ => {}
        }
        blockage
    }

    /// Of a door that never opens, as players meet it at a place.
    pub fn of_stuck_door(case: &Case, door: &Label, position: Vec3) -> Self {
        let hindrance = Hindrance::Entity(door.entity as usize);
        Self::of_gap(case, Rc::new(Gap { nearest: position, hindrance, further: 0, beyond: Vec::new() }))
    }

    fn blame(&mut self, case: &Case, label: Label) {
        let (words, others) = stuck_words(case, &label);
        let is_teleport = label.class == "trigger_teleport";
        self.words =
            if is_teleport { format!("{} leads there, but takes no player", entity(&label)) } else { words };
        self.doubt = case.limits().at_entity(case, &label).or(self.doubt.take());
        self.cause = Cause::Entity(label.entity);
        self.entities = [vec![label], others].concat();
    }

    /// Boxes that fall short, and lifts that never move.
    fn add_aids(&mut self, case: &Case, height: f32) {
        let level = case.level;
        let at_hand = level
            .boxes
            .iter()
            .filter(|it| it.lifted_by.and(it.waypoint).is_some_and(|id| case.is_attained(id)));
        if let Some(tallest) = at_hand.max_by_key(|loose| loose.size.z as u32) {
            let (name, reach) = (entity(&tallest.label), case.jump.height + tallest.size.z.floor());
            self.notes.push(format!("from the top of {name}, a crouch-jump clears {reach:.0}"));
            self.doubt = self.doubt.take().or((height <= reach)
                .then(|| format!("{name} may do as a step, though no such climb was proved")));
        }
        let movers = level
            .devices
            .iter()
            .filter(|it| matches!(it.mechanism, Mechanism::Door { .. } | Mechanism::Train { .. }));
        let is_meant_to_move =
            |mover: &&Device| !mover.label.name.is_empty() && mover.states != [State::Gone];
        let mut stuck = movers.filter(|mover| mover.states.len() == 1).filter(is_meant_to_move);
        let is_lift = |label: &Label| {
            let bounds = case.field.bounds(label.entity as usize);
            let is_near = bounds.centre().truncate().distance(self.position.truncate()) <= NEAR;
            is_near
                && bounds.size().truncate().min_element() >= 32.0
                && (bounds.max.z - self.position.z) <= height + 1.0
        };
        if let Some(lift) = stuck.find(|mover| is_lift(&mover.label)) {
            self.words += &format!(", and nothing moves {}", entity(&lift.label));
            self.entities.push(lift.label.clone());
            self.cause = Cause::Entity(lift.label.entity);
        }
    }

    /// Where nothing else suggests a way, a teleport that leads nowhere was probably meant to be it.
    fn add_broken_teleport(&mut self, case: &Case) {
        let mut broken = leading_nowhere(case.map, &case.teleporters);
        let in_reach = broken.find(|it| {
            case.survey
                .floor_within(case.field.bounds(it.label.entity as usize).grown(Vec3::splat(32.0)))
                .next()
                .is_some()
        });
        if let Some(teleporter) = in_reach {
            self.words += &format!(", and {} leads nowhere", entity(&teleporter.label));
            self.remedy = "give the teleport a target there, or make another way in".into();
            self.entities.push(teleporter.label.clone());
        }
    }
}

/// Why an entity never gets out of the way, and the others that are involved in that.
pub fn stuck_words(case: &Case, label: &Label) -> (String, Vec<Label>) {
    let (level, name) = (case.level, entity(label));
    let Some(door) = level.doors.iter().find(|door| door.label == *label) else {
        return (format!("{name} is in the way, and nothing removes it"), Vec::new());
    };
    let controls = (door.buttons.iter().map(|it| &level.buttons[*it as usize]))
        .chain(door.triggers.iter().map(|it| &level.triggers[*it as usize]));
    let controls =
        Vec::from_iter(controls.map(|control| control.label.clone()).filter(|other| other != label));
    let misfire = case.flaws.iter().find_map(|(mark, flaw)| match flaw {
        Flaw::NoTarget(target) if likest(target, [label.name.as_str()]).is_some() => {
            Some((mark.entity, format!("fires at {} instead", quoted(target))))
        }
        Flaw::NoInput { input, target, .. } if *target == label.entity as usize => {
            Some((mark.entity, format!("sends it {}, which it does not take", quoted(input))))
        }
        _ => None,
    });
    let reason = match (level.devices[door.device.index()].states.len(), door.locked) {
        (2.., _) => format!("{name} moves, but not out of the way"),
        (_, true) => format!("{name} is locked, and nothing unlocks it"),
        _ if controls.is_empty() => format!("nothing opens {name}"),
        _ => format!("{name} is wired to {}, but never opened", list(controls.iter().map(entity))),
    };
    match misfire.map(|(sender, deed)| (case.field.label(sender), deed)) {
        Some((sender, deed)) => {
            (format!("{reason}; {} {deed}", entity(&sender)), [controls, vec![sender]].concat())
        }
        None => (reason, controls),
    }
}

/// What is missing, and the remedy.
fn measured(case: &Case, hindrance: Hindrance) -> (String, &'static str) {
    let (jump, size) = (case.jump, case.level.player);
    match hindrance {
        Hindrance::Entity(_) => {
            (String::new(), "wire a button or a trigger to it, or let players open it themselves")
        }
        Hindrance::Teleport(_) => (String::new(), "enable it, and check its filter"),
        Hindrance::Ledge(height) => (
            format!("the ledge is {height:.0} high; a crouch-jump clears {:.0}", jump.height),
            "lower the ledge, or add steps, a ladder or a box",
        ),
        Hindrance::Slope(height) => (
            format!(
                "the slope is too steep to stand on, and {height:.0} high; a crouch-jump clears {:.0}",
                jump.height
            ),
            "make it less than 45 degrees steep, or add steps",
        ),
        Hindrance::Gap(width, rise) if rise > 1.0 => (
            format!(
                "the gap is {width:.0} wide, and its far side is {rise:.0} higher; on the level, no jump clears more than {:.0}",
                jump.width
            ),
            "narrow the gap, or bridge it",
        ),
        Hindrance::Gap(width, _) => (
            format!("the gap is {width:.0} wide; no jump clears more than {:.0}", jump.width),
            "narrow the gap, or bridge it",
        ),
        Hindrance::Hazard(width) => (
            format!("the floor kills for about {width:.0} units, which is too far to jump"),
            "add a safe way round, or a way to switch the trigger_hurt off",
        ),
        Hindrance::Fall(depth) => {
            (format!("the drop is {depth:.0} deep, which kills"), "add a way down, or water to land in")
        }
        Hindrance::Opening(width, _) if width <= size.width => (
            format!("the opening is {width:.0} wide; a player needs more than {:.0}", size.width),
            "widen the opening",
        ),
        Hindrance::Opening(_, height) => (
            format!(
                "the opening is {height:.0} high; a crouched player needs more than {:.0}",
                size.crouched_height
            ),
            "make the opening higher",
        ),
        Hindrance::Wall => ("a wall is in the way".into(), "make a way in"),
        Hindrance::Clip => ("a player clip is in the way".into(), "remove or trim the clip brush"),
        Hindrance::Pane => {
            ("glass or a grate is in the way".into(), "make it a func_breakable, or add a way round")
        }
        Hindrance::Ladder => (
            "a ladder leads there, but players cannot use it".into(),
            "clear the way onto the ladder, and off it",
        ),
        Hindrance::Distance(distance) => {
            (format!("it is {distance:.0} from the nearest place to stand"), "move it nearer to the floor")
        }
        Hindrance::Buried => (
            "it is inside something solid, or has no floor below it".into(),
            "move it into the open, above a floor",
        ),
        Hindrance::Unproved => (
            "no move was found that gets on from here".into(),
            "try it in the game; more room or a shorter jump makes it certain",
        ),
    }
}
