//! What the check could not take into account, once for each sort.

use itertools::Itertools;

use crate::case::Case;
use crate::limits::unknown_words;
use crate::words::{count, list, quoted};
use crate::{Finding, Rule};

const MOST_UNKNOWNS_TOLD: usize = 3;

pub fn all(case: &Case) -> Vec<Finding> {
    let (level, omissions, mut findings) = (case.level, &case.level.omissions, Vec::new());
    let labels = level.unknowns.iter().map(|unknown| level.devices[unknown.device.index()].label.clone());
    if let Some(first) = labels.clone().next() {
        let message =
            format!("the wiring has {} that the check cannot follow", count(level.unknowns.len(), "part"));
        let notes = level
            .unknowns
            .iter()
            .map(|unknown| unknown_words(case, unknown))
            .unique()
            .take(MOST_UNKNOWNS_TOLD);
        let remedy = "nothing needs doing; a finding that depends on one of them says so";
        findings.push(
            Finding::new(Rule::NotModelled, first.position, message, remedy)
                .involving(labels)
                .noting(notes)
                .about("wiring"),
        );
    }
    if let Some((position, _)) =
        (omissions.props_without_model > 0).then(|| case.limits().props().next()).flatten()
    {
        let message = format!(
            "the check takes no account of {}, whose models were not found",
            count(omissions.props_without_model, "solid prop")
        );
        let finding = Finding::new(
            Rule::UnknownShape,
            position,
            message,
            "give --game-dir, or save the models' shapes once with prop-hulls",
        );
        findings.push(
            finding.noting([list(omissions.missing_models.iter().map(|model| quoted(model)))]).about("props"),
        );
    }
    if let Some(version) = omissions.unread_prop_version {
        let message =
            format!("static props were not read, because their lump has the unknown version {version}");
        findings.push(
            Finding::new(Rule::UnreadProps, case.home(), message, "check the .vmf instead").about("props"),
        );
    }
    for instance in
        omissions.missing_instances.iter().unique_by(|instance| instance.file.to_ascii_lowercase())
    {
        let message = format!("the instance {} of {} was not found", quoted(&instance.file), instance.entity);
        let remedy = "put the file beside the map or under its `maps` folder, or give --game-dir";
        let finding = Finding::new(Rule::MissingInstance, instance.entity.position, message, remedy);
        findings.push(finding.about(&instance.file));
    }
    findings
}
