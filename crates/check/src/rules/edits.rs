//! The mapper's edits that do not fit the map.

use waysmith_level::{EditFailure, EditOutcome};
use waysmith_navgen::{GenerateError, GenerateInput, generate};

use crate::{Finding, Rule};

/// The other rules judge the map without the edits, so this one needs a level of its own.
pub fn all(input: GenerateInput) -> Result<Vec<Finding>, GenerateError> {
    if input.config.edits.is_empty() {
        return Ok(Vec::new());
    }
    let level = match generate(input, &mut |_| {}) {
        // Those have their own findings.
        Err(GenerateError::NoSpawn { .. } | GenerateError::NoUsableSpawn(_) | GenerateError::Config(_)) => {
            return Ok(Vec::new());
        }
        level => level?,
    };
    let default_position =
        level.waypoints.iter().find(|it| it.is_spawn()).map(|it| it.position).unwrap_or_default();
    let finding = |(outcome @ EditOutcome { edit, places, misfit, .. }, number): (&EditOutcome, usize)| {
        let (misfit, position) = ((*misfit)?, places.first().copied().unwrap_or(default_position));
        let rule = match misfit {
            EditFailure::Forced => Rule::ForcedLink,
            _ if misfit.is_no_op() => Rule::IdleEdit,
            _ => Rule::UnfitEdit,
        };
        let (message, remedy) = outcome.numbered_problem(number)?;
        Some(Finding::new(rule, position, message, remedy).with_subject(edit))
    };
    Ok(level.edits.iter().zip(1..).filter_map(finding).collect())
}
