//! Teleports that lead nowhere, or into a wall.

use indexmap::IndexMap;
use waysmith_files::list;
use waysmith_map::{EntityKey, Map};
use waysmith_navgen::inspect::{PlayerFit, Teleporter};

use super::entity_io::no_such_name;
use crate::wording::{entity, quoted};
use crate::{Finding, Rule};

/// One finding for each target.
pub fn all(map: &Map, teleporters: &[Teleporter]) -> Vec<Finding> {
    let mut by_target: IndexMap<String, Vec<&Teleporter>> = IndexMap::new();
    for teleporter in
        teleporters.iter().filter(|it| it.fit != PlayerFit::Free).chain(leading_nowhere(map, teleporters))
    {
        let target = map.entities[teleporter.label.entity as usize].text("target");
        by_target.entry(target.to_ascii_lowercase()).or_default().push(teleporter);
    }
    let findings = by_target.values().map(|group| {
        let (first, labels) = (group[0], group.iter().map(|it| it.label.clone()));
        let index = first.label.entity as usize;
        let (target, names) =
            (map.entities[index].text("target"), list(group.iter().map(|it| entity(&it.label))));
        let Some(destination) = &first.destination else {
            let message = match target {
                "" => format!("the teleport {names} has no target"),
                _ => format!("the teleport {names} leads to {}, and no entity has that name", quoted(target)),
            };
            let finding =
                Finding::new(Rule::MissingTarget, first.label.position, message, no_such_name(map, target));
            let mark = EntityKey { entity: index, key: "target".into(), value: None };
            return finding.with_entities(labels).with_mark(Some(mark)).with_subject(target);
        };
        let room =
            if first.fit == PlayerFit::Buried { "inside something solid" } else { "with no room to stand" };
        let message = format!("{names} puts players at {}, {room}", entity(destination));
        let finding = Finding::new(
            Rule::TeleportIntoSolid,
            destination.position,
            message,
            "move the target clear of walls, and just above the floor: it is where the feet go",
        );
        let doubt = (first.fit == PlayerFit::Wedged).then(|| "the game may work the player free".into());
        finding.with_entities([destination.clone()]).with_entities(labels).with_doubt(doubt)
    });
    findings.collect()
}

/// `AddOutput` may give one its target while the map runs.
fn leading_nowhere<'a>(
    map: &Map,
    teleporters: &'a [Teleporter],
) -> impl Iterator<Item = &'a Teleporter> + use<'a> {
    let changed = waysmith_entity_io::receivers_of(map, "addoutput");
    teleporters
        .iter()
        .filter(move |it| it.destination.is_none() && !changed.contains(&(it.label.entity as usize)))
}
