//! From the lattice to a heightfield of the floor itself.
//!
//! The lattice holds the places where a player's centre can be. Those end half a hull before a wall, and half a
//! hull beyond a ledge. Source's meshes reach from wall to ledge, so this undoes both: nodes that overhang are
//! dropped, and the floor is dilated by one cell towards walls, first along x and then along y.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use waysmith_game::Hull;
use waysmith_physics::{BaseStates, WALKABLE_NORMAL_Z};
use waysmith_sim::{GroundProbe, Medium};

use super::conditions::Conditions;
use crate::floor_view::FloorView;
use crate::survey::{AXES, Lattice, NodeId, SPACING, cell_centre};

/// What all the cells of one patch have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct CellClass {
    pub is_low: bool,
    pub hurts: bool,
    /// The number that [`Conditions`] has for them.
    pub needs: u32,
    pub area: u32,
}

/// One layer of floor in one cell, like a span of Recast's compact heightfield.
pub struct FloorCell {
    pub cell: IVec2,
    pub height: f32,
    pub class: CellClass,
    /// The indices of the adjacent cells, in the order of [`AXES`].
    pub adjacent: [Option<u32>; 4],
    /// `None` for a cell that was added beside a wall.
    pub node: Option<NodeId>,
    pub clearance: f32,
}

/// `node_areas` has the area of each lattice node.
pub fn build(
    probe: &GroundProbe,
    floor: FloorView,
    node_areas: &[u32],
    conditions: &mut Conditions,
) -> Vec<FloorCell> {
    let lattice = &floor.survey.lattice;
    let nodes = Vec::from_iter(floor.reached.iter().copied().filter(|node| is_floor(floor, *node)));
    let mut node_cells = vec![None; lattice.nodes.len()];
    for (node, index) in nodes.iter().zip(0..) {
        node_cells[node.index()] = Some(index);
    }
    // There is spare capacity for the cells along walls, since growing would copy the largest list of all.
    let mut cells = Vec::with_capacity(nodes.len() + nodes.len() / 2);
    cells.extend(nodes.iter().map(|&id| FloorCell {
        cell: lattice[id].cell,
        height: lattice[id].spot.position.z,
        class: CellClass {
            is_low: lattice[id].spot.is_low,
            hurts: probe.hurts(&lattice[id].spot),
            needs: conditions.number_at(&lattice[id].spot),
            area: node_areas[id.index()],
        },
        adjacent: lattice[id].adjacent.map(|next| node_cells[next?.index()]),
        node: Some(id),
        clearance: floor.clearance.at(id),
    }));
    let mut dilation = Dilation { probe, lattice, node_cells, cells, added: FxHashMap::default() };
    dilation.dilate(0);
    dilation.dilate(1);
    dilation.cells
}

/// Ladder rungs, corner nodes and overhanging nodes are no floor. But a beam that is not firm anywhere is.
fn is_floor(floor: FloorView, node: NodeId) -> bool {
    let lattice = &floor.survey.lattice;
    let is_near_firm_floor = || {
        let mut near = lattice[node].neighbours().flat_map(|next| lattice[next].neighbours().chain([next]));
        near.any(|it| floor.clearance.is_firm(it))
    };
    lattice[node].spot.medium != Medium::Ladder
        && lattice.in_cell(lattice[node].cell).any(|listed| listed == node)
        && (floor.clearance.is_firm(node) || !is_near_firm_floor())
}

struct Dilation<'a> {
    probe: &'a GroundProbe<'a>,
    lattice: &'a Lattice,
    /// For each lattice node, its index in `cells`.
    node_cells: Vec<Option<u32>>,
    cells: Vec<FloorCell>,
    /// The indices of the added cells, by their coordinates.
    added: FxHashMap<IVec2, Vec<u32>>,
}

impl Dilation<'_> {
    /// Adds a cell on both sides of the floor along one axis.
    fn dilate(&mut self, axis: usize) {
        let first_new = self.cells.len() as u32;
        for parent in 0..first_new {
            for side in [axis, axis + 2] {
                if self.is_vacant(parent, side)
                    && let Some(height) = self.floor_beside(parent, side)
                {
                    self.add_beside(parent, side, height);
                }
            }
        }
        for new in first_new..self.cells.len() as u32 {
            for back in [axis, axis + 2] {
                for side in [(axis + 1) % 4, (axis + 3) % 4] {
                    self.join_like_parents(new, back, side);
                }
            }
        }
    }

    fn get(&self, index: u32) -> &FloorCell {
        &self.cells[index as usize]
    }

    fn adjacent(&self, index: u32, side: usize) -> Option<u32> {
        self.get(index).adjacent[side % 4]
    }

    /// Whether a wall may be what ends the floor on one side of a cell, and no node's cell is there already.
    fn is_vacant(&self, parent: u32, side: usize) -> bool {
        let FloorCell { cell, height, node, adjacent, .. } = *self.get(parent);
        // Where the lattice goes on without a cell, it overhangs a ledge.
        let lattice_ends = node.is_none_or(|node| {
            self.lattice[node].adjacent[side].is_none() && self.lattice[node].spot.medium != Medium::Afloat
        });
        let is_on_same_layer = |other: NodeId| {
            self.node_cells[other.index()].is_some()
                && (self.lattice[other].spot.position.z - height).abs() <= 2.0 * self.probe.step
        };
        adjacent[side].is_none()
            && lattice_ends
            && !self.lattice.in_cell(cell + AXES[side]).any(is_on_same_layer)
    }

    /// The height of the floor on one side of a cell, if that is safe and no wall reaches into it.
    fn floor_beside(&self, parent: u32, side: usize) -> Option<f32> {
        let (world, step) = (self.probe.world, self.probe.step);
        let of_width = |width: f32| Hull::new(width, self.probe.crouched.height() - step - 1.0);
        let start = cell_centre(self.get(parent).cell).extend(self.get(parent).height + step);
        let delta = (AXES[side].as_vec2() * SPACING).extend(0.0);
        let mut hull = of_width(SPACING - 2.0);
        if world.sweep(hull, start, delta).hit() {
            // An open door's leaf may reach further in. Else the doorway would lie to one side, and bots aim at its jamb.
            let is_wall = world.based_on(BaseStates::Absent).sweep(hull, start, delta).hit();
            hull = of_width(SPACING / 2.0);
            if is_wall || world.sweep(hull, start, delta).hit() {
                return None;
            }
        }
        let floor = world.sweep(hull, start + delta, Vec3::NEG_Z * 2.0 * step);
        let is_walkable =
            floor.normal.z >= WALKABLE_NORMAL_Z && !world.effects(hull, floor.end, Vec3::ZERO).is_lethal();
        is_walkable.then_some(floor.end.z)
    }

    fn add_beside(&mut self, parent: u32, side: usize, height: f32) {
        let (cell, class) = (self.get(parent).cell + AXES[side], self.get(parent).class);
        let in_cell = self.added.entry(cell).or_default();
        let is_same_layer =
            |other: &u32| (self.cells[*other as usize].height - height).abs() <= self.probe.step;
        if let Some(known) = in_cell.iter().copied().find(is_same_layer) {
            // A cell that is reached from two opposite sides lies in a slit that no player gets through.
            if self.adjacent(known, side).is_none() {
                self.join(parent, side, known);
            }
            return;
        }
        let new = self.cells.len() as u32;
        in_cell.push(new);
        self.cells.push(FloorCell { cell, height, class, adjacent: [None; 4], node: None, clearance: -1.0 });
        self.join(parent, side, new);
    }

    fn join(&mut self, from: u32, side: usize, to: u32) {
        self.cells[from as usize].adjacent[side] = Some(to);
        self.cells[to as usize].adjacent[(side + 2) % 4] = Some(from);
    }

    /// Joins a new cell to the one on its `side`, if the cells at the `back` of the two are joined.
    fn join_like_parents(&mut self, new: u32, back: usize, side: usize) {
        let other = self
            .adjacent(new, back)
            .and_then(|parent| self.adjacent(parent, side))
            .and_then(|other_parent| self.adjacent(other_parent, back + 2));
        let Some(other) = other else { return };
        if self.adjacent(new, side).is_some() || self.adjacent(other, side + 2).is_some() {
            return;
        }
        // A thin wall may stand out between them.
        let [from, to] = [new, other].map(|index| {
            cell_centre(self.get(index).cell).extend(self.get(index).height + 1.5 * self.probe.step)
        });
        if !self.probe.world.sweep(Hull::POINT, from, to - from).hit() {
            self.join(new, side, other);
        }
    }
}
