//! `--graph`: another program's graph for a target.

use std::path::Path;

use miette::{Result, miette};
use waysmith_level::{Level, WaypointGraph};
use waysmith_navgen::trials;
use waysmith_packs::{Export, ExportReport, Pack, PackTarget};
use waysmith_sim::player_size;

use crate::files::about;
use crate::graph::GraphFile;
use crate::input::Input;

/// Also returns as much of a level as the conversion needed. A mesh keeps its layout unless one `is_layout_given`.
pub fn convert(
    graph: &GraphFile,
    input: Input,
    path: &Path,
    target: PackTarget,
    is_layout_given: bool,
) -> Result<(Level, Export)> {
    let Input::Map(map) = input else {
        let help = "give the map; a graph is fitted to its floor";
        return Err(miette!(help = help, "{}: this is a level file", path.display()));
    };
    graph.warn_unless_for(&map);
    let (pack, player) = (&graph.pack, player_size(&map.profile));
    let (name, game) = (map.source().name.into(), map.profile.id.clone());
    let bare = Level { map: name, game, player, map_size: map.map.file_size, ..Level::default() };
    match (pack, target) {
        (Pack::Nav(nav), PackTarget::Nav(layout)) if is_layout_given && pack.target() != target => {
            return Ok((bare, Pack::Nav(nav.with_layout(layout)).finish(ExportReport::default())));
        }
        (Pack::Nav(_), PackTarget::Nav(_)) => return Ok((bare, pack.finish(ExportReport::default()))),
        _ if pack.target() == target => return Ok((bare, pack.finish(ExportReport::default()))),
        _ => {}
    }
    let (field, mut sketch) = (map.map_world()?, pack.sketch(&player));
    match pack {
        Pack::Nav(_) => trials::keep_proved(&field, &mut sketch),
        _ => _ = trials::settle(&field, &mut sketch),
    }
    let level = if let PackTarget::Nav(_) = target { map.generate()?.0 } else { bare };
    let sight = |sketch: &WaypointGraph| {
        trials::sight(&field, &Vec::from_iter(sketch.stations.iter().map(|it| it.feet)))
    };
    let mut export = about(&graph.path, waysmith_packs::convert(sketch, &level, target, sight))?;
    pack.tell_unsketched(&player, &mut export.report);
    Ok((level, export))
}
