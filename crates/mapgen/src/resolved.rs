//! A spec that has been checked, with indices in place of the names of rooms.

use std::ops::Range;

use glam::IVec2;

/// How many spawns, boxes and weapons one cell has positions for.
pub const ITEMS_PER_CELL: usize = 8;

#[derive(Default)]
pub struct ResolvedSpec {
    pub rooms: Vec<ResolvedRoom>,
    /// The doors in their order, and then the walls.
    pub passages: Vec<ResolvedPassage>,
    pub buttons: Vec<ResolvedButton>,
    /// The room of each spawn.
    pub spawns: Vec<usize>,
    /// The room of each box.
    pub boxes: Vec<usize>,
    /// The class and the room of each weapon.
    pub weapons: Vec<(String, usize)>,
    pub goal: Option<usize>,
}

pub struct ResolvedRoom {
    pub name: String,
    /// Where the spec names it, for errors.
    pub span: Range<usize>,
    /// Its south-west cell, if the spec fixes that.
    pub at: Option<IVec2>,
    /// In cells.
    pub size: IVec2,
}

/// An opening between two rooms: a door, or what a spec calls a wall, which is a ledge too high to jump.
pub struct ResolvedPassage {
    /// For a wall, the lower room comes first.
    pub rooms: [usize; 2],
    pub span: Range<usize>,
    /// `None` for a wall.
    pub door: Option<ResolvedDoor>,
}

pub struct ResolvedDoor {
    pub name: String,
    pub open: bool,
    pub by_hand: bool,
}

pub struct ResolvedButton {
    pub name: String,
    pub room: usize,
    pub is_shot: bool,
    pub once: bool,
    /// The name of each door that it controls, with the input that it sends.
    pub outputs: Vec<(String, DoorInput)>,
}

/// The variants are spelt as the game spells these inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DoorInput {
    Toggle,
    Open,
    Close,
}

impl ResolvedSpec {
    /// Lists rooms for a message, as in `` `a`, `b` and `c` ``.
    pub fn room_list(&self, rooms: impl IntoIterator<Item = usize>) -> String {
        let mut names: Vec<String> =
            rooms.into_iter().map(|room| format!("`{}`", self.rooms[room].name)).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }
}
