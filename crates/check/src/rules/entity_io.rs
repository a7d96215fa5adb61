//! Outputs that go nowhere, and buttons that do nothing.

use indexmap::IndexMap;
use waysmith_entity_io::IoFault;
use waysmith_files::closest_name;
use waysmith_map::{Map, Mark};
use waysmith_sim::MapWorld;

use crate::words::{count, entity, list, quoted};
use crate::{Finding, Rule};

/// Beyond so many findings, no name is suggested, since each suggestion looks at every entity.
const MOST_SUGGESTIONS: usize = 200;

/// One finding for each missing name, for each input that one target lacks, and for each button.
pub fn connections(map: &Map, field: &MapWorld, flaws: &[(Mark, IoFault)]) -> Vec<Finding> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for own @ (mark, flaw) in flaws {
        let key: (String, Option<usize>) = match flaw {
            IoFault::NoTarget(name) => (name.to_ascii_lowercase(), None),
            IoFault::NoInput { input, target, .. } => {
                (format!(".{}", input.to_ascii_lowercase()), Some(*target))
            }
            IoFault::IdleButton { .. } => (String::new(), Some(mark.entity)),
        };
        groups.entry(key).or_default().push(own);
    }
    let findings = groups.values().enumerate().map(|(rank, group)| {
        let ((mark, flaw), sender) = (group[0], field.label(group[0].0.entity));
        let others = (group.len() > 1)
            .then(|| format!("it is the same with {}", count(group.len() - 1, "more output")));
        let (name, at) = (entity(&sender), sender.position);
        let finding = match flaw {
            IoFault::NoTarget(target) if target.is_empty() => Finding::new(
                Rule::MissingTarget,
                at,
                format!("an output of {name} has no target"),
                "name one, or remove the output",
            )
            .about(""),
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
                let remedy = no_such_name(map, if rank < MOST_SUGGESTIONS { target } else { "" });
                Finding::new(Rule::MissingTarget, at, message, remedy)
                    .about(target)
                    .doubting(instance.or(script))
            }
            IoFault::NoInput { input, target, known } => {
                let target = field.label(*target);
                let message =
                    format!("{name} sends {} to {}, which has no such input", quoted(input), entity(&target));
                let remedy = match closest_name(input, known.iter().copied()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None if known.is_empty() => {
                        format!("a {} takes only the inputs of every entity, such as `kill`", target.class)
                    }
                    None => format!("a {} takes {}", target.class, list(known.iter().copied().map(quoted))),
                };
                let subject = format!("{} {}.{input}", target.class, target.name);
                Finding::new(Rule::UnknownInput, at, message, remedy)
                    .about(&subject)
                    .involving([sender, target])
            }
            IoFault::IdleButton { dead_end } => {
                let dead_end = dead_end.map(|index| field.label(index));
                let reason = dead_end.as_ref().map_or("no output of a press leads anywhere".into(), |it| {
                    format!("{} has no outputs", entity(it))
                });
                let remedy = "give it an OnPressed output; if it is scenery, make it a func_detail";
                Finding::new(Rule::IdleButton, at, format!("{name} does nothing: {reason}"), remedy)
                    .involving([sender])
                    .involving(dead_end)
            }
        };
        finding
            .involving(group.iter().map(|(mark, _)| field.label(mark.entity)))
            .marking(Some(mark.clone()))
            .noting(others)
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
