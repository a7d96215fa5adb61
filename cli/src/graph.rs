//! The file that `--graph` names.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use miette::{Result, miette};
use waysmith_packs::{MOST_BYTES, Pack};

use crate::console;
use crate::files::{about, read_bytes};
use crate::loaded_map::LoadedMap;

pub struct GraphFile {
    pub path: PathBuf,
    pub pack: Pack,
}

impl GraphFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), pack: about(path, Pack::read(&read_bytes(path, MOST_BYTES)?))? })
    }

    /// One whose numbers all make sense.
    pub fn read_sound(path: &Path) -> Result<Self> {
        let graph = Self::read(path)?;
        let Some(fault) = graph.pack.faults().into_iter().find(|fault| fault.is_damage) else {
            return Ok(graph);
        };
        let first = fault.ids.first().map(|id| format!(", first at number {id}")).unwrap_or_default();
        let help = "get another copy, or repair it with `level-check MAP --graph FILE --fix -o NEW`";
        Err(miette!(help = help, "{}: the file is damaged: {}{first}", path.display(), fault.words))
    }

    /// The corners of a mesh's areas, anticlockwise from that of least x and y.
    pub fn rectangles(&self) -> Vec<[Vec3; 4]> {
        let Pack::Nav(nav) = &self.pack else { return Vec::new() };
        let areas = nav.areas.iter().filter(|area| area.is_sound());
        let corners = |[min, max]: [Vec2; 2]| [min, min.with_x(max.x), max, min.with_y(max.y)];
        areas.map(|area| corners(area.span()).map(|corner| area.nearest(corner))).collect()
    }

    pub fn warn_unless_for(&self, map: &LoadedMap) {
        if let Some((sign, _)) = self.pack.mismatch(map.source().name, map.map.file_size) {
            console::say(&format!("warning: {} may be for another map: {sign}", self.path.display()));
        }
    }
}

/// A graph belongs to one map.
pub fn of_one_map(
    graph: Option<&Path>,
    maps: &[PathBuf],
    read: fn(&Path) -> Result<GraphFile>,
) -> Result<Option<GraphFile>> {
    if graph.is_some() && !matches!(maps, [map] if !map.is_dir()) {
        return Err(miette!(
            help = "give the map that the graph is for, and no folder",
            "--graph takes one map"
        ));
    }
    graph.map(read).transpose()
}
