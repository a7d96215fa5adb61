//! A verdict is only as sure as the choice of its start and goal.

use waysmith_level::{Activation, Control, DeviceInput, Place};
use waysmith_navgen::inspect::{Ending, EndingKind};

use crate::context::CheckContext;
use crate::report::{Assumption, AssumptionKind};
use crate::wording::entity;
use crate::{Finding, MapReport, Rule, Verdict};
use crate::{settling, suspects};

/// Makes the verdict unknown if another choice might change it.
pub fn weigh(context: &CheckContext, report: &mut MapReport) {
    if let Some(command) = suspects::lost_ending(context) {
        report.verdict = Verdict::Unknown;
        let message = format!(
            "nothing leads on from this map, and {} gets no command, such as one that would end the game",
            entity(&command)
        );
        let finding = Finding::new(
            Rule::Undecided,
            command.position,
            message,
            "send it its command, remove it, or set `goal` in MAP.toml",
        );
        let settled_by = Some(format!("goal = {}", Place::Position(command.position).to_toml()));
        return report.findings.push(Finding { settled_by, ..finding.with_entities([command]) });
    }
    let train = context.survey.ends.start.as_ref().and_then(|start| start.brought_by.as_ref());
    let doubt = match report.verdict {
        Verdict::Solvable if let Some(train) = train => {
            report.assumptions.retain(|it| it.entity.as_ref() != Some(train));
            report.assumptions.push(Assumption::about(
                AssumptionKind::Arrival,
                train,
                "brings players to where this map has it",
            ));
            context.survey.ends.doubt.clone().or_else(|| rival_exit(context))
        }
        Verdict::Solvable => start_doubt(context).or_else(|| rival_exit(context)),
        Verdict::Unsolvable => {
            start_doubt(context).or_else(|| another_way(context)).or_else(|| earlier_visit(context))
        }
        Verdict::Unknown | Verdict::NoGoal => None,
    };
    let Some(doubt) = doubt else { return };
    report.verdict = Verdict::Unknown;
    for finding in &mut report.findings {
        if matches!(finding.code, Rule::GoalUnreachable | Rule::TimedDoor | Rule::TooFewPlayers) {
            *finding = finding.clone().with_doubt(Some(doubt.clone()));
        }
    }
    let position = context.level.goal.as_ref().map_or(context.default_position(), |goal| goal.position);
    let message = format!("the verdict depends on the choice of start and goal: {doubt}");
    let finding = Finding::new(Rule::Undecided, position, message, "set `starts` and `goal` in MAP.toml");
    let goal = context
        .level
        .goal
        .as_ref()
        .and_then(|goal| goal.entity.as_ref())
        .map(|it| settling::goal_line(context, it));
    let start = Place::Position(context.default_position().ceil());
    let settled_by = Some(format!("starts = [{}]\n{}", start.to_toml(), goal.unwrap_or_default()));
    report.findings.push(Finding { settled_by, ..finding });
}

/// On a later visit, doors and lifts are as players left them, and not as the map has them.
fn earlier_visit(context: &CheckContext) -> Option<String> {
    let arrival = context.input.config.arrival.as_ref()?;
    (!arrival.used_landmarks.is_empty())
        .then(|| "players have been here before, and may have opened the way then".into())
}

/// Why a place that players cannot leave may be no trap: the map may end there, or players may never get there.
pub fn doubt_on_traps(context: &CheckContext) -> Option<String> {
    let ends = &context.survey.ends;
    if ends.is_entered_from_another_map && context.level.goal.is_none() {
        return Some("the only exit leads back, so the campaign may end here; set `goal` in MAP.toml".into());
    }
    start_doubt(context).or_else(|| earlier_visit(context))
}

/// Why players may begin somewhere else.
fn start_doubt(context: &CheckContext) -> Option<String> {
    let ends = &context.survey.ends;
    if let Some(doubt) = ends.doubt.as_ref().or_else(|| ends.start.as_ref()?.doubt.as_ref()) {
        return Some(doubt.clone());
    }
    let landmark = ends.spare_landmark.as_ref()?;
    let is_apart =
        context.survey.has_floor(landmark.position) && !context.is_floor_reachable(landmark.position);
    is_apart.then(|| format!("players may arrive by {}, which has no way from the spawn", entity(landmark)))
}

/// The ending that is the goal, and the others that would work. `None` if `MAP.toml` gives the goal.
fn goal_and_others<'a>(context: &'a CheckContext) -> Option<(&'a Ending, impl Iterator<Item = &'a Ending>)> {
    let device = context.level.goal.as_ref().filter(|_| context.input.config.goal.is_none())?.device?;
    let ends = &context.survey.ends;
    let others = ends.endings.iter().filter(move |it| it.device != device && it.is_live && !it.is_leftover);
    Some((ends.ending(device)?, others))
}

/// An exit to another map, which players do not reach although it may be the way on.
fn rival_exit(context: &CheckContext) -> Option<String> {
    // Players come back from a round trip by another way, so they need not reach the other exits yet.
    let (goal, mut others) = goal_and_others(context).filter(|(goal, _)| !goal.is_round_trip)?;
    let rival = others
        .find(|it| it.kind == EndingKind::Exit && !it.is_as_good_as(goal) && !may_be_fired(context, it))?;
    Some(format!("the way on may be {}, which players do not reach", entity(&rival.label)))
}

/// Why a goal that is out of reach may not keep players from finishing the map.
fn another_way(context: &CheckContext) -> Option<String> {
    let (_, mut others) = goal_and_others(context)?;
    let other = others.find(|other| may_be_fired(context, other))?;
    Some(format!("the map may be finished by {} instead", entity(&other.label)))
}

/// Whether players may reach a control that fires an ending, or something unmodelled may fire it.
fn may_be_fired(context: &CheckContext, ending: &Ending) -> bool {
    let level = context.level;
    let fires = |control: &&Control| {
        control.device == ending.device
            || control.effects.iter().any(|it| it.device == ending.device && it.input == DeviceInput::Finish)
    };
    let is_in_reach = |control: &Control| {
        let bounds = context.map_world.bounds(control.label.entity as usize);
        control.waypoints.iter().any(|id| context.is_reachable(*id))
            || (control.by.contains(&Activation::Touch)
                && context.survey.waypoints_in(bounds).any(|id| context.is_reachable(id)))
    };
    level.buttons.iter().chain(&level.triggers).filter(fires).any(is_in_reach)
        || level.unknowns.iter().any(|unknown| unknown.affects.contains(&ending.device))
}
