//! Exits that would do nothing in the game.

use glam::Vec3;
use waysmith_files::closest_name;
use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{UnmodelledReason, coordinates};
use waysmith_map::{EntityKey, Map};
use waysmith_navgen::inspect::{Ending, EndingKind, ExitFault};

use crate::context::CheckContext;
use crate::wording::{TRY_IT, entity, located, quoted};
use crate::{Finding, MapReport, Rule, Severity, Verdict};

/// Adds the findings for the onward exits. If the goal is among them, reaching it finishes nothing.
pub fn add_broken(context: &CheckContext, report: &mut MapReport) {
    let goal = context.level.goal.as_ref().and_then(|goal| goal.device);
    for exit in context.survey.ends.endings.iter().filter(|exit| exit.is_live) {
        let Some(fault) = context.survey.exit_fault(exit) else {
            if goal == Some(exit.device)
                && !context.harmless.has(exit.label.entity)
                && let Some(doubt) = may_change(context, exit).or_else(|| may_be_unseen(context, exit))
            {
                put_in_doubt(
                    report,
                    uncertain(exit.label.position, &format!(": {doubt}"), TRY_IT)
                        .settled_if_harmless(context, Some(&exit.label)),
                );
            }
            continue;
        };
        let works_at_times = matches!(fault, ExitFault::OutsideVolume { is_always: false, .. });
        let is_goal = goal == Some(exit.device);
        let doubt = if works_at_times {
            Some("players who fire it elsewhere may be inside".into())
        } else if is_goal {
            doubt(context, exit)
        } else {
            Some("it is not the goal, and may be a leftover".into())
        };
        let finding = finding(context.map, exit, fault).with_doubt(doubt);
        if is_goal && finding.severity == Severity::Error {
            report.verdict = Verdict::Unsolvable;
            report.solution = None;
            report.findings.retain(|finding| finding.code != Rule::Undecided);
        } else if is_goal && !works_at_times && !context.harmless.has(exit.label.entity) {
            put_in_doubt(
                report,
                uncertain(finding.position, "", &finding.remedy)
                    .settled_if_harmless(context, Some(&exit.label)),
            );
        }
        report.findings.push(finding);
    }
}

fn uncertain(position: Vec3, reason: &str, remedy: &str) -> Finding {
    Finding::new(
        Rule::Undecided,
        position,
        format!("players reach the exit, but it may do nothing{reason}"),
        remedy,
    )
}

fn put_in_doubt(report: &mut MapReport, finding: Finding) {
    if report.verdict == Verdict::Solvable {
        report.verdict = Verdict::Unknown;
        report.findings.push(finding);
    }
}

/// Why an exit may work after all.
fn doubt(context: &CheckContext, exit: &Ending) -> Option<String> {
    if let Some(instance) = context.map.missing_instances.first() {
        return Some(format!(
            "the instance {} is missing, and may have what it lacks",
            quoted(instance.text("file"))
        ));
    }
    may_change(context, exit)
}

/// Without a transition volume, the game asks that the player's part of the map can be seen from the landmark.
fn may_be_unseen(context: &CheckContext, exit: &Ending) -> Option<String> {
    let landmark = context.survey.hidden_landmark(exit)?;
    Some(format!("{} is walled in, and there is no transition volume", entity(&landmark)))
}

/// What may give an exit other keys, or another landmark, while the map runs.
fn may_change(context: &CheckContext, exit: &Ending) -> Option<String> {
    let landmark = context.map_world.entity(&exit.label).text("landmark");
    if exit.kind == EndingKind::Exit && context.map_world.entity_io().changes.concern(landmark) {
        return Some(format!(
            "an output or a template may remove or rename what is called {}",
            quoted(landmark)
        ));
    }
    let mut unknowns = context.level.unknowns.iter();
    let rewriting =
        unknowns.find(|it| it.cause == UnmodelledReason::AddOutput && it.affects.contains(&exit.device))?;
    Some(format!("an output may change its keys: {}", quoted(&rewriting.detail)))
}

fn finding(map: &Map, exit: &Ending, fault: ExitFault) -> Finding {
    let index = exit.label.entity as usize;
    let (name, landmark) = (located(&exit.label), map.entities[index].text("landmark"));
    let at = |position, message: String, remedy: &str, key: &str| {
        let mark = EntityKey { entity: index, key: key.into(), value: None };
        let finding = Finding::new(Rule::BrokenExit, position, message, remedy);
        finding.with_entities([exit.label.clone()]).with_mark(map.entities[index].get(key).and(Some(mark)))
    };
    match fault {
        ExitFault::NoMap => {
            let message = format!("the exit {name} does nothing: it names no map");
            at(exit.label.position, message, "set its `map`", "map")
        }
        ExitFault::TooLong(key) => {
            let message =
                format!("the exit {name} does nothing: the game cuts its `{key}` off after 31 letters");
            at(exit.label.position, message, "choose a shorter name", key)
        }
        ExitFault::NoLandmark => {
            let lack = match landmark {
                "" => "it names no landmark".into(),
                _ => format!("no landmark is named {}", quoted(landmark)),
            };
            let landmarks =
                map.entities.iter().filter(|it| EntityClass::of(it).has_trait(ClassTrait::Landmark));
            let remedy = match closest_name(landmark, landmarks.map(|it| it.text("targetname"))) {
                Some(known) => format!("did you mean {}?", quoted(known)),
                None => "put a landmark of the same name into both maps, and name it in `landmark`".into(),
            };
            at(exit.label.position, format!("the exit {name} does nothing: {lack}"), &remedy, "landmark")
        }
        ExitFault::OutsideVolume { volume, feet, .. } => {
            let message = format!(
                "the exit {name} does nothing for a player who fires it at {}, outside {}",
                coordinates(feet),
                entity(&volume)
            );
            let remedy = "make the transition volume cover every place from which the exit is fired";
            at(feet, message, remedy, "landmark").with_entities([volume])
        }
    }
}
