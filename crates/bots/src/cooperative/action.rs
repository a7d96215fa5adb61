//! The steps of a puzzle in the terms that players can name in the chat.

use waysmith_planner::{Action, Passage, Puzzle, RegionId};

use super::chat::{Meaning, Remark};
use super::known_layout::KnownLayout;

/// What a player does. Things are numbered as in the [`KnownLayout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotAction {
    Go(RegionId),
    /// Go to a region by way of a trigger, where there is another way too.
    Cross(RegionId, usize),
    Press(usize),
    Take(usize),
    /// Pick up a box from the floor, from the foot of a wall or from a plate.
    Lift(usize),
    Drop(usize),
    /// Put a box on a plate.
    Load(usize, usize),
}

impl BotAction {
    /// `puzzle` must number its events as the known layout numbers its causes.
    pub fn of(action: Action, puzzle: &Puzzle, known_layout: &KnownLayout) -> Self {
        match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                Self::through(&puzzle.passages[passage], known_layout)
            }
            Action::Press { control } => Self::Press(puzzle.controls[control].event),
            Action::Take { weapon } => Self::Take(weapon),
            Action::Lift { box_id } | Action::Hoist { box_id, .. } | Action::Unload { box_id, .. } => {
                Self::Lift(box_id)
            }
            Action::Drop { box_id } => Self::Drop(box_id),
            Action::Load { plate, box_id } => {
                Self::Load(box_id, known_layout.plate_of(puzzle.plates[plate].loaded))
            }
        }
    }

    pub fn through(passage: &Passage, known_layout: &KnownLayout) -> Self {
        match passage.event {
            Some(cause) if !known_layout.is_only_way(passage) => {
                Self::Cross(passage.to, cause - known_layout.buttons)
            }
            _ => Self::Go(passage.to),
        }
    }

    /// The action as an order, and as a report that it has been done.
    fn remarks(self) -> [Remark; 2] {
        let (meanings, values) = match self {
            Self::Go(area) => ([Meaning::Go, Meaning::At], [area, 0]),
            Self::Cross(area, trigger) => ([Meaning::Cross, Meaning::Crossed], [area, trigger]),
            Self::Press(button) => ([Meaning::Press, Meaning::Pressed], [button, 0]),
            Self::Take(weapon) => ([Meaning::Take, Meaning::Has], [weapon, 0]),
            Self::Lift(box_id) => ([Meaning::Lift, Meaning::Lifted], [box_id, 0]),
            Self::Drop(box_id) => ([Meaning::Drop, Meaning::Dropped], [box_id, 0]),
            Self::Load(box_id, plate) => ([Meaning::Load, Meaning::Loaded], [box_id, plate]),
        };
        meanings.map(|meaning| meaning.of(values))
    }

    pub fn order(self) -> Remark {
        self.remarks()[0]
    }

    pub fn report(self) -> Remark {
        self.remarks()[1]
    }

    fn candidates([a, b]: [usize; 2]) -> impl Iterator<Item = Self> {
        [
            Self::Go(a),
            Self::Cross(a, b),
            Self::Press(a),
            Self::Take(a),
            Self::Lift(a),
            Self::Drop(a),
            Self::Load(a, b),
        ]
        .into_iter()
    }

    /// The action that a remark orders, if it is an order.
    pub fn ordered(remark: Remark) -> Option<Self> {
        Self::candidates(remark.values).find(|action| action.order().meaning == remark.meaning)
    }

    /// The action that a remark reports as done, if it is a report.
    pub fn reported(remark: Remark) -> Option<Self> {
        Self::candidates(remark.values).find(|action| action.report().meaning == remark.meaning)
    }

    pub fn destination(self) -> Option<RegionId> {
        if let Self::Go(area) | Self::Cross(area, _) = self { Some(area) } else { None }
    }
}
