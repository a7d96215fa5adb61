//! The surveyed floor: a node for each lattice point and storey, joined where a player can walk.

use std::ops::Index;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_map::Bounds;

use crate::footing::{Medium, Spot};

/// Half the width of the narrowest player, so that no wall fits between two points unnoticed.
pub const SPACING: f32 = 16.0;
pub const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Spots in one cell are on the same storey if they are nearer than this.
const STOREY: f32 = 17.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A spot, and the cell that it stands for. In a narrow place it is off the cell's own point.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub spot: Spot,
    pub cell: IVec2,
}

impl Place {
    pub fn nearest(spot: Spot) -> Self {
        Self { spot, cell: cell_at(spot.position) }
    }
}

pub fn cell_at(position: Vec3) -> IVec2 {
    (position.xy() / SPACING).round().as_ivec2()
}

pub fn point_of(cell: IVec2) -> Vec2 {
    cell.as_vec2() * SPACING
}

/// A key to sort by. Equally roomy cells come row by row.
pub fn roomiest_first(room: f32, cell: IVec2) -> i64 {
    (-(room as i64) << 48) + (i64::from(cell.y) << 24) + i64::from(cell.x)
}

/// The square of cells up to `radius` from one along each axis.
pub fn cells_around(centre: IVec2, radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |x| (-radius..=radius).map(move |y| centre + IVec2::new(x, y)))
}

pub struct Node {
    pub spot: Spot,
    pub cell: IVec2,
    /// The neighbours in the four next cells, in the order of [`AXES`].
    pub beside: [Option<NodeId>; 4],
    /// Diagonal neighbours, and the corners of dog-legs into narrow places.
    others: ArrayVec<NodeId, 4>,
    next_in_cell: Option<NodeId>,
}

impl Node {
    pub fn neighbours(&self) -> impl Iterator<Item = NodeId> {
        self.beside.into_iter().flatten().chain(self.others.iter().copied())
    }

    /// Each side of dry floor on which walking ends, as an index into the axes.
    pub fn open_sides(&self) -> impl Iterator<Item = usize> {
        (0..AXES.len()).filter(|side| self.spot.medium == Medium::Ground && self.beside[*side].is_none())
    }

    pub fn place(&self) -> Place {
        Place { spot: self.spot, cell: self.cell }
    }
}

#[derive(Default)]
pub struct Lattice {
    pub nodes: Vec<Node>,
    first_in_cell: FxHashMap<IVec2, NodeId>,
}

impl Index<NodeId> for Lattice {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Lattice {
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The nodes of one cell, on all storeys.
    pub fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.first_in_cell.get(&cell).copied(), |id| self[*id].next_in_cell)
    }

    /// The nodes inside a box. Of a very large box, only a sample.
    pub fn within(&self, space: Bounds) -> impl Iterator<Item = NodeId> {
        const MOST_CELLS_A_SIDE: u32 = 96;
        let (min, max) = (cell_at(space.min), cell_at(space.max));
        let side = move |axis: usize| {
            (min[axis]..=max[axis]).step_by((max[axis].abs_diff(min[axis]) / MOST_CELLS_A_SIDE + 1) as usize)
        };
        let cells = side(0).flat_map(move |x| side(1).map(move |y| IVec2::new(x, y)));
        let nodes = cells.flat_map(|cell| self.in_cell(cell));
        nodes.filter(move |id| (space.min.z..=space.max.z).contains(&self[*id].spot.position.z))
    }

    pub fn find(&self, place: &Place) -> Option<NodeId> {
        let is_rung = |spot: &Spot| spot.medium == Medium::Ladder;
        let apart = |id: &NodeId| (self[*id].spot.position.z - place.spot.position.z).abs();
        let is_alike = |id: &NodeId| apart(id) < STOREY && is_rung(&self[*id].spot) == is_rung(&place.spot);
        self.in_cell(place.cell).filter(is_alike).min_by_key(|id| apart(id).to_bits())
    }

    pub fn insert(&mut self, place: Place) -> NodeId {
        let id = self.insert_corner(place);
        self.nodes[id.index()].next_in_cell = self.first_in_cell.insert(place.cell, id);
        id
    }

    /// Adds a node that only serves as a bend between two others, and that look-ups do not find.
    pub fn insert_corner(&mut self, Place { spot, cell }: Place) -> NodeId {
        self.nodes.push(Node { spot, cell, beside: [None; 4], others: ArrayVec::new(), next_in_cell: None });
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn are_joined(&self, a: NodeId, b: NodeId) -> bool {
        self[a].neighbours().any(|neighbour| neighbour == b)
    }

    pub fn join(&mut self, a: NodeId, b: NodeId) {
        if a == b || self.are_joined(a, b) {
            return;
        }
        let offset = self[b].cell - self[a].cell;
        let is_free =
            |side: &usize| self[a].beside[*side].is_none() && self[b].beside[(side + 2) % 4].is_none();
        if let Some(side) = AXES.iter().position(|axis| *axis == offset).filter(is_free) {
            self.nodes[a.index()].beside[side] = Some(b);
            self.nodes[b.index()].beside[(side + 2) % 4] = Some(a);
        } else if !self[a].others.is_full() && !self[b].others.is_full() {
            self.nodes[a.index()].others.push(b);
            self.nodes[b.index()].others.push(a);
        }
    }

    /// The node up to `cells` away along a direction, or as far as the floor goes.
    pub fn along(&self, mut node: NodeId, direction: IVec2, cells: usize) -> NodeId {
        let sides = [IVec2::new(direction.x, 0), IVec2::new(0, direction.y)];
        let sides = sides.map(|part| AXES.iter().position(|axis| *axis == part));
        for _ in 0..cells {
            match sides.iter().flatten().try_fold(node, |at, side| self[at].beside[*side]) {
                Some(next) => node = next,
                None => break,
            }
        }
        node
    }
}
