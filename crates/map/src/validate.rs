//! Rejects coordinates outside the world and model paths outside the game, whichever format a map comes from.

use crate::geometry::is_in_world;
use crate::paths::{is_absolute, levels_up};
use crate::{COORDINATE_LIMIT, Map, MapProblem, compiler};

pub fn check(map: &Map) -> Result<(), MapProblem> {
    let outside_world = |what: String| MapProblem::OutsideWorld { what, limit: COORDINATE_LIMIT };
    let leaves_game_folder = |model: &str| levels_up(model) > 0 || is_absolute(model);
    for (number, entity) in map.entities.iter().enumerate() {
        let what = || match &entity.site {
            Some(site) => format!("the {} at {}:{}", entity.class(), site.file, site.line),
            None => format!("entity {number}, a {},", entity.class()),
        };
        let is_in_range = |word: &str| word.parse().map_or(true, |part: f32| part.abs() <= COORDINATE_LIMIT);
        if !entity.text("origin").split_whitespace().take(3).all(is_in_range) {
            return Err(outside_world(what()));
        }
        if compiler::has_model_path(entity.class()) && leaves_game_folder(entity.text("model")) {
            return Err(MapProblem::OutsideGame { what: what(), path: entity.text("model").into() });
        }
    }
    for prop in &map.props {
        if !is_in_world(prop.placement.origin) {
            return Err(outside_world(format!("a static prop of `{}`", prop.model)));
        }
        if leaves_game_folder(&prop.model) {
            return Err(MapProblem::OutsideGame { what: "a static prop".into(), path: prop.model.clone() });
        }
    }
    Ok(())
}
