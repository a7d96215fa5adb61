//! What entity I/O needs from models and the game's profile, and references to entities.

use glam::Vec3;
use waysmith_game::Profile;
use waysmith_map::{Bounds, COORDINATE_LIMIT, Entity};

use crate::entity_ref::{EntityRef, SourceLocation};

/// What cannot be told from the entities and the entity table alone.
pub struct IoContext<'a> {
    /// For each entity, the bounding box of its model in the model's own space.
    pub model_bounds: &'a [Bounds],
    /// Says which classes are pickups.
    pub profile: &'a Profile,
    pub entry: MapEntry,
}

/// How players come into a map, which decides what fires as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapEntry {
    NewGame,
    /// By an exit of the map before.
    Transition,
}

impl MapEntry {
    /// Whether an output belongs to the other way in.
    pub fn rules_out(self, output: &str) -> bool {
        output == if self == Self::NewGame { "onmaptransition" } else { "onnewgame" }
    }

    /// Whether it makes any difference to an entity.
    pub fn matters_to(entity: &Entity) -> bool {
        entity.pairs().any(|(key, _)| Self::NewGame.rules_out(key) || Self::Transition.rules_out(key))
    }
}

/// A reference to the entity with this index. Its position is the centre of `model`, which is in local space.
pub fn entity_ref(entity: &Entity, index: usize, model: Bounds) -> EntityRef {
    let centre =
        entity.placement().to_world()(if model == Bounds::EMPTY { Vec3::ZERO } else { model.centre() });
    let limit = Vec3::splat(COORDINATE_LIMIT);
    EntityRef {
        entity: index as u32,
        class: entity.class().into(),
        name: entity.text("targetname").into(),
        position: (centre.clamp(-limit, limit) * 100.0).round() / 100.0,
        source: source_location(entity),
    }
}

/// Where the mapper finds an entity.
pub fn source_location(entity: &Entity) -> SourceLocation {
    let (file, line) = entity.site.as_ref().map(|site| (site.file.to_string(), site.line)).unzip();
    SourceLocation { file, line, hammer_id: entity.hammer_id() }
}
