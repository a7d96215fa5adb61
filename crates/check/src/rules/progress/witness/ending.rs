//! Whether the exit that a trial fired finishes the map.

use waysmith_level::{DeviceId, Level};
use waysmith_map::Bounds;
use waysmith_navgen::inspect::{Ending, EndingKind, ExitFault};
use waysmith_sim::{FiredExit, Simulation};

use super::Setback;
use super::restriction::Restriction;
use crate::context::CheckContext;
use crate::settling;
use crate::wording::entity;
use crate::{Assumption, AssumptionKind, Finding, Rule};

/// Whether an exit is the goal, or one that works and leads on to the same map.
pub fn is_goal(context: &CheckContext, exit: DeviceId) -> bool {
    let Some(goal) = &context.level.goal else { return false };
    let Some(goal) = goal.device else {
        let volume = context.map_world.bounds(context.level.devices[exit.index()].label.entity as usize);
        return context.feet_touching(volume).touches(&Bounds::around([goal.position]));
    };
    let ends = &context.survey.ends;
    let is_as_good = |(fired, goal): (&Ending, &Ending)| !fired.is_leftover && fired.is_as_good_as(goal);
    exit == goal || ends.ending(exit).zip(ends.ending(goal)).is_some_and(is_as_good)
}

/// The first exit that has fired, apart from those that the game ignores.
pub fn first_exit(context: &CheckContext, simulation: &Simulation) -> Option<FiredExit> {
    let is_ignored = |FiredExit { device, feet, .. }: &FiredExit| {
        let fault = context.survey.ends.ending(*device).and_then(|it| context.survey.exit_fault(it));
        let label = &context.level.devices[device.index()].label;
        !is_goal(context, *device)
            && (matches!(fault, Some(ExitFault::NoLandmark | ExitFault::NoMap))
                || context.survey.missed_volume(label, *feet).is_some())
    };
    simulation.fired_exits().iter().copied().find(|exit| !is_ignored(exit))
}

/// Why the first exit that fired does not count.
pub fn misfired(context: &CheckContext, level: &Level, simulation: &Simulation) -> Option<Setback> {
    let FiredExit { device: exit, feet, .. } = first_exit(context, simulation)?;
    if !is_goal(context, exit) {
        return Some(wrong_exit(context, level, exit));
    }
    let volume = context
        .survey
        .missed_volume(&level.devices[exit.index()].label, feet)
        .filter(|it| !context.harmless.has(it.entity))?;
    let message =
        format!("a plan was found, but the player is outside {} when the exit fires", entity(&volume));
    let remedy = "make the transition volume cover every place from which the exit is fired";
    let finding = Finding::new(Rule::Undecided, feet, message, remedy)
        .settled_if_harmless(context, Some(&volume))
        .with_entities([volume]);
    Some(Setback::risk(finding, Vec::new()))
}

/// The waves of enemies, and the escape that follows them, are not simulated.
pub fn after_finale(context: &CheckContext) -> Option<Assumption> {
    let goal = context.survey.ends.ending(context.level.goal.as_ref()?.device?)?;
    (goal.kind == EndingKind::Finale).then(|| {
        Assumption::new(AssumptionKind::Finale, "players who start the finale survive it and escape")
    })
}

fn wrong_exit(context: &CheckContext, level: &Level, exit: DeviceId) -> Setback {
    let label = &level.devices[exit.index()].label;
    let message =
        format!("a plan was found, but on the way it fires {}, which ends the level", entity(label));
    let remedy = "move that exit off the route, or make it the `goal` in MAP.toml";
    let finding =
        Finding::new(Rule::Undecided, label.position, message, remedy).with_entities([label.clone()]);
    let finding = Finding { settled_by: Some(settling::goal_line(context, label)), ..finding };
    Setback::risk(finding, vec![Restriction { controls: [exit].into(), ..Restriction::default() }])
}
