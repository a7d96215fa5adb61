//! Which findings count, and as what: the levels of rules, and waivers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
use waysmith_files::{InputError, TomlKind};
use waysmith_level::{Place, RuleLevel, RuleLevels, Waiver};
use waysmith_map::{Excerpt, name_encodings};

use crate::wording::{printable, quoted};
use crate::{Finding, MapReport, Rule, RuleGroup, Severity};

const FILE_KIND: TomlKind =
    TomlKind { format: 1, top_level_keys: &["format", "exclude"], manual: "docs/checking.md" };
const DEFAULT_RADIUS: u32 = 128;
/// Stands for every finding that would be a warning.
const WARNINGS: &str = "warnings";

/// `level-check.toml`, for all maps in its folder and below. Every key may be left out.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "level-check.toml")]
pub struct PolicyFile {
    /// The version of this file format: 1.
    pub format: Option<u32>,
    /// `allow`, `warn` or `deny`, by the rule's code.
    #[schemars(with = "BTreeMap<String, RuleLevel>")]
    pub rules: RuleLevels,
    /// Findings that are accepted.
    pub waivers: Vec<Waiver>,
    /// Patterns of the files and folders that a search of a folder leaves out, measured from this file's folder.
    pub exclude: Vec<String>,
}

impl PolicyFile {
    pub fn from_toml(text: &str) -> Result<Self, InputError> {
        FILE_KIND.read(text)
    }
}

/// The rule levels and waivers of one file, or of the command line.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The key `None` stands for `warnings`.
    levels: BTreeMap<Option<Rule>, RuleLevel>,
    waivers: Vec<(Rule, Waiver, Excerpt)>,
}

/// Looks a rule up by its code. The error suggests the nearest one.
pub fn rule_of(code: &Spanned<String>) -> Result<Rule, InputError> {
    rule_suggesting(code, None)
}

/// A mistyped code may also have meant `other_word`.
fn rule_suggesting(code: &Spanned<String>, other_word: Option<&str>) -> Result<Rule, InputError> {
    Rule::named(code.get_ref()).ok_or_else(|| {
        let message = format!("there is no rule {}", quoted(code.get_ref()));
        let error = InputError::at(code.span(), message, "`level-check --explain` lists the rules");
        error.suggesting(code.get_ref(), Rule::ALL.iter().map(|rule| rule.code()).chain(other_word))
    })
}

impl Policy {
    /// `path` and `text` are those of the file, so that the finding for an unused waiver can point into it.
    pub fn new(levels: &RuleLevels, waivers: &[Waiver], path: &Path, text: &str) -> Result<Self, InputError> {
        let mut policy = Self::default();
        for (code, level) in levels {
            policy.set(code, *level)?;
        }
        for waiver in waivers {
            if waiver.reason.get_ref().trim().is_empty() {
                return Err(InputError::at(
                    waiver.reason.span(),
                    "this waiver gives no reason",
                    "say why the finding is accepted",
                ));
            }
            policy.waivers.push((
                rule_of(&waiver.rule)?,
                waiver.clone(),
                excerpt(path.into(), text, waiver.rule.span()),
            ));
        }
        Ok(policy)
    }

    /// Sets the level of a rule, or of `warnings`.
    pub fn set(&mut self, code: &Spanned<String>, level: RuleLevel) -> Result<(), InputError> {
        let is_for_warnings = code.get_ref().trim().eq_ignore_ascii_case(WARNINGS);
        let rule = if is_for_warnings { None } else { Some(rule_suggesting(code, Some(WARNINGS))?) };
        self.levels.insert(rule, level);
        Ok(())
    }

    /// The indices of the waivers that are for a map of this name.
    pub fn waivers_for(&self, map: &str) -> impl Iterator<Item = usize> {
        let is_for = move |pattern: &String| {
            let (pattern, map) =
                (waysmith_map::map_name(Path::new(pattern)).unwrap_or(pattern.clone()), map.to_lowercase());
            let pattern = pattern.trim().to_lowercase();
            pattern.strip_suffix('*').map_or(pattern == map, |stem| map.starts_with(stem))
        };
        self.waivers
            .iter()
            .enumerate()
            .filter(move |(_, (_, it, _))| it.map.as_ref().is_none_or(is_for))
            .map(|(index, _)| index)
    }

    pub fn waiver_count(&self) -> usize {
        self.waivers.len()
    }

    /// Moves the findings that are waived to the report's `waived`. Returns the indices of the waivers that
    /// matched, or might have if their rule had been run in full.
    pub fn waive(&self, map: &str, report: &mut MapReport) -> Vec<usize> {
        let is_cut_short = report.findings.iter().any(|finding| finding.code == Rule::SearchLimit);
        let mut used = Vec::new();
        for index in self.waivers_for(map) {
            let (rule, waiver, _) = &self.waivers[index];
            let matches = |finding: &Finding| finding.code == *rule && covers(waiver, finding);
            let reason = Some(printable(waiver.reason.get_ref().trim()));
            let waived = report.findings.extract_if(.., |finding| matches(finding));
            report.waived.extend(waived.map(|finding| Finding { waived_because: reason.clone(), ..finding }));
            let was_not_run = (rule.group() == RuleGroup::Audit) != report.graph.is_some()
                || rule.is_optional()
                || (is_cut_short && *rule == Rule::SoftLock);
            if was_not_run || report.waived.iter().any(matches) {
                used.push(index);
            }
        }
        used
    }

    /// The finding for a waiver that matched nothing.
    pub fn unused(&self, index: usize) -> Finding {
        let (rule, waiver, excerpt) = &self.waivers[index];
        let position =
            if let Some(Place::Position(position)) = waiver.at { position } else { glam::Vec3::ZERO };
        let message = format!("this waiver of `{}` matches no finding", rule.code());
        let finding = Finding::new(
            Rule::UnusedWaiver,
            position,
            message,
            "remove it, or correct its `at`, `map` or `text`",
        );
        let mut finding = finding.with_subject(&format!("{} {}", rule.code(), waiver.reason.get_ref()));
        finding.show(Some(excerpt.clone()));
        finding
    }

    /// The rule levels of several policies in one. Earlier ones override later ones.
    pub fn levels_of(policies: &[&Self]) -> Self {
        Self {
            levels: policies.iter().rev().flat_map(|policy| policy.levels.clone()).collect(),
            waivers: Vec::new(),
        }
    }

    /// Whether a rule is made a warning or an error by name.
    pub fn asks_for(&self, rule: Rule) -> bool {
        self.levels.get(&Some(rule)).is_some_and(|level| *level != RuleLevel::Allow)
    }

    /// Gives each finding its severity, and drops those that are allowed. Earlier policies override later ones.
    pub fn weigh(policies: &[&Self], report: &mut MapReport) {
        report.findings.retain_mut(|finding| {
            let Some(severity) = severity_under(policies, finding) else { return false };
            finding.severity = severity;
            true
        });
        report.sort();
    }
}

/// `None` if the finding is allowed.
fn severity_under(policies: &[&Policy], finding: &Finding) -> Option<Severity> {
    let level_of = |rule: Option<Rule>| policies.iter().find_map(|policy| policy.levels.get(&rule)).copied();
    let severity_of = |level: RuleLevel| match level {
        RuleLevel::Allow => None,
        RuleLevel::Warn => Some(Severity::Warning),
        RuleLevel::Deny => Some(Severity::Error),
    };
    let own_level = level_of(Some(finding.code));
    let severity = own_level.map_or(Some(finding.code.severity()), severity_of)?;
    if finding.doubt.is_some() {
        return Some(severity.lowered());
    }
    if severity != Severity::Warning || own_level.is_some() {
        return Some(severity);
    }
    match level_of(None) {
        // An unfinished check passes only if its rule is allowed by name.
        Some(RuleLevel::Allow) if finding.code == Rule::SearchLimit => Some(severity),
        Some(level) => severity_of(level),
        None => Some(severity),
    }
}

fn covers(waiver: &Waiver, finding: &Finding) -> bool {
    let is_there = |place: &Place| match place {
        Place::Name(name) => name_encodings(name)
            .any(|name| finding.entities.iter().any(|entity| entity.name.eq_ignore_ascii_case(&name))),
        Place::Position(at) => {
            at.distance(finding.position) <= waiver.radius.unwrap_or(DEFAULT_RADIUS) as f32
        }
    };
    let is_said = |text: &String| finding.message.to_lowercase().contains(&text.to_lowercase());
    waiver.at.as_ref().is_none_or(is_there) && waiver.text.as_ref().is_none_or(is_said)
}

/// The line of a TOML file that has some bytes.
pub fn excerpt(file: PathBuf, text: &str, marked: std::ops::Range<usize>) -> Excerpt {
    let (before, after) = (&text[..marked.start], &text[marked.end..]);
    let parts = [before.rsplit('\n').next(), text.get(marked), after.lines().next()];
    Excerpt {
        file: Some(file),
        line: before.matches('\n').count() as u32 + 1,
        parts: parts.map(|part| part.unwrap_or_default().into()),
    }
}
