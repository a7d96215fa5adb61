//! The exporter for NavBot. It starts from the same mesh as a `.nav`, and adds what that format has no field for:
//! `off_mesh` links, `elevators`, `prerequisites` for doors with buttons, and `hints` for the game mode.

mod elevators;
mod hints;
mod off_mesh;
mod prerequisites;

use waysmith_level::{Access, Level, TEAMS};

use super::floor_graph::{FloorGraph, FloorMove, MeshAbilities};
use super::{BuiltPack, Corrections, nav_mesh};
use crate::bot_game::BotGame;
use crate::error::PackError;
use crate::formats::nav::{Layout, NO_HOSTAGES, NavFile};
use crate::formats::smnav::SmnavFile;
use crate::pack::Pack;
use crate::report::ExportReport;

/// The number that stands for both teams.
const ANY_TEAM: i32 = -2;
/// The bit of an area in Counter-Strike through which hostages are not led.
const NO_HOSTAGES_IN_CS: u32 = 1;
/// The bit of an area in Day of Defeat that a bomb has to open.
const OPENED_BY_BOMB: u32 = 0x10;

pub fn export(level: &Level, corrections: &Corrections) -> Result<BuiltPack, PackError> {
    let mut report = ExportReport::default();
    let mut graph = FloorGraph::new(
        level,
        MeshAbilities { access: Access::ByUse, crouches: true, heeds_precise: true },
        false,
    );
    off_mesh::add_edges(&mut graph, corrections, &mut report);
    let lifts = elevators::add_edges(&mut graph);
    let presses = prerequisites::open_doors(&mut graph);
    graph.prune(corrections);

    let mesh = nav_mesh::to_mesh(&graph, Layout::Plain)?;
    let mut file = SmnavFile::for_level(&mesh, level);
    for edge in &graph.edges {
        if let FloorMove::OffMesh(index) = edge.kind
            && let Some(link) = off_mesh::encode(&level.links[index], level, edge, corrections)
        {
            file.areas[edge.ends[0]].off_mesh_links.0.push(link);
        }
    }
    file.elevators = elevators::encode(&graph, &lifts);
    prerequisites::encode(&graph, &presses, &mut file);
    file.waypoints = hints::waypoints(level);
    add_game_data(&graph, &mesh, &mut file);
    file.update_mesh();
    let links = graph.edges.iter().map(|edge| (edge.ends.map(|end| end as u32 + 1), edge.origin)).collect();
    Ok(BuiltPack { pack: Pack::Smnav(Box::new(file)), report, links })
}

/// Keeps each team out of the other's doors, hostages out of crawlways, and bots with no bomb away from walls.
fn add_game_data(graph: &FloorGraph, mesh: &NavFile, file: &mut SmnavFile) {
    let level = graph.level;
    let game = BotGame::of(&level.player);
    for ((area, patch), plain) in file.areas.iter_mut().zip(&level.floor).zip(&mesh.areas) {
        if let Some(team) = level.only_team(&patch.needs) {
            area.bar_team(game, usize::from(team == TEAMS[0]));
        }
        if game == BotGame::DayOfDefeat && graph.opens_later(&patch.needs) {
            area.game_data[0] |= OPENED_BY_BOMB;
        }
        if game == BotGame::CounterStrike && plain.attributes & NO_HOSTAGES != 0 {
            area.game_data[0] |= NO_HOSTAGES_IN_CS;
        }
    }
}
