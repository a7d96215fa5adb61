//! What the formats share.

use serde::Serialize;

use crate::Finding;

/// A report or an answer, as its schema describes it.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a report has only string keys") + "\n"
}

/// All that a finding says besides its message, a line for each part.
pub fn details(finding: &Finding) -> Vec<String> {
    let Finding { setpos, plan, notes, doubt, remedy, .. } = finding;
    let mut lines = detail_lines(setpos, plan, notes, doubt.as_deref(), Some(remedy));
    if let Some(toml) = &finding.settled_by {
        // Below a table, a key would belong to that.
        let place = if toml.starts_with('[') { "to" } else { "at the top of" };
        lines.push(format!("to settle it, add {place} MAP.toml:"));
        lines.extend(toml.lines().map(|line| format!("  {line}")));
    }
    lines
}

pub fn detail_lines(
    setpos: &str,
    plan: &[String],
    notes: &[String],
    doubt: Option<&str>,
    remedy: Option<&str>,
) -> Vec<String> {
    let mut lines = vec![format!("at: {setpos}")];
    lines.extend(plan.iter().zip(1..).map(|(step, number)| format!("{number:>2}. {step}")));
    lines.extend(notes.iter().map(|note| format!("note: {note}")));
    lines.extend(doubt.map(|doubt| format!("unsure: {doubt}")));
    lines.extend(remedy.map(|remedy| format!("help: {remedy}")));
    lines
}

/// With no leading `./`, as code hosts know their files.
pub fn portable(path: &str) -> String {
    path.trim_start_matches("./").into()
}
