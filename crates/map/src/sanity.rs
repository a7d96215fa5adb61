//! What no map may hold, whichever kind of file it comes from.

use crate::geometry::is_in_world;
use crate::{COORDINATE_LIMIT, Map, Problem};

/// How many folders above its start a path gets.
pub fn climb_of(path: &str) -> usize {
    let step = |part: &str| isize::from(!["", ".", ".."].contains(&part)) - isize::from(part == "..");
    let depths = path.split(['/', '\\']).scan(0, |depth, part| {
        *depth += step(part);
        Some(*depth)
    });
    depths.fold(0, isize::min).unsigned_abs()
}

/// As `C:\maps` and `\\server\maps` are. The game takes a path with one slash in front to be within its folder.
pub fn is_absolute(path: &str) -> bool {
    path.get(1..2) == Some(":") || path.starts_with("\\\\") || path.starts_with("//")
}

pub fn check(map: &Map) -> Result<(), Problem> {
    let far = |what: String| Problem::OutsideWorld { what, limit: COORDINATE_LIMIT };
    let is_astray = |model: &str| climb_of(model) > 0 || is_absolute(model);
    for (number, entity) in map.entities.iter().enumerate() {
        let what = || match &entity.site {
            Some(site) => format!("the {} at {}:{}", entity.class(), site.file, site.line),
            None => format!("entity {number}, a {},", entity.class()),
        };
        let is_sound = |word: &str| word.parse().map_or(true, |part: f32| part.abs() <= COORDINATE_LIMIT);
        if !entity.text("origin").split_whitespace().take(3).all(is_sound) {
            return Err(far(what()));
        } else if entity.class().starts_with("prop_") && is_astray(entity.text("model")) {
            return Err(Problem::OutsideGame { what: what(), path: entity.text("model").into() });
        }
    }
    for prop in &map.props {
        if !is_in_world(prop.placement.origin) {
            return Err(far(format!("a static prop of `{}`", prop.model)));
        } else if is_astray(&prop.model) {
            return Err(Problem::OutsideGame { what: "a static prop".into(), path: prop.model.clone() });
        }
    }
    Ok(())
}
