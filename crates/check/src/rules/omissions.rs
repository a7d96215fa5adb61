//! What the check could not take into account, with one finding for each kind.

use itertools::Itertools;
use waysmith_files::{count, list};

use crate::blind_spots::describe_unmodelled;
use crate::context::CheckContext;
use crate::wording::quoted;
use crate::{Finding, Rule};

const MAX_UNMODELLED_LISTED: usize = 3;

pub fn all(context: &CheckContext) -> Vec<Finding> {
    let (level, omissions, mut findings) = (context.level, &context.level.omissions, Vec::new());
    let labels = level.unknowns.iter().map(|unknown| level.devices[unknown.device.index()].label.clone());
    if let Some(first) = labels.clone().next() {
        let message = format!("the entity I/O has {}", count(level.unknowns.len(), "unmodelled feature"));
        let notes = level
            .unknowns
            .iter()
            .map(|unknown| describe_unmodelled(level, unknown))
            .unique()
            .take(MAX_UNMODELLED_LISTED);
        let remedy = "no action is needed; a finding that depends on one of them says so";
        findings.push(
            Finding::new(Rule::NotModelled, first.position, message, remedy)
                .with_entities(labels)
                .with_notes(notes)
                // Stored baselines know the finding by this subject.
                .with_subject("wiring"),
        );
    }
    if omissions.props_without_model > 0
        && let Some(prop) = context.blind_spots().props().next()
    {
        let message = format!(
            "the check takes no account of {}, whose models were not found",
            count(omissions.props_without_model, "solid prop")
        );
        let finding = Finding::new(
            Rule::UnknownShape,
            prop.position,
            message,
            "give --game-dir, or save the models' shapes once with prop-hulls",
        );
        findings.push(
            finding
                .with_notes([list(omissions.missing_models.iter().map(|model| quoted(model)))])
                .with_subject("props"),
        );
    }
    if let Some(version) = omissions.unread_prop_version {
        let message = waysmith_map::unread_props_message(version);
        findings.push(
            Finding::new(Rule::UnreadProps, context.default_position(), message, "check the .vmf instead")
                .with_subject("props"),
        );
    }
    for instance in
        omissions.missing_instances.iter().unique_by(|instance| instance.file.to_ascii_lowercase())
    {
        let message = format!("the instance {} of {} was not found", quoted(&instance.file), instance.entity);
        let remedy = "put the file beside the map or under its `maps` folder, or give --game-dir";
        let finding = Finding::new(Rule::MissingInstance, instance.entity.position, message, remedy);
        findings.push(finding.with_subject(&instance.file));
    }
    findings
}
