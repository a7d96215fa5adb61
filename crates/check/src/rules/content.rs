//! Files that neither the map nor the game has.

use glam::Vec3;
use waysmith_files::list;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_map::{Asset, AssetInventory, AssetKind};
use waysmith_sim::MapWorld;

use crate::wording::quoted;
use crate::{Finding, Rule};

/// With more missing than this, and more than half of all, it is the game's own files that are missing.
const MAX_CUSTOM_FILES: usize = 24;

/// `default_position` stands in for the position of a face, which a compiled map does not record.
pub fn all(
    AssetInventory { needed, missing }: &AssetInventory,
    map_world: &MapWorld,
    default_position: Vec3,
) -> Vec<Finding> {
    if missing.len() > MAX_CUSTOM_FILES && 2 * missing.len() > *needed {
        let message = format!(
            "{} of the {needed} files that the map needs are missing, so the game's own files were probably not all found",
            missing.len()
        );
        let finding = Finding::new(
            Rule::UncheckedContent,
            default_position,
            message,
            "give --game-dir for each game whose files the map uses",
        );
        return vec![
            finding.with_notes([list(missing.iter().map(|asset| quoted(&asset.path)))]).with_subject("files"),
        ];
    }
    let finding = |Asset { kind, path, entity_key, position }: &Asset| {
        let (rule, effect) = match kind {
            AssetKind::Material => (Rule::MissingMaterial, "players see a purple chequerboard"),
            AssetKind::Model => (Rule::MissingModel, "players see a red ERROR"),
            AssetKind::Sound => (Rule::MissingSound, "players hear nothing"),
        };
        let user = entity_key.as_ref().map(|entity_key| map_world.label(entity_key.entity));
        let position = user
            .as_ref()
            .filter(|user| EntityClass::named(&user.class).role != EntityRole::World)
            .map(|user| user.position)
            .or(*position);
        let message = format!("{} is neither packed nor in the game's files, so {effect}", quoted(path));
        let finding = Finding::new(
            rule,
            position.unwrap_or(default_position),
            message,
            "correct the path, or pack the file into the map",
        );
        finding.with_entities(user).with_mark(entity_key.clone()).with_subject(path)
    };
    missing.iter().map(finding).collect()
}
