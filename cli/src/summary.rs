//! The few lines that tell what came of a map.

use std::collections::BTreeMap;
use std::fmt::Display;

use waysmith_level::{Level, Unplaced};

use crate::console;

/// `3 links`, `1 link`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `12 walk, 3 drop`.
pub fn tally(counts: impl IntoIterator<Item = (impl Display, usize)>) -> String {
    counts.into_iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}

pub fn contents(level: &Level) -> String {
    let mut kinds = BTreeMap::new();
    level.links.iter().for_each(|link| *kinds.entry(link.kind).or_insert(0) += 1);
    let kinds = tally(kinds.into_iter().map(|(kind, count)| (kind.name(), count)));
    format!("{}, {} ({kinds})", count(level.waypoints.len(), "waypoint"), count(level.links.len(), "link"))
}

/// A line for each thing in the map that the level does not account for.
pub fn omissions(level: &Level) -> Vec<String> {
    let omissions = &level.omissions;
    let mut lines = Vec::new();
    if omissions.props_without_model > 0 {
        let props = count(omissions.props_without_model, "solid prop");
        lines.push(format!("  warning: {props} had no model, so links may pass through them"));
        if console::is_first_mention("game-dir") {
            lines.push(
                "  help: generate with --game-dir for each game or mod that has them (the folder with gameinfo.txt)"
                    .into(),
            );
        }
    }
    if let Some(version) = omissions.unread_prop_version {
        lines.push(format!(
            "  warning: static props were not read, because their lump has the unknown version {version}"
        ));
    }
    lines.extend(unplaced(&omissions.unusable_spawns, "warning: no player can stand at", "spawn"));
    lines.extend(unplaced(&omissions.unreached_pickups, "note: no way was found to", "pickup"));
    lines
}

fn unplaced(entities: &[Unplaced], opening: &str, noun: &str) -> Option<String> {
    let Unplaced { class, position: at } = entities.first()?;
    Some(format!(
        "  {opening} {}, such as {class} at {:.0} {:.0} {:.0}",
        count(entities.len(), noun),
        at.x,
        at.y,
        at.z
    ))
}
