//! Random picks. Where one leaves the verdict unknown, the map is checked once for each case that it may begin with.

use itertools::Itertools;
use waysmith_entity_io::connections;
use waysmith_game::PICKS_KEY;
use waysmith_level::EntityRef;
use waysmith_navgen::GenerateError;

use super::Variant;
use crate::finding::Finding;
use crate::report::{MapReport, Verdict};
use crate::rule::{Rule, RuleGroup};
use crate::wording::entity;

/// How many variants of one map are checked for its picks.
const MAX_VARIANTS: usize = 32;

pub type Check<'a> = dyn FnMut(&Variant) -> Result<MapReport, GenerateError> + 'a;

pub fn check(variant: &Variant, check: &mut Check) -> Result<MapReport, GenerateError> {
    explore(variant, check, &mut { MAX_VARIANTS })
}

fn explore(variant: &Variant, check: &mut Check, left: &mut usize) -> Result<MapReport, GenerateError> {
    let mut report = check(variant)?;
    let pick = report.findings.iter().find_map(|finding| finding.random_pick.clone());
    let Some(pick) = pick.filter(|_| report.verdict == Verdict::Unknown) else { return Ok(report) };
    let mut cases = cases_of(variant, &pick);
    let Some(rest) = left.checked_sub(cases.len()).filter(|_| !cases.is_empty()) else { return Ok(report) };
    *left = rest;
    let mut outcomes = Vec::new();
    for _ in 0..cases.len() {
        let mut fixed = variant.clone();
        fixed.change(pick.entity as usize, |own| own.with(PICKS_KEY, cases.iter().join(" ")));
        outcomes.push((cases[0], explore(&fixed, check, left)?));
        cases.rotate_left(1);
    }
    conclude(&mut report, &pick, outcomes);
    Ok(report)
}

/// The game picks among the cases that have a connection.
fn cases_of(variant: &Variant, pick: &EntityRef) -> Vec<u8> {
    let outputs = connections(&variant.map.entities[pick.entity as usize]);
    outputs.filter_map(|(output, ..)| output.strip_prefix("oncase")?.parse().ok()).sorted().dedup().collect()
}

/// Only what bears on the goal is taken from the outcomes, since a pickup that one pick hides another may give.
fn conclude(report: &mut MapReport, pick: &EntityRef, outcomes: Vec<(u8, MapReport)>) {
    let with_verdict = |verdict| outcomes.iter().find(move |(_, it)| it.verdict == verdict).map(|(_, it)| it);
    let chosen = with_verdict(Verdict::Unknown).or(with_verdict(Verdict::Solvable)).unwrap_or(&outcomes[0].1);
    let is_about_goal = |it: &Finding| {
        it.code == Rule::Undecided || (it.code.group() == RuleGroup::Progress && it.code != Rule::Pit)
    };
    report.findings.retain(|finding| !is_about_goal(finding));
    report.findings.extend(chosen.findings.iter().filter(|it| is_about_goal(it)).cloned());
    report.verdict = chosen.verdict;
    report.solution.clone_from(&chosen.solution);
    report.assumptions.clone_from(&chosen.assumptions);
    report.departure.clone_from(&chosen.departure);
    if with_verdict(Verdict::Solvable).is_none() {
        return;
    }
    let losses = Vec::from_iter(outcomes.iter().filter_map(|(case, outcome)| {
        let is_loss = |it: &&Finding| is_about_goal(it) && it.code != Rule::Undecided && it.doubt.is_none();
        let is_own = outcome.verdict == Verdict::Unsolvable
            || chosen.findings.iter().all(|it| it.code != Rule::SoftLock);
        Some((case, outcome.findings.iter().find(is_loss).filter(|_| is_own)?))
    }));
    let Some((_, cause)) = losses.first() else { return };
    let cases = losses.iter().map(|(case, _)| format!("OnCase{case:02}")).join(" or ");
    let message = format!("soft-lock: the goal can be lost when {} picks {cases}", entity(pick));
    let finding = Finding::new(
        Rule::SoftLock,
        cause.position,
        message,
        "have every pick leave a way on, or let players pick again",
    );
    let entities = std::iter::once(pick).chain(&cause.entities).cloned();
    report.findings.push(finding.with_entities(entities).with_notes([cause.message.clone()]));
}
