//! The steps of which plans are made.

/// One action of one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into the puzzle's players.
    pub player: usize,
    pub action: Action,
}

/// What a player does. All fields are indices into the puzzle's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Takes a passage that is not a climb.
    Pass { passage: usize },
    /// Takes a passage by climbing on a box.
    Climb { passage: usize, box_id: usize },
    /// Picks a weapon up.
    Take { weapon: usize },
    /// Picks a box up.
    Lift { box_id: usize },
    /// Pulls a box up from the foot of a climb with the gravity gun.
    Hoist { passage: usize, box_id: usize },
    /// Puts a box down.
    Drop { box_id: usize },
    /// Sets a control off, by hand or with a weapon.
    Press { control: usize },
    /// Puts a box on a plate.
    Load { plate: usize, box_id: usize },
    /// Takes a box off a plate.
    Unload { plate: usize, box_id: usize },
}

impl Action {
    pub fn passage(self) -> Option<usize> {
        if let Self::Pass { passage } | Self::Climb { passage, .. } = self { Some(passage) } else { None }
    }

    /// The box that it moves or climbs on.
    pub fn box_id(self) -> Option<usize> {
        match self {
            Self::Climb { box_id, .. }
            | Self::Lift { box_id }
            | Self::Hoist { box_id, .. }
            | Self::Drop { box_id }
            | Self::Load { box_id, .. }
            | Self::Unload { box_id, .. } => Some(box_id),
            Self::Pass { .. } | Self::Take { .. } | Self::Press { .. } => None,
        }
    }
}
