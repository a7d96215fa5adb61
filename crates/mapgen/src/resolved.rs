//! A spec that has been checked, with indices in place of the names of rooms.

use std::ops::{Range, RangeInclusive};

use glam::IVec2;

use crate::spec::{Clue, Weight};

/// How many spawns, boxes, weapons, plates and teleporters one cell has positions for.
pub const ITEMS_PER_CELL: usize = 8;
/// Plates and teleporters lie in corners, where nobody has to cross them.
pub const PADS_PER_CELL: usize = 4;

#[derive(Default)]
pub struct ResolvedSpec {
    pub rooms: Vec<ResolvedRoom>,
    /// The doors in their order come first.
    pub passages: Vec<ResolvedPassage>,
    /// The buttons in their order, and then the keys.
    pub buttons: Vec<ResolvedButton>,
    pub groups: Vec<ResolvedGroup>,
    pub plates: Vec<ResolvedPlate>,
    /// The rooms that each leads from and to.
    pub teleporters: Vec<[usize; 2]>,
    /// The room of each spawn.
    pub spawns: Vec<usize>,
    /// Empty unless the spec names a player.
    pub player_names: Vec<String>,
    /// The room of each box.
    pub boxes: Vec<usize>,
    /// The class and the room of each weapon.
    pub weapons: Vec<(String, usize)>,
    pub goal: Option<usize>,
    pub clues: Vec<Clue>,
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

/// An opening in the wall between two rooms.
pub struct ResolvedPassage {
    /// The lower room comes first.
    pub rooms: [usize; 2],
    pub span: Range<usize>,
    pub kind: PassageKind,
}

pub enum PassageKind {
    Door(ResolvedDoor),
    Window,
    /// A ledge that is too high to jump, but not from a box.
    Wall,
    Drop,
    Ladder,
    Lift {
        name: String,
        has_button: bool,
    },
}

impl ResolvedPassage {
    pub fn door(&self) -> Option<&ResolvedDoor> {
        if let PassageKind::Door(door) = &self.kind { Some(door) } else { None }
    }

    /// The name by which outputs reach it.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            PassageKind::Door(ResolvedDoor { name, .. }) | PassageKind::Lift { name, .. } => Some(name),
            PassageKind::Window | PassageKind::Wall | PassageKind::Drop | PassageKind::Ladder => None,
        }
    }

    /// By how many storeys the second room may lie above the first.
    pub fn rises(&self) -> RangeInclusive<i32> {
        match self.kind {
            PassageKind::Door(_) | PassageKind::Window => 0..=0,
            PassageKind::Wall => 1..=1,
            PassageKind::Drop => 2..=2,
            PassageKind::Ladder | PassageKind::Lift { .. } => 1..=2,
        }
    }

    pub fn is_ledge(&self) -> bool {
        !self.rises().contains(&0)
    }
}

pub struct ResolvedDoor {
    pub name: String,
    pub open: bool,
    pub by_hand: bool,
    pub closes_after: Option<f32>,
    pub is_locked: bool,
    /// A plate holds it open.
    pub is_held: bool,
}

/// The name of each door or lift that something works, with the input that it sends.
pub type Outputs = Vec<(String, DoorInput)>;

pub struct ResolvedButton {
    pub name: String,
    pub room: usize,
    pub kind: ButtonKind,
    pub once: bool,
    pub outputs: Outputs,
    /// The indices of the groups that it is in.
    pub groups: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ButtonKind {
    Pushed,
    /// It is shot from below.
    InShaft,
    /// It is shot through the window with this index among the passages.
    BehindWindow(usize),
    Key,
}

impl ButtonKind {
    pub fn is_shot(self) -> bool {
        matches!(self, Self::InShaft | Self::BehindWindow(_))
    }
}

pub struct ResolvedGroup {
    pub size: usize,
    pub outputs: Outputs,
}

pub struct ResolvedPlate {
    pub name: String,
    pub room: usize,
    pub weight: Weight,
    pub holds: Vec<String>,
}

/// The variants are spelt as the game spells these inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DoorInput {
    Toggle,
    Open,
    Close,
    Unlock,
}

impl ResolvedSpec {
    /// Lists rooms for a message, as in `` `a`, `b` and `c` ``.
    pub fn room_list(&self, rooms: impl IntoIterator<Item = usize>) -> String {
        let mut names: Vec<String> =
            rooms.into_iter().map(|room| format!("`{}`", self.rooms[room].name)).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    pub fn has_way_into(&self, room: usize) -> bool {
        let mut ways = self.passages.iter().filter(|passage| !matches!(passage.kind, PassageKind::Window));
        self.spawns.contains(&room)
            || ways.any(|passage| passage.rooms.contains(&room))
            || self.teleporters.iter().any(|[_, to]| *to == room)
    }

    /// The room of each plate, and then of each teleporter.
    pub fn pad_rooms(&self) -> impl Iterator<Item = usize> {
        self.plates.iter().map(|plate| plate.room).chain(self.teleporters.iter().map(|[from, _]| *from))
    }

    /// What a button sends, alone or with its groups.
    pub fn all_outputs<'a>(
        &'a self,
        button: &'a ResolvedButton,
    ) -> impl Iterator<Item = &'a (String, DoorInput)> {
        button.outputs.iter().chain(button.groups.iter().flat_map(|group| &self.groups[*group].outputs))
    }
}
