//! Naming the cause of a blocked route by trying the map without each suspect.

use waysmith_game::ASSUMED_EVENT_CLASS;
use waysmith_map::Contents;
use waysmith_navgen::{GenerateError, GenerateInput};

use super::picks::{self, Check};
use super::{Variant, events, lenient};
use crate::finding::Finding;
use crate::report::{MapReport, Verdict};
use crate::rule::Rule;
use crate::suspects::{Repair, Suspect};

/// Each takes a check of the whole map.
const MAX_TRIED: usize = 4;

/// `report` is that of `variant`.
pub fn name_cause(
    input: GenerateInput,
    variant: &Variant,
    report: &mut MapReport,
    check: &mut Check,
) -> Result<(), GenerateError> {
    let is_decided = report.verdict == Verdict::Unsolvable;
    let suspects =
        std::mem::take(&mut report.suspects).into_iter().filter(|it| is_decided || it.is_plain_mistake);
    for suspect in suspects.take(MAX_TRIED) {
        let (repaired, _) = lenient::of(input, &repaired(variant, &suspect.repair));
        if picks::check(&repaired, check)?.verdict == Verdict::Solvable {
            blame(report, suspect);
            break;
        }
    }
    Ok(())
}

fn repaired(variant: &Variant, repair: &Repair) -> Variant {
    let mut variant = Variant { is_trial: true, ..variant.clone() };
    match repair {
        Repair::RemoveBrush(index) => variant.map.models[0][*index].contents = Contents::default(),
        Repair::SetKey(entity, key, value) => {
            let old = variant.map.entities[*entity].text(key).to_owned();
            // The leaves of a door share a name, and exits a landmark.
            for own in variant.map.entities.iter_mut().filter(|it| it.text(key) == old) {
                *own = std::mem::take(own).replacing(key, value);
            }
        }
        Repair::Operate(position, name, inputs) => {
            let event = events::at(ASSUMED_EVENT_CLASS, *position);
            variant.map.entities.push(
                inputs
                    .iter()
                    .fold(event, |event, input| event.with("ontrigger", format!("{name},{input},0,-1"))),
            );
        }
    }
    variant
}

/// Where the goal is proved to be out of reach, the suspect takes the place of the likeliest obstacle.
fn blame(report: &mut MapReport, Suspect { finding, .. }: Suspect) {
    let finding = finding.with_notes(["simulated players reach the goal once that is repaired".into()]);
    report.findings.retain(|it| {
        !matches!(it.code, Rule::MissingTarget | Rule::BrokenExit)
            || it.mark.is_none()
            || it.mark != finding.mark
    });
    let Some(proved) =
        report.findings.iter_mut().find(|it| it.code == Rule::GoalUnreachable && it.doubt.is_none())
    else {
        let message = format!("the only known way to finish the map is blocked: {}", finding.message);
        return report.findings.push(Finding { message, ..finding });
    };
    let message = format!("the goal cannot be reached: {}", finding.message);
    *proved = Finding { code: Rule::GoalUnreachable, message, ..finding };
}
