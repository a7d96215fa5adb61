//! Files that neither the map nor the game has.

use glam::Vec3;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_map::{Asset, AssetKind, Inventory};
use waysmith_sim::MapWorld;

use crate::words::{list, quoted};
use crate::{Finding, Rule};

/// With more missing than this, and more than half of all, it is the game's own files that are missing.
const MOST_CUSTOM_FILES: usize = 24;

/// `home` stands in for the place of a face, which a compiled map does not tell.
pub fn all(Inventory { needed, missing }: &Inventory, field: &MapWorld, home: Vec3) -> Vec<Finding> {
    if missing.len() > MOST_CUSTOM_FILES && 2 * missing.len() > *needed {
        let message = format!(
            "{} of the {needed} files that the map needs are missing, so these are hardly all of the game's",
            missing.len()
        );
        let finding = Finding::new(
            Rule::UncheckedContent,
            home,
            message,
            "give --game-dir for each game whose files the map uses",
        );
        return vec![finding.noting([list(missing.iter().map(|asset| quoted(&asset.path)))]).about("files")];
    }
    let finding = |Asset { kind, path, mark, position }: &Asset| {
        let (rule, effect) = match kind {
            AssetKind::Material => (Rule::MissingMaterial, "players see a purple chequerboard"),
            AssetKind::Model => (Rule::MissingModel, "players see a red ERROR"),
            AssetKind::Sound => (Rule::MissingSound, "players hear nothing"),
        };
        let user = mark.as_ref().map(|mark| field.label(mark.entity));
        let position = user
            .as_ref()
            .filter(|user| EntityClass::named(&user.class).role != EntityRole::World)
            .map(|user| user.position)
            .or(*position);
        let message = format!("{} is neither packed nor in the game's files, so {effect}", quoted(path));
        let finding = Finding::new(
            rule,
            position.unwrap_or(home),
            message,
            "correct the path, or pack the file into the map",
        );
        finding.involving(user).marking(mark.clone()).about(path)
    };
    missing.iter().map(finding).collect()
}
