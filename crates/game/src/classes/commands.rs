//! What a console command may do to a route. The lists are in `classes/commands.toml`.

use serde::Deserialize;

use super::class::EntityClass;
use super::lookup::table;
use super::row::ClassPattern;

/// What a command may do, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommandEffect {
    Inert,
    /// It sends inputs to the entities that it names.
    Operate,
    /// It gives players a weapon.
    Arm,
    /// It may stop players, and cannot help them.
    Hinder,
    /// It may change how players move, for better or worse.
    Movement,
    /// It may put players anywhere, or run other commands.
    Relocate,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CommandTable {
    load: Vec<String>,
    leave: Vec<String>,
    relocate: Vec<String>,
    operate: Vec<String>,
    arm: Vec<String>,
    hinder: Vec<String>,
    movement: Vec<String>,
    inert: Vec<String>,
}

/// How a command or an input ends the map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapEnding {
    /// The map that it loads.
    pub map: Option<String>,
}

impl MapEnding {
    /// `None` if the command, which is given with its arguments, leaves the map running.
    pub fn of_command(command: &str) -> Option<Self> {
        let mut words = command.split_whitespace();
        let (name, lists) = (words.next()?.to_ascii_lowercase(), &table().commands);
        if lists.load.contains(&name) {
            return Some(Self { map: Some(words.next()?.into()) });
        }
        lists.leave.contains(&name).then_some(Self { map: None })
    }
}

impl CommandEffect {
    /// The effect of one command with its arguments.
    pub fn of(command: &str) -> Self {
        let command = command.to_ascii_lowercase();
        let mut words = command.split_whitespace();
        let Some(name) = words.next() else { return Self::Inert };
        let lists = &table().commands;
        let listed = [
            (&lists.relocate, Self::Relocate),
            (&lists.operate, Self::Operate),
            (&lists.arm, Self::Arm),
            (&lists.hinder, Self::Hinder),
            (&lists.movement, Self::Movement),
            (&lists.inert, Self::Inert),
        ];
        let has_name = |list: &[String]| list.iter().any(|word| ClassPattern::parse(word).matches(name));
        let is_more_than_a_weapon = |class: &str| {
            let class = EntityClass::named(class);
            class.is_listed && !class.influences().is_empty()
        };
        match listed.into_iter().find(|(list, _)| has_name(list)) {
            Some((_, Self::Arm)) if words.any(is_more_than_a_weapon) => Self::Relocate,
            Some((_, effect)) => effect,
            None => Self::Movement,
        }
    }
}
