//! The names of a puzzle's objects.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    /// The PDDL symbol, which is unique and needs no escaping.
    pub symbol: String,
    /// The entity's `targetname`, or empty if that adds nothing to the symbol.
    pub alias: String,
    /// What plans call it, for a reader who has no PDDL at hand. If it is empty, they give the symbol and the alias.
    pub label: String,
    /// The entity or the place in words. It becomes a comment in PDDL.
    pub description: String,
    /// For the window variable, the devices whose symbols occur in those of its values.
    pub mentions: Vec<Name>,
    /// The index of the entity in the map.
    pub entity: Option<u32>,
    /// Whether the entity is a door, which plans say is "used" and not "pressed".
    pub is_door: bool,
    /// Whether the entity is a trigger, whatever its symbol.
    pub is_trigger: bool,
    /// Whether the entity is a lift, which is up when it is open.
    pub is_lift: bool,
    /// What a player does to it in a plan, where its tool does not tell.
    pub verb: Option<&'static str>,
}

impl Name {
    /// A name that has only a symbol.
    pub fn plain(symbol: impl Into<String>) -> Self {
        Self { symbol: symbol.into(), ..Self::default() }
    }

    /// In a problem that was read, triggers are told by their symbols, which are all that survives in a PDDL file.
    pub fn is_trigger(&self) -> bool {
        self.is_trigger
            || self
                .symbol
                .strip_prefix("trigger")
                .is_some_and(|number| number.bytes().all(|it| it.is_ascii_digit()))
    }

    pub(crate) fn is_button(&self) -> bool {
        self.symbol.starts_with("button")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { symbol, alias, label, .. } = self;
        if !label.is_empty() {
            write!(out, "{label}")
        } else if alias.is_empty() {
            write!(out, "{symbol}")
        } else {
            write!(out, "{symbol} {alias:?}")
        }
    }
}
