//! Other programs' graphs: opening, auditing, repairing and converting a `.way`, `.rcw`, `.nav` or `.smnav`.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use waysmith_check::{MapReport, RepairError};
use waysmith_level::{Level, WaypointGraph};
use waysmith_navgen::inspect::Inspector;
use waysmith_packs::{Export, ExportReport, Pack, PackTarget};
use waysmith_sim::player_size;

use crate::error::{Error, Result};
use crate::loaded_map::LoadedMap;
use crate::loader::Loader;

/// A bot's waypoint file or a nav mesh, whoever made it. [`Loader::open_graph`] gives one.
pub struct GraphFile {
    /// The path that errors name.
    pub path: PathBuf,
    /// The file's contents, field for field.
    pub pack: Pack,
}

impl Loader {
    /// Opens a `.way`, `.rcw`, `.nav` or `.smnav`, even a damaged one. The format is told from the contents.
    pub fn open_graph(&self, path: impl AsRef<Path>) -> Result<GraphFile> {
        let path = path.as_ref();
        GraphFile::parse(path, &self.inputs().read_bytes(path, waysmith_packs::MAX_FILE_BYTES)?)
    }
}

impl GraphFile {
    /// Parses a graph that is in memory.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let pack = Pack::read(bytes).map_err(|error| Error::Graph { path: path.into(), error })?;
        Ok(Self { path: path.into(), pack })
    }

    /// Fails if the graph has numbers that make no sense, such as a link to a waypoint that does not exist.
    pub fn undamaged(self) -> Result<Self> {
        let Some(fault) = self.pack.faults().into_iter().find(|fault| fault.is_corrupt) else {
            return Ok(self);
        };
        let first = fault.ids.first().map(|id| format!(", first at number {id}")).unwrap_or_default();
        Err(Error::DamagedGraph { path: self.path, damage: format!("{}{first}", fault.message) })
    }

    /// The graph's nodes, flags and edges in a form that is the same for all formats, for the players of a map.
    /// [`LoadedMap::generate_with_base`] takes it.
    pub fn waypoint_graph(&self, map: &LoadedMap) -> WaypointGraph {
        self.pack.waypoint_graph(&player_size(map.profile()))
    }

    /// The corners of each area of a nav mesh, anticlockwise from that of least x and y. A waypoint file has none.
    pub fn area_corners(&self) -> Vec<[Vec3; 4]> {
        let Some(mesh) = self.pack.mesh() else { return Vec::new() };
        let corners = |[min, max]: [Vec2; 2]| [min, min.with_x(max.x), max, min.with_y(max.y)];
        let areas = mesh.areas.iter().filter(|area| area.is_valid());
        areas.map(|area| corners(area.corners()).map(|corner| area.nearest(corner))).collect()
    }

    /// If the file's header suggests that it is for another map, a description of the difference.
    pub fn mismatch(&self, map: &LoadedMap) -> Option<String> {
        self.pack.map_mismatch(map.name(), map.map().file_size).map(|(difference, _)| difference)
    }

    /// Tries the graph's waypoints and links on a map. Findings call the graph `name`, and have no policy applied.
    pub fn audit(&self, map: &LoadedMap, name: &str) -> Result<MapReport> {
        waysmith_check::audit(map.input(), &self.pack, name).map_err(|error| map.locate(error))
    }

    /// A copy of the graph in which what an audit finds is repaired.
    pub fn repair(&self, map: &LoadedMap) -> Result<Pack> {
        waysmith_check::repair(map.input(), &self.pack, &mut |stage| map.report(stage)).map_err(|error| {
            match error {
                RepairError::Generate(error) => map.locate(error),
                error => Error::Repair { path: self.path.clone(), error },
            }
        })
    }

    /// Converts the graph to another format, fitting it to a map's floor but repairing nothing.
    ///
    /// The level that is returned with it is the map's own if the conversion had to generate that, as it must to make
    /// a mesh from waypoints. Otherwise it has only the map's name, game and sizes.
    pub fn convert(&self, map: &LoadedMap, target: PackTarget) -> Result<(Export, Level)> {
        let (pack, player) = (&self.pack, player_size(map.profile()));
        let header = Level {
            map: map.name().into(),
            game: map.profile().id.clone(),
            player,
            map_size: map.map().file_size,
            map_revision: map.map().revision(),
            ..Level::default()
        };
        let located = |error| Error::Export { path: self.path.clone(), error };
        target
            .check_game(&header.game, &player)
            .map_err(|error| Error::Export { path: map.path().into(), error })?;
        if pack.target() == target && !pack.is_misread_by(&header.game, &player) {
            return Ok((pack.to_export(ExportReport::default()), header));
        }
        let map_world = map.map_world()?;
        if let Some(export) = waysmith_packs::convert_mesh(pack, &header, target, map_world.world()) {
            return Ok((export, header));
        }
        let mut graph = pack.waypoint_graph(&player);
        if pack.target().is_mesh() {
            Inspector::new(&map_world).keep_proved(&mut graph);
        } else {
            Inspector::new(&map_world).snap_nodes(&mut graph);
        }
        let level = if target.is_mesh() { map.generate()? } else { header };
        let visible_pairs = |graph: &WaypointGraph| {
            Inspector::new(&map_world).sight_pairs(&Vec::from_iter(graph.nodes.iter().map(|node| node.feet)))
        };
        let mut export = waysmith_packs::convert(graph, &level, target, map_world.world(), visible_pairs)
            .map_err(located)?;
        pack.report_graph_losses(&player, &mut export.report);
        Ok((export, level))
    }
}
