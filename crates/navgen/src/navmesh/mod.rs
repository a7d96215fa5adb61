//! The nav mesh, made of axis-aligned rectangles ("patches") as in Source's `.nav` files.
//!
//! In: the lattice, the area of each node, and the level's proved links. Out: patches, their connections, and
//! ladders.
//!
//! [`cells`] turns the lattice into a heightfield of the floor itself, and [`rectangles`] covers that greedily. No
//! rectangle spans floor with different [`conditions`].
//! [`connections`] and [`ladders`] say what leads where, and [`slivers`] removes the patches that add nothing.

mod cells;
mod conditions;
mod connections;
mod ladders;
mod mesh;
mod rectangles;
mod slivers;

use glam::{IVec2, Vec2, Vec3};
use waysmith_game::Hull;
use waysmith_level::{FloorPatch, Ladder, Level};
use waysmith_map::Contents;
use waysmith_physics::World;
use waysmith_sim::{GroundProbe, MapWorld};

use self::conditions::Conditions;
use self::mesh::MeshBuilder;
use crate::floor_view::FloorView;
use crate::survey::SPACING;

/// A corner of a patch is a hiding spot if both its walls are this near.
const HIDING_WALL_DISTANCE: f32 = 2.5 * SPACING;

/// `node_areas` has the area of each lattice node.
pub fn build(
    map_world: &MapWorld,
    level: &Level,
    floor: FloorView,
    node_areas: &[u32],
) -> (Vec<FloorPatch>, Vec<Ladder>) {
    let world = map_world.world();
    let probe = GroundProbe::new(world);
    let mut conditions = Conditions::new(map_world, level);
    let cells = cells::build(&probe, floor, node_areas, &mut conditions);
    let (mut patches, cell_patches) = rectangles::cover(&cells);
    for (cell, patch) in cells.iter().zip(&cell_patches).filter(|(cell, _)| cell.class.needs != 0) {
        patches[*patch as usize].needs = conditions.needs(cell.class.needs).to_vec();
    }
    let mut mesh = MeshBuilder::new(&floor.survey.lattice, patches, &cells, &cell_patches);
    connections::add_walks(&mut mesh, &cells, &cell_patches);
    connections::add_proved_moves(&mut mesh, level, floor.waypoint_nodes);
    let mut ladders = ladders::list(&probe, &mesh, level, floor.waypoint_nodes);
    slivers::remove(&mut mesh, level, floor.waypoint_nodes, &mut ladders);
    connections::add_short_drops(&mut mesh, &probe, floor.survey);
    for patch in &mut mesh.patches {
        patch.nooks = hiding_corners(world, level, patch);
    }
    (mesh.patches, ladders)
}

/// The corners that have a wall on both sides, numbered anticlockwise from the least x and y.
fn hiding_corners(world: &World, level: &Level, patch: &FloorPatch) -> Vec<u8> {
    if (patch.max() - patch.min()).min_element() < 2.0 * SPACING {
        return Vec::new();
    }
    let has_two_walls = |outwards: IVec2| {
        let corner = Vec2::select(outwards.cmpgt(IVec2::ZERO), patch.max(), patch.min());
        let feet = patch.nearest(corner - outwards.as_vec2() * SPACING);
        let chest = feet + Vec3::Z * level.player.crouched_height * 0.9;
        Vec2::AXES.into_iter().all(|axis| {
            let ray = (axis * outwards.as_vec2() * HIDING_WALL_DISTANCE).extend(0.0);
            world.trace(Hull::POINT, chest, ray, Contents::BLOCKS_SHOTS).hit()
        })
    };
    let corners = [IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::ONE, IVec2::new(-1, 1)].into_iter().zip(0..);
    corners.filter(|(outwards, _)| has_two_walls(*outwards)).map(|(_, number)| number).collect()
}
