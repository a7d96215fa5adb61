//! A model placed in the world.

use serde::{Deserialize, Serialize};

use crate::paths::normalised;
use crate::{Entity, Placement};

/// Which shape of its model a prop uses for collision. The numbers are the engine's solid types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PropShape {
    /// The axis-aligned box around the model.
    Box = 2,
    /// The convex pieces in the model's `.phy` file.
    Hulls = 6,
}

impl PropShape {
    pub(crate) fn from_solid_type(solid: u8) -> Option<Self> {
        [Self::Box, Self::Hulls].into_iter().find(|shape| *shape as u8 == solid)
    }
}

/// A solid model in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    /// The path of the `.mdl` file, in lower case with forward slashes.
    pub model: String,
    pub placement: Placement,
    pub shape: PropShape,
}

impl Prop {
    /// A prop whose model path is written in any case, with either kind of slash.
    pub fn new(model: &str, placement: Placement, shape: PropShape) -> Self {
        Self { model: normalised(model), placement, shape }
    }

    /// The prop that an entity's `model` and `modelscale` keys describe. Without a `shape`, its
    /// `solid` key says whether it collides, and with what.
    pub fn of_entity(entity: &Entity, shape: Option<PropShape>) -> Option<Self> {
        let shape = shape.or(PropShape::from_solid_type(entity.number("solid") as u8))?;
        let scale = Some(entity.number("modelscale")).filter(|scale| *scale > 0.0).unwrap_or(1.0);
        let model = entity.get("model").filter(|_| entity.brush_model().is_none())?;
        Some(Self::new(model, Placement { scale, ..entity.placement() }, shape))
    }

    pub(super) fn key(&self) -> (String, PropShape) {
        (self.model.clone(), self.shape)
    }
}
