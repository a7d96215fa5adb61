//! The lattice has the places where a player's middle can be. Those end half a player before a wall, and as far
//! beyond a brink. Tiles are the floor itself.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use waysmith_game::Hull;
use waysmith_physics::WALKABLE_NORMAL_Z;
use waysmith_sim::{GroundProbe, Medium};

use crate::LevelBuild;
use crate::survey::{AXES, NodeId, SPACING, point_of};

pub struct Tile {
    pub cell: IVec2,
    pub height: f32,
    /// Tiles of one rectangle agree in whether they are low, and in their area.
    pub sort: (bool, u32),
    /// In the order of the axes.
    pub beside: [Option<u32>; 4],
    /// Unless it lies between the last one and a wall.
    pub node: Option<NodeId>,
    pub clearance: f32,
}

pub fn lay(ground_probe: &GroundProbe, build: &LevelBuild, area_of: &[u32]) -> Vec<Tile> {
    let (lattice, clearance) = (&build.survey.lattice, &build.thinned.clearance);
    let is_firm_within_two = |node: NodeId| {
        lattice[node]
            .neighbours()
            .flat_map(|next| lattice[next].neighbours().chain([next]))
            .any(|it| clearance.is_firm(it))
    };
    let is_floor = |node: &NodeId| {
        lattice[*node].spot.medium != Medium::Ladder
            && lattice.in_cell(lattice[*node].cell).any(|own| own == *node)
            && (clearance.is_firm(*node) || !is_firm_within_two(*node))
    };
    let nodes = Vec::from_iter(build.thinned.floor.iter().copied().filter(is_floor));
    let mut of_node = vec![None; lattice.nodes.len()];
    nodes.iter().zip(0..).for_each(|(node, tile)| of_node[node.index()] = Some(tile));
    let tile = |id: &NodeId| Tile {
        cell: lattice[*id].cell,
        height: lattice[*id].spot.position.z,
        sort: (lattice[*id].spot.is_low, area_of[id.index()]),
        beside: lattice[*id].beside.map(|next| of_node[next?.index()]),
        node: Some(*id),
        clearance: clearance.at(*id),
    };
    // With room for those along the walls, since growing would copy the largest list of all.
    let mut tiles = Vec::with_capacity(nodes.len() + nodes.len() / 2);
    tiles.extend(nodes.iter().map(tile));
    let mut added = FxHashMap::default();
    for axis in 0..2 {
        let before = tiles.len();
        for (parent, side) in (0..before).flat_map(|parent| [(parent, axis), (parent, axis + 2)]) {
            // Where the lattice goes on, the floor has ended.
            let node = tiles[parent].node.map(|node| &lattice[node]);
            let is_open =
                node.is_none_or(|node| node.beside[side].is_none() && node.spot.medium != Medium::Afloat);
            let (cell, height) = (tiles[parent].cell + AXES[side], tiles[parent].height);
            let is_taken = || {
                lattice.in_cell(cell).any(|node| {
                    of_node[node.index()].is_some()
                        && (lattice[node].spot.position.z - height).abs() <= 2.0 * ground_probe.step
                })
            };
            if tiles[parent].beside[side].is_none() && is_open && !is_taken() {
                extend(ground_probe, &mut tiles, &mut added, parent, side);
            }
        }
        join_along(ground_probe, &mut tiles, before, axis);
    }
    tiles
}

/// Adds the tile on one side of another, if it is floor and no wall reaches into it.
fn extend(
    ground_probe: &GroundProbe,
    tiles: &mut Vec<Tile>,
    added: &mut FxHashMap<IVec2, Vec<u32>>,
    parent: usize,
    side: usize,
) {
    let probe = Hull::new(SPACING - 2.0, ground_probe.crouched.height() - ground_probe.step - 1.0);
    let Tile { cell, height, sort, .. } = tiles[parent];
    let (start, way) =
        (point_of(cell).extend(height + ground_probe.step), (AXES[side].as_vec2() * SPACING).extend(0.0));
    let (world, cell) = (ground_probe.world, cell + AXES[side]);
    let floor = (!world.sweep(probe, start, way).hit())
        .then(|| world.sweep(probe, start + way, Vec3::NEG_Z * 2.0 * ground_probe.step));
    let is_safe = |feet: Vec3| !world.effects(probe, feet, Vec3::ZERO).is_lethal();
    let Some(floor) = floor.filter(|floor| floor.normal.z >= WALKABLE_NORMAL_Z && is_safe(floor.end)) else {
        return;
    };
    let others = added.entry(cell).or_default();
    let known = others
        .iter()
        .copied()
        .find(|other| (tiles[*other as usize].height - floor.end.z).abs() <= ground_probe.step);
    let tile = known.unwrap_or_else(|| {
        others.push(tiles.len() as u32);
        tiles.push(Tile { cell, height: floor.end.z, sort, beside: [None; 4], node: None, clearance: -1.0 });
        tiles.len() as u32 - 1
    });
    // One that is reached from two opposite sides lies in a slit that no player gets through.
    if known.is_none() || tiles[tile as usize].beside[side].is_none() {
        join(tiles, parent as u32, side, tile);
    }
}

fn join(tiles: &mut [Tile], from: u32, side: usize, to: u32) {
    tiles[from as usize].beside[side] = Some(to);
    tiles[to as usize].beside[(side + 2) % 4] = Some(from);
}

/// Joins the tiles from `first` on to those that lie beside their parents' neighbours.
fn join_along(ground_probe: &GroundProbe, tiles: &mut [Tile], first: usize, axis: usize) {
    let beside = |tiles: &[Tile], tile: u32, side: usize| tiles[tile as usize].beside[side % 4];
    for tile in first as u32..tiles.len() as u32 {
        for (back, aside) in
            [axis, axis + 2].into_iter().flat_map(|back| [(back, (axis + 1) % 4), (back, (axis + 3) % 4)])
        {
            let round = || beside(tiles, beside(tiles, beside(tiles, tile, back)?, aside)?, back + 2);
            let is_free =
                |other: &u32| beside(tiles, tile, aside).or(beside(tiles, *other, aside + 2)).is_none();
            // A thin wall may stand out between them.
            let knee = |tile: u32| {
                point_of(tiles[tile as usize].cell)
                    .extend(tiles[tile as usize].height + 1.5 * ground_probe.step)
            };
            let is_open = |other: &u32| {
                !ground_probe.world.sweep(Hull::POINT, knee(tile), knee(*other) - knee(tile)).hit()
            };
            if let Some(other) = round().filter(is_free).filter(is_open) {
                join(tiles, tile, aside, other);
            }
        }
    }
}
