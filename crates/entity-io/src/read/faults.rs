//! Outputs that the game drops without a word, and buttons that lead to nothing.

use std::collections::BTreeSet;

use waysmith_map::{Entity, Map, Mark, Names, leading_number, output_separator};

use super::connection::Connection;
use super::filters::admits_boxes;
use super::inputs;

/// How the class names begin of what the game makes while it runs.
const MADE_IN_PLAY: [&str; 12] = [
    "player", "weapon_", "item_", "npc_", "prop_", "grenade_", "tf_", "obj_", "cs_", "hl2mp_", "infected",
    "witch",
];
/// Keys that give a name to an entity that is made later.
const NAMING_KEYS: [&str; 2] = ["npctargetname", "childtargetname"];
/// Classes that do nothing but fire their outputs.
const GO_BETWEENS: [&str; 5] = ["logic_relay", "logic_branch", "logic_case", "logic_compare", "math_counter"];
const BUTTON_OUTPUTS: [&str; 10] = [
    "onpressed",
    "onin",
    "onout",
    "ondamaged",
    "onuselocked",
    "position",
    "onunpressed",
    "onfullyopen",
    "onfullyclosed",
    "onreachedposition",
];

/// What is wrong with an output or a button.
#[derive(Clone, Debug, PartialEq)]
pub enum IoFault {
    /// No entity has this name or class.
    NoTarget(String),
    /// None of the targets takes the input.
    NoInput {
        /// As it is written.
        input: String,
        /// The index of the first target.
        target: usize,
        /// The inputs that are particular to its class, in lower case.
        known: Vec<&'static str>,
    },
    /// Pressing the button changes nothing, and no faulty output is why.
    IdleButton {
        /// The index of a relay or the like in which its signal ends.
        dead_end: Option<usize>,
    },
}

struct Directory<'a> {
    entities: &'a [Entity],
    names: Names<'a>,
    classes: Names<'a>,
    /// Names that entities get while the map runs, in lower case.
    later_names: BTreeSet<String>,
    /// Entities that carry others, or that gain outputs.
    has_other_use: BTreeSet<usize>,
}

/// Each with the key that has it, in the order of the map.
pub fn flaws(map: &Map) -> Vec<(Mark, IoFault)> {
    let (directory, mut flaws) = (Directory::new(&map.entities), Vec::new());
    for (index, entity) in map.entities.iter().enumerate() {
        for (key, text, connection) in connections(entity) {
            let mark = || Mark { entity: index, key: key.into(), value: Some(text.into()) };
            flaws.extend(directory.flaw(index, text, &connection).map(|flaw| (mark(), flaw)));
        }
        if matches!(entity.class(), "func_button" | "func_rot_button" | "momentary_rot_button") {
            let mark = Mark { entity: index, key: "classname".into(), value: None };
            flaws.extend(directory.idleness(index).map(|flaw| (mark, flaw)));
        }
    }
    flaws
}

/// The entities that are sent an input, given in lower case.
pub fn receivers_of(map: &Map, input: &str) -> BTreeSet<usize> {
    let names = Names::new(&map.entities);
    let sent = map.entities.iter().flat_map(connections).filter(|(.., connection)| connection.input == input);
    sent.flat_map(|(.., connection)| names.all(connection.target)).collect()
}

/// Whether what a class does to the way through is known.
pub fn is_known_class(class: &str) -> bool {
    inputs::own(class).is_some()
        || super::classes::is_harmless(&Entity::new(class))
        || class.starts_with("filter_")
}

/// Whether a trigger does away with a box that comes into it.
pub fn destroys_boxes(names: &Names, trigger: &Entity) -> bool {
    let is_fatal = |(.., connection): (&str, &str, Connection)| {
        connection.target.eq_ignore_ascii_case("!activator")
            && ["kill", "killhierarchy", "break"].contains(&connection.input.as_str())
    };
    let destroys = trigger.class() == "trigger_remove" || connections(trigger).any(is_fatal);
    trigger.class().starts_with("trigger_")
        && destroys
        && !trigger.starts_disabled()
        && admits_boxes(names, trigger)
}

/// Whether an output of a trigger kills its player, moves them, or loads a save.
pub fn disposes_of_players(trigger: &Entity) -> bool {
    let disposes = |(.., connection): (&str, &str, Connection)| {
        let value = connection.value.trim().to_ascii_lowercase();
        match connection.input.as_str() {
            "reload" | "hurt" | "ignite" | "teleport" | "teleporttocurrentpos" => true,
            "sethealth" => leading_number(&value) <= 0.0,
            "addoutput" => value.starts_with("origin "),
            "command" => value == "kill",
            _ => false,
        }
    };
    trigger.class().starts_with("trigger_") && connections(trigger).any(disposes)
}

fn connections(entity: &Entity) -> impl Iterator<Item = (&str, &str, Connection<'_>)> {
    entity.pairs().filter_map(|(key, text)| Some((key, text, Connection::of_pair(key, text)?)))
}

impl<'a> Directory<'a> {
    fn new(entities: &'a [Entity]) -> Self {
        let (names, mut later_names, mut has_other_use) =
            (Names::new(entities), BTreeSet::new(), BTreeSet::new());
        for entity in entities {
            later_names
                .extend(NAMING_KEYS.iter().filter_map(|key| entity.get(key)).map(str::to_ascii_lowercase));
            has_other_use.extend(names.parent_of(entity));
            for (.., added) in connections(entity).filter(|(.., connection)| connection.input == "addoutput")
            {
                let text = added.value.trim().to_ascii_lowercase();
                match text.split_once(' ') {
                    Some(("targetname" | "classname", name)) => _ = later_names.insert(name.trim().into()),
                    _ => has_other_use.extend(names.all(added.target)),
                }
            }
        }
        Self { entities, names, classes: Names::by_key(entities, "classname"), later_names, has_other_use }
    }

    /// `None` where only the running game can tell.
    fn targets(&self, sender: usize, target: &str) -> Option<Vec<usize>> {
        let target = target.to_ascii_lowercase();
        // A template gives each copy's name an ending such as `&0001`.
        let stem = target.split(['*', '&']).next().unwrap_or_default();
        let later = self.later_names.range(stem.to_owned()..).next();
        let is_later =
            later.is_some_and(|name| name == stem || (target.contains('*') && name.starts_with(stem)));
        let named = self.names.all(if target.contains('&') { stem } else { &target });
        match target.as_str() {
            "!self" | "!caller" => Some(vec![sender]),
            _ if target.starts_with('!') || (is_later && !stem.is_empty()) => None,
            _ if !named.is_empty() => Some(named),
            _ => {
                Some(self.classes.all(&target)).filter(|found| !found.is_empty() || !is_made_in_play(&target))
            }
        }
    }

    fn flaw(&self, sender: usize, text: &str, connection: &Connection) -> Option<IoFault> {
        let targets = self.targets(sender, connection.target)?;
        let Some(&target) = targets.first() else { return Some(IoFault::NoTarget(connection.target.into())) };
        let lacks = |index: &usize| inputs::is_lacked(self.entities[*index].class(), &connection.input);
        targets.iter().all(lacks).then(|| IoFault::NoInput {
            input: text.split(output_separator(text)).nth(1).unwrap_or_default().into(),
            target,
            known: inputs::own(self.entities[target].class()).into_iter().flatten().collect(),
        })
    }

    fn idleness(&self, button: usize) -> Option<IoFault> {
        let (mut open, mut seen) = (vec![button], BTreeSet::from([button]));
        while let Some(index) = open.pop() {
            let entity = &self.entities[index];
            let is_read = ["target", "vscripts"].iter().any(|key| !entity.text(key).is_empty());
            let is_watched =
                entity.class() == "logic_branch" && self.classes.first("logic_branch_listener").is_some();
            (!is_read && !is_watched && !self.has_other_use.contains(&index)).then_some(())?;
            let fires =
                |key: &str| index != button || BUTTON_OUTPUTS.contains(&key) || key.starts_with("onuser");
            for (_, text, connection) in connections(entity).filter(|(key, ..)| fires(key)) {
                self.flaw(index, text, &connection).is_none().then_some(())?;
                for target in self.targets(index, connection.target)? {
                    let is_passed_on = GO_BETWEENS.contains(&self.entities[target].class());
                    (is_passed_on && !connection.input.contains("script")).then_some(())?;
                    open.extend(seen.insert(target).then_some(target));
                }
            }
        }
        let has_no_output =
            |index: &usize| *index != button && connections(&self.entities[*index]).next().is_none();
        Some(IoFault::IdleButton { dead_end: seen.into_iter().find(has_no_output) })
    }
}

fn is_made_in_play(class: &str) -> bool {
    MADE_IN_PLAY.iter().any(|stem| if stem.ends_with('_') { class.starts_with(stem) } else { class == *stem })
}
