//! The surveyed floor as a mesh. [`cells`] turns the places where a player's middle can be into floor that reaches
//! from wall to brink, [`rectangles`] covers that, and [`connections`] and [`ladders`] say what leads where.

mod cells;
mod connections;
mod ladders;
mod rectangles;

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3};
use waysmith_game::Hull;
use waysmith_level::{FloorPatch, Ladder, Level};
use waysmith_map::Contents;
use waysmith_physics::World;
use waysmith_sim::GroundProbe;

use crate::LevelBuild;
use crate::survey::{Lattice, NodeId, SPACING};

/// A corner is a nook if both its walls are this near.
const NOOK: f32 = 2.5 * SPACING;

/// The patches, and for each node the one that it lies on or nearest to.
struct Mesh<'a> {
    lattice: &'a Lattice,
    patches: Vec<FloorPatch>,
    owners: Vec<Option<u32>>,
}

/// `area_of` is by node.
pub fn mesh(world: &World, build: &LevelBuild, area_of: &[u32]) -> (Vec<FloorPatch>, Vec<Ladder>) {
    let (ground_probe, lattice) = (GroundProbe::new(world), &build.survey.lattice);
    let tiles = cells::lay(&ground_probe, build, area_of);
    let (patches, of_tile) = rectangles::cover(&tiles);
    let mut mesh = Mesh { lattice, patches, owners: vec![None; lattice.nodes.len()] };
    for (tile, patch) in tiles.iter().zip(&of_tile) {
        tile.node.into_iter().for_each(|node| mesh.owners[node.index()] = Some(*patch));
    }
    mesh.spread_owners();
    connections::walks(&mut mesh, &tiles, &of_tile);
    connections::jumps(&mut mesh, build);
    let mut ladders = ladders::all(&ground_probe, &mesh, &build.level, &build.nodes);
    connections::drop_slivers(&mut mesh, &build.level, &build.nodes, &mut ladders);
    connections::drops(&mut mesh, &ground_probe, &build.survey);
    mesh.patches.iter_mut().for_each(|patch| patch.nooks = nooks(world, &build.level, patch));
    (mesh.patches, ladders)
}

impl Mesh<'_> {
    /// Gives the nodes that have no patch that of their nearest neighbour.
    fn spread_owners(&mut self) {
        let lattice = self.lattice;
        let is_beside_one = |node: &NodeId| {
            self.owners[node.index()].is_none()
                && lattice[*node].neighbours().any(|it| self.owners[it.index()].is_some())
        };
        let mut open = VecDeque::from_iter(lattice.ids().filter(is_beside_one));
        while let Some(node) = open.pop_front() {
            if self.owners[node.index()].is_none() {
                self.owners[node.index()] = lattice[node].neighbours().find_map(|it| self.owners[it.index()]);
                open.extend(lattice[node].neighbours().filter(|next| self.owners[next.index()].is_none()));
            }
        }
    }

    /// The last patch on the way from a node to a point that walking does not get to.
    fn last_towards(&self, start: NodeId, end: Vec3) -> Option<u32> {
        let (lattice, origin) = (self.lattice, self.lattice[start].spot.position.truncate());
        let way = (end.truncate() - origin).normalize_or_zero();
        let offset = |node: NodeId| lattice[node].spot.position.truncate() - origin;
        let onward = |node: &NodeId| {
            let ahead = lattice[*node].neighbours().filter(|next| {
                offset(*next).dot(way) > offset(*node).dot(way) + 1.0
                    && offset(*next).dot(way) < origin.distance(end.truncate())
                    && offset(*next).perp_dot(way).abs() <= SPACING
            });
            ahead.min_by_key(|next| offset(*next).perp_dot(way).abs().to_bits())
        };
        std::iter::successors(Some(start), onward).filter_map(|node| self.owners[node.index()]).last()
    }
}

fn nooks(world: &World, level: &Level, patch: &FloorPatch) -> Vec<u8> {
    let is_nook = |outwards: IVec2| {
        let corner = Vec2::select(outwards.cmpgt(IVec2::ZERO), patch.max(), patch.min());
        let feet = patch.nearest(corner - outwards.as_vec2() * SPACING);
        let chest = feet + Vec3::Z * level.player.crouched_height * 0.9;
        let is_walled = |axis: Vec2| {
            let way = (axis * outwards.as_vec2() * NOOK).extend(0.0);
            world.trace(Hull::POINT, chest, way, Contents::BLOCKS_SHOTS).hit()
        };
        Vec2::AXES.into_iter().all(is_walled)
    };
    let corners = [IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::ONE, IVec2::new(-1, 1)].into_iter().zip(0..);
    let has_room = (patch.max() - patch.min()).min_element() >= 2.0 * SPACING;
    corners.filter(|(outwards, _)| has_room && is_nook(*outwards)).map(|(_, number)| number).collect()
}
