//! What a level stores of the entity I/O that is not modelled.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::device::{DeviceId, is_default};

/// An input, output or script that is not modelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnmodelledEntity {
    /// The device that stands for it, which also names the entity.
    pub device: DeviceId,
    /// Why it is not modelled.
    pub cause: UnmodelledReason,
    /// The input or output, as the map has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: String,
    /// The doors, buttons and other devices that affect routes and that it may change.
    pub affects: Vec<DeviceId>,
}

/// Why something is not modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnmodelledReason {
    /// A script or a console command.
    Script,
    /// A random pick.
    Random,
    /// A class whose behaviour is not known, such as a character or a mod's own.
    Class,
    /// `AddOutput` changes an entity while the map runs.
    AddOutput,
    /// An input whose result has no state here, such as spinning, an animation or a new parent.
    Input,
    /// A key or spawnflag that is not modelled, of a class that otherwise is.
    Key,
    /// An output that fires only in a fight.
    Combat,
    /// The entity takes its state from one of the same global name in an earlier map.
    GlobalName,
}

impl UnmodelledReason {
    /// A clause about the entity, for messages.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Script => "it runs a script or a command",
            Self::Random => "it picks at random",
            Self::Class => "what it does is not known",
            Self::AddOutput => "it is changed while the map runs",
            Self::Input => "it gets an input whose result is not known",
            Self::Key => "it has a key or flag whose effect is not known",
            Self::Combat => "it depends on how a fight goes",
            Self::GlobalName => "it is as an earlier map left it",
        }
    }
}
