//! A node of the entity I/O graph, which becomes a device if it can affect a route.

use waysmith_game::{MapEnding, Spawnflag};
use waysmith_map::{Bounds, Entity, Placement};

use crate::device::{Activation, DeviceInput, DeviceMemory, DeviceState, Mechanism};
use crate::filters::PlayerFilter;
use crate::unmodelled::UnmodelledReason;

pub struct IoNode {
    /// The index of the entity that it belongs to.
    pub(super) entity: usize,
    pub(super) mechanism: Mechanism,
    pub(super) behaviour: Behaviour,
    pub(super) loaded: DeviceMemory,
    pub(super) templated: bool,
    pub(super) sheltered: bool,
    /// For a train, the indices of its path nodes.
    pub(super) track: Vec<usize>,
    /// It is unmodelled in a way that matters even if no wire leaves it.
    pub(super) is_always_relevant: bool,
    pub poses: Vec<MoverPose>,
    pub player_inputs: PlayerInputs,
    pub unmodelled: Option<UnmodelledAction>,
    pub ending: Option<MapEnding>,
}

impl IoNode {
    pub(super) fn new(mechanism: Mechanism, state: DeviceState) -> Self {
        Self {
            entity: 0,
            mechanism,
            behaviour: Behaviour::OfClass,
            loaded: state.into(),
            templated: false,
            sheltered: false,
            track: Vec::new(),
            is_always_relevant: false,
            poses: Vec::new(),
            player_inputs: PlayerInputs::default(),
            unmodelled: None,
            ending: None,
        }
    }
}

/// Which row of the entity table has the inputs and outputs of an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Behaviour {
    OfClass,
    OfPickup,
    /// None has: the class has no role, or the entity's keys turn that off, as in a `func_brush` that is never solid.
    Fallback,
}

/// Where a mover stands in one state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoverPose {
    pub state: DeviceState,
    /// With the mover's parent, if it has one, where the map has it.
    pub placement: Placement,
    /// False for a path node that a train only passes.
    pub rests: bool,
}

impl MoverPose {
    pub(super) fn at_rest(state: DeviceState, placement: Placement) -> Self {
        Self { state, placement, rests: true }
    }
}

/// What players can do to a device.
#[derive(Clone, Default)]
pub struct PlayerInputs {
    by: Vec<Activation>,
    /// Only players of this team can.
    pub team: Option<u8>,
    /// If they must stand on it to use or touch it: where their feet must be, in its own space.
    pub foothold: Option<Bounds>,
    /// It also notices when they leave.
    can_be_left: bool,
}

impl PlayerInputs {
    /// The activations that are paired with `true`.
    pub(super) fn of(choices: &[(Activation, bool)]) -> Self {
        let by = choices.iter().filter(|(_, works)| *works).map(|(activation, _)| *activation).collect();
        Self { by, ..Self::default() }
    }

    /// Use and touch, as far as an entity's spawnflags allow them, and shots if `is_shot`.
    pub(super) fn of_flags(entity: &Entity, is_shot: bool) -> Self {
        Self::of(&[
            (Activation::Use, Spawnflag::UseActivates.is_set(entity)),
            (Activation::Touch, Spawnflag::TouchActivates.is_set(entity)),
            (Activation::Shoot, is_shot),
        ])
    }

    /// [`Self::admit`] adds the players.
    pub(super) fn of_trigger(by_boxes: bool) -> Self {
        Self { can_be_left: true, ..Self::of(&[(Activation::Box, by_boxes)]) }
    }

    /// Replaces the players who touch a trigger.
    pub(super) fn admit(&mut self, players: PlayerFilter) {
        self.forbid(Activation::Touch);
        if matches!(players, PlayerFilter::All | PlayerFilter::Team(_)) {
            self.by.insert(0, Activation::Touch);
        }
        self.team = if let PlayerFilter::Team(team) = players { Some(team) } else { None };
    }

    pub(super) fn forbid(&mut self, activation: Activation) {
        self.by.retain(|own| *own != activation);
    }

    pub(super) fn standing_in(mut self, foothold: Option<Bounds>) -> Self {
        self.foothold = foothold;
        self
    }

    pub(super) fn allows(&self, activation: Activation) -> bool {
        self.by.contains(&activation)
    }

    pub fn activations(&self) -> Vec<Activation> {
        self.by.clone()
    }

    pub fn inputs(&self) -> impl Iterator<Item = DeviceInput> {
        let input_of = |activation: &Activation| match activation {
            Activation::Use => DeviceInput::Use,
            Activation::Touch | Activation::Box => DeviceInput::Touch,
            Activation::Shoot => DeviceInput::Damage,
            Activation::Stay => DeviceInput::Trigger,
        };
        let leave = (self.can_be_left && !self.by.is_empty()).then_some(DeviceInput::Leave);
        self.by.iter().map(input_of).chain(leave)
    }
}

/// An input, output or script that is not modelled.
pub struct UnmodelledAction {
    pub reason: UnmodelledReason,
    /// As the map has it, for messages.
    pub text: String,
    pub side_effect: Option<SideEffect>,
}

/// What something unmodelled may do besides sending inputs to devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideEffect {
    /// It gives a teleport another destination.
    RedirectsTeleport,
    /// It may put players elsewhere, or end the map.
    RelocatesPlayers,
    /// It may change how players move, for better or worse.
    BoostsPlayers,
    /// It may stop players, and cannot help them.
    HindersPlayers,
    /// An earlier copy of the entity may still stand in its place.
    LeavesCopy,
    /// A train may stand anywhere on its track.
    StopsBetweenNodes,
    /// It may give players a weapon.
    ArmsPlayers,
}
