//! Outputs that go nowhere, and buttons that do nothing.

use indexmap::IndexMap;
use waysmith_entity_io::IoFault;
use waysmith_files::{closest_name, count, list};
use waysmith_map::{EntityKey, Map};
use waysmith_sim::MapWorld;

use crate::wording::{entity, quoted};
use crate::{Finding, Rule};

/// Beyond so many findings, no name is suggested, since each suggestion looks at every entity.
const MAX_SUGGESTIONS: usize = 200;

/// One finding for each missing name, for each input that one target lacks, and for each button.
pub fn connections(map: &Map, map_world: &MapWorld, io_faults: &[(EntityKey, IoFault)]) -> Vec<Finding> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for own @ (mark, io_fault) in io_faults {
        let key: (String, Option<usize>) = match io_fault {
            IoFault::NoTarget(name) => (name.to_ascii_lowercase(), None),
            IoFault::Renamed { target, .. } => ("&".into(), Some(*target)),
            IoFault::NoInput { input, target, .. } => {
                (format!(".{}", input.to_ascii_lowercase()), Some(*target))
            }
            IoFault::NoOutput { .. } => (format!(">{}", mark.key), Some(mark.entity)),
            IoFault::IdleButton { .. } => (String::new(), Some(mark.entity)),
        };
        groups.entry(key).or_default().push(own);
    }
    let findings = groups.values().enumerate().map(|(rank, group)| {
        let ((mark, io_fault), sender) = (group[0], map_world.label(group[0].0.entity));
        let others = (group.len() > 1)
            .then(|| format!("it is the same with {}", count(group.len() - 1, "more output")));
        let (name, at) = (entity(&sender), sender.position);
        let finding = match io_fault {
            IoFault::NoTarget(target) if target.is_empty() => Finding::new(
                Rule::MissingTarget,
                at,
                format!("an output of {name} has no target"),
                "name one, or remove the output",
            )
            .with_subject(""),
            IoFault::NoTarget(target) => {
                let message = format!("{name} fires at {}, and no entity has that name", quoted(target));
                let instance = map
                    .missing_instances
                    .first()
                    .map(|it| format!("it may be in the missing instance {}", quoted(it.text("file"))));
                let script = map
                    .entities
                    .iter()
                    .any(|it| !it.text("vscripts").is_empty())
                    .then(|| "a script may make it".into());
                let remedy = no_such_name(map, if rank < MAX_SUGGESTIONS { target } else { "" });
                Finding::new(Rule::MissingTarget, at, message, remedy)
                    .with_subject(target)
                    .with_doubt(instance.or(script))
            }
            IoFault::Renamed { target, template } => {
                let [target, template] = [target, template].map(|index| map_world.label(*index));
                let message = format!(
                    "{name} fires at {}, but {} gives each copy another name",
                    quoted(&target.name),
                    entity(&template)
                );
                let remedy = format!(
                    "fire at {}, or set the template's Preserve Entity Names flag",
                    quoted(&format!("{}*", target.name))
                );
                Finding::new(Rule::MissingTarget, at, message, remedy)
                    .with_subject(&target.name)
                    .with_entities([sender, template])
            }
            IoFault::NoInput { input, target, known } => {
                let target = map_world.label(*target);
                let message =
                    format!("{name} sends {} to {}, which has no such input", quoted(input), entity(&target));
                let remedy = match closest_name(input, known.iter().map(String::as_str)) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None if known.is_empty() => {
                        format!("a {} takes only the inputs of every entity, such as `kill`", target.class)
                    }
                    None => format!("a {} takes {}", target.class, list(known.iter().map(|it| quoted(it)))),
                };
                let subject = format!("{} {}.{input}", target.class, target.name);
                Finding::new(Rule::UnknownInput, at, message, remedy)
                    .with_subject(&subject)
                    .with_entities([sender, target])
            }
            IoFault::NoOutput { known } => {
                let message = format!("{name} has no output {}, so that never fires", quoted(&mark.key));
                let remedy = match closest_name(&mark.key, known.iter().map(String::as_str)) {
                    Some(meant) => format!("did you mean {}?", quoted(meant)),
                    None => "remove it, or declare it in the game's FGD file".into(),
                };
                Finding::new(Rule::UnknownInput, at, message, remedy)
                    .with_subject(&format!("{} {}>{}", sender.class, sender.name, mark.key))
            }
            IoFault::IdleButton { dead_end } => {
                let dead_end = dead_end.map(|index| map_world.label(index));
                let reason = dead_end.as_ref().map_or("no output of a press leads anywhere".into(), |it| {
                    format!("{} has no outputs", entity(it))
                });
                let remedy = "give it an OnPressed output; if it is scenery, make it a func_detail";
                Finding::new(Rule::IdleButton, at, format!("{name} does nothing: {reason}"), remedy)
                    .with_entities([sender])
                    .with_entities(dead_end)
            }
        };
        finding
            .with_entities(group.iter().map(|(mark, _)| map_world.label(mark.entity)))
            .with_mark(Some(mark.clone()))
            .with_notes(others)
    });
    findings.collect()
}

/// The remedy for a name that no entity has.
pub fn no_such_name(map: &Map, name: &str) -> String {
    let known = map.entities.iter().filter(|_| !name.is_empty()).map(|entity| entity.text("targetname"));
    closest_name(name, known)
        .map_or("give the name of an entity that exists, or remove this".into(), |meant| {
            format!("did you mean {}?", quoted(meant))
        })
}
