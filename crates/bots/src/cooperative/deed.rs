//! A step as players think and speak of it.

use waysmith_planner::{Action, Puzzle, RegionId};

use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::known_layout::KnownLayout;

/// Things are numbered as in the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Go(RegionId),
    /// Over a trigger.
    Cross(RegionId, usize),
    Press(usize),
    Take(usize),
    /// From the floor, the foot of a wall or a plate.
    Lift(usize),
    Drop(usize),
    /// A box on a plate.
    Load(usize, usize),
}

impl Deed {
    /// `puzzle` has the atlas's causes for events.
    pub fn of(action: Action, puzzle: &Puzzle, known_layout: &KnownLayout) -> Self {
        match action {
            Action::Pass { passage } | Action::Climb { passage, .. } => {
                let way = &puzzle.passages[passage];
                way.event.map_or(Self::Go(way.to), |cause| Self::Cross(way.to, cause - known_layout.buttons))
            }
            Action::Press { control } => Self::Press(puzzle.controls[control].event),
            Action::Take { weapon } => Self::Take(weapon),
            Action::Lift { load } | Action::Hoist { load, .. } | Action::Unload { load, .. } => {
                Self::Lift(load)
            }
            Action::Drop { load } => Self::Drop(load),
            Action::Load { plate, load } => {
                Self::Load(load, known_layout.plate_of(puzzle.plates[plate].loaded))
            }
        }
    }

    /// As an order, and as a report.
    fn words(self) -> [Remark; 2] {
        let (meanings, values) = match self {
            Self::Go(area) => ([Meaning::Go, Meaning::At], [area, 0]),
            Self::Cross(area, trigger) => ([Meaning::Cross, Meaning::Crossed], [area, trigger]),
            Self::Press(button) => ([Meaning::Press, Meaning::Pressed], [button, 0]),
            Self::Take(weapon) => ([Meaning::Take, Meaning::Has], [weapon, 0]),
            Self::Lift(load) => ([Meaning::Lift, Meaning::Lifted], [load, 0]),
            Self::Drop(load) => ([Meaning::Drop, Meaning::Dropped], [load, 0]),
            Self::Load(load, plate) => ([Meaning::Load, Meaning::Loaded], [load, plate]),
        };
        meanings.map(|meaning| meaning.of(values))
    }

    pub fn order(self) -> Remark {
        self.words()[0]
    }

    pub fn report(self) -> Remark {
        self.words()[1]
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

    pub fn ordered(remark: Remark) -> Option<Self> {
        Self::candidates(remark.values).find(|deed| deed.order().meaning == remark.meaning)
    }

    pub fn reported(remark: Remark) -> Option<Self> {
        Self::candidates(remark.values).find(|deed| deed.report().meaning == remark.meaning)
    }

    pub fn destination(self) -> Option<RegionId> {
        if let Self::Go(area) | Self::Cross(area, _) = self { Some(area) } else { None }
    }
}
