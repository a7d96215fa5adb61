//! The lattice: a sparse, layered grid of the spots where a player can be, with an edge wherever the player
//! can walk both ways. A cell has one node for each layer of floor, as a heightfield's column has spans.

use std::num::NonZeroU32;
use std::ops::Index;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_map::Bounds;
use waysmith_sim::{Medium, Spot};

/// The side of a cell, in map units. It is half the width of the narrowest player, so that no wall fits
/// between two nodes unnoticed.
pub const SPACING: f32 = 16.0;
/// The four directions, anticlockwise. A `side` is an index into these, and `(side + 2) % 4` is its opposite.
pub const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Spots in one cell are on the same layer if their heights differ by less than this.
const LAYER_HEIGHT: f32 = 17.0;
/// Cells are stored in square pages of this side, so that neighbouring look-ups hit the cache.
const PAGE_SIDE: i32 = 16;

/// The index of a lattice node. It is stored plus one, so that an `Option` of it is no larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A spot and the cell that it stands for. In a narrow passage the spot is off the cell's centre.
#[derive(Clone, Copy, Debug)]
pub struct CellSpot {
    pub spot: Spot,
    pub cell: IVec2,
}

impl CellSpot {
    /// Assigns a spot to the cell that contains it.
    pub fn nearest(spot: Spot) -> Self {
        Self { spot, cell: cell_at(spot.position) }
    }
}

pub fn cell_at(position: Vec3) -> IVec2 {
    (position.xy() / SPACING).round().as_ivec2()
}

pub fn cell_centre(cell: IVec2) -> Vec2 {
    cell.as_vec2() * SPACING
}

/// A sort key that puts cells with more clearance first, and equal ones in row order.
pub fn most_clearance_first(clearance: f32, cell: IVec2) -> i64 {
    (-(clearance as i64) << 48) + (i64::from(cell.y) << 24) + i64::from(cell.x)
}

/// The offset of the cell that is so many steps along a line in any direction. Each step leads to an adjacent cell.
pub fn cells_towards(direction: IVec2, steps: i32) -> IVec2 {
    let longer_side = direction.abs().max_element();
    if longer_side <= 1 {
        return direction * steps;
    }
    ((direction * steps).as_vec2() / longer_side as f32).round().as_ivec2()
}

/// The square of cells up to `radius` from `centre` along each axis.
pub fn cells_around(centre: IVec2, radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |x| (-radius..=radius).map(move |y| centre + IVec2::new(x, y)))
}

pub struct LatticeNode {
    pub spot: Spot,
    pub cell: IVec2,
    /// The neighbours in the four adjacent cells, in the order of [`AXES`].
    pub adjacent: [Option<NodeId>; 4],
    /// Diagonal neighbours, and corner nodes that lead into narrow passages. Few nodes have any.
    extra: Option<Box<ArrayVec<NodeId, 4>>>,
}

impl LatticeNode {
    pub fn neighbours(&self) -> impl Iterator<Item = NodeId> {
        // Indexing is several times as fast as `chain` here.
        let (sides, extra) = (AXES.len(), self.extra());
        (0..sides + extra.len())
            .filter_map(move |it| if it < sides { self.adjacent[it] } else { Some(extra[it - sides]) })
    }

    fn extra(&self) -> &[NodeId] {
        self.extra.as_ref().map_or(&[], |extra| extra)
    }

    /// The sides on which dry floor ends, at a wall or at a drop.
    pub fn boundary_sides(&self) -> impl Iterator<Item = usize> {
        (0..AXES.len()).filter(|side| self.spot.medium == Medium::Ground && self.adjacent[*side].is_none())
    }

    pub fn cell_spot(&self) -> CellSpot {
        CellSpot { spot: self.spot, cell: self.cell }
    }
}

/// The nodes of each cell form a linked list, whose heads are stored in pages.
#[derive(Default)]
pub struct Lattice {
    pub nodes: Vec<LatticeNode>,
    first_in_cell: FxHashMap<IVec2, Box<CellPage>>,
    /// Indexed by node.
    next_in_cell: Vec<Option<NodeId>>,
}

type CellPage = [[Option<NodeId>; PAGE_SIDE as usize]; PAGE_SIDE as usize];

/// The page of a cell, and its column and row there.
fn page_of(cell: IVec2) -> (IVec2, [usize; 2]) {
    (cell >> PAGE_SIDE.ilog2(), (cell & (PAGE_SIDE - 1)).to_array().map(|it| it as usize))
}

impl Index<NodeId> for Lattice {
    type Output = LatticeNode;

    fn index(&self, id: NodeId) -> &LatticeNode {
        &self.nodes[id.index()]
    }
}

impl Lattice {
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// The nodes of one cell, on all layers.
    pub fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = NodeId> {
        let (page, [x, y]) = page_of(cell);
        let first = self.first_in_cell.get(&page).and_then(|page| page[y][x]);
        std::iter::successors(first, |id| self.next_in_cell[id.index()])
    }

    /// The nodes inside a box. A very large box is only sampled.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = NodeId> {
        const MAX_CELLS_PER_AXIS: u32 = 96;
        let (min, max) = (cell_at(bounds.min), cell_at(bounds.max));
        let range = move |axis: usize| {
            (min[axis]..=max[axis]).step_by((max[axis].abs_diff(min[axis]) / MAX_CELLS_PER_AXIS + 1) as usize)
        };
        let cells = range(0).flat_map(move |x| range(1).map(move |y| IVec2::new(x, y)));
        let nodes = cells.flat_map(|cell| self.in_cell(cell));
        nodes.filter(move |id| (bounds.min.z..=bounds.max.z).contains(&self[*id].spot.position.z))
    }

    /// The node in the same cell and on the same layer. Ladder rungs and floor never match each other.
    pub fn find(&self, wanted: &CellSpot) -> Option<NodeId> {
        let is_rung = |spot: &Spot| spot.medium == Medium::Ladder;
        let height_gap = |id: &NodeId| (self[*id].spot.position.z - wanted.spot.position.z).abs();
        let matches =
            |id: &NodeId| height_gap(id) < LAYER_HEIGHT && is_rung(&self[*id].spot) == is_rung(&wanted.spot);
        self.in_cell(wanted.cell).filter(matches).min_by_key(|id| height_gap(id).to_bits())
    }

    pub fn insert(&mut self, at: CellSpot) -> NodeId {
        let id = self.insert_corner(at);
        let (page, [x, y]) = page_of(at.cell);
        self.next_in_cell[id.index()] = self.first_in_cell.entry(page).or_default()[y][x].replace(id);
        id
    }

    /// Adds a node that only serves as a corner between two others. Look-ups by cell do not find it.
    pub fn insert_corner(&mut self, CellSpot { spot, cell }: CellSpot) -> NodeId {
        self.nodes.push(LatticeNode { spot, cell, adjacent: [None; 4], extra: None });
        self.next_in_cell.push(None);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Moves the nodes of another lattice into this one, and returns the map from their old ids to their new.
    pub fn append(&mut self, mut other: Self) -> impl Fn(NodeId) -> NodeId + use<> {
        let offset = self.nodes.len();
        let renumber = move |id: NodeId| NodeId::new(id.index() + offset);
        for node in &mut other.nodes {
            node.adjacent = node.adjacent.map(|id| id.map(renumber));
            if let Some(extra) = &mut node.extra {
                for id in extra.iter_mut() {
                    *id = renumber(*id);
                }
            }
        }
        self.nodes.append(&mut other.nodes);
        self.next_in_cell.extend(other.next_in_cell.iter().map(|id| id.map(renumber)));
        for (key, page) in other.first_in_cell {
            let heads = self.first_in_cell.entry(key).or_default().as_flattened_mut();
            for (head, first) in heads.iter_mut().zip(page.as_flattened()) {
                // The other lattice's list for the cell goes in front of this one's.
                if let Some(last) = std::iter::successors(*first, |id| other.next_in_cell[id.index()]).last()
                {
                    self.next_in_cell[renumber(last).index()] = std::mem::replace(head, first.map(renumber));
                }
            }
        }
        renumber
    }

    pub fn are_joined(&self, a: NodeId, b: NodeId) -> bool {
        self[a].adjacent.contains(&Some(b)) || self[a].extra().contains(&b)
    }

    /// Adds an edge in both directions, unless one of the nodes has no room for another.
    pub fn join(&mut self, a: NodeId, b: NodeId) {
        if a == b || self.are_joined(a, b) {
            return;
        }
        let offset = self[b].cell - self[a].cell;
        let is_vacant =
            |side: &usize| self[a].adjacent[*side].is_none() && self[b].adjacent[(side + 2) % 4].is_none();
        if let Some(side) = AXES.iter().position(|axis| *axis == offset).filter(is_vacant) {
            self.nodes[a.index()].adjacent[side] = Some(b);
            self.nodes[b.index()].adjacent[(side + 2) % 4] = Some(a);
        } else if [a, b].iter().all(|end| self[*end].extra.as_ref().is_none_or(|extra| !extra.is_full())) {
            self.nodes[a.index()].extra.get_or_insert_default().push(b);
            self.nodes[b.index()].extra.get_or_insert_default().push(a);
        }
    }

    /// Removes a node's edges, and hides it from look-ups by cell. Its id stays valid.
    pub fn detach(&mut self, id: NodeId) {
        for neighbour in Vec::from_iter(self[id].neighbours()) {
            let LatticeNode { adjacent, extra, .. } = &mut self.nodes[neighbour.index()];
            *adjacent = adjacent.map(|side| side.filter(|it| *it != id));
            if let Some(extra) = extra {
                extra.retain(|it| *it != id);
            }
        }
        let node = &mut self.nodes[id.index()];
        node.adjacent = [None; 4];
        node.extra = None;

        let cell = node.cell;
        let (page, [x, y]) = page_of(cell);
        let after = self.next_in_cell[id.index()];
        let before = self.in_cell(cell).find(|it| self.next_in_cell[it.index()] == Some(id));
        if let Some(before) = before {
            self.next_in_cell[before.index()] = after;
        } else if let Some(page) = self.first_in_cell.get_mut(&page).filter(|page| page[y][x] == Some(id)) {
            page[y][x] = after;
        }
    }

    /// The node that is `cells` away along a direction, or the last one before the floor ends.
    pub fn along(&self, mut node: NodeId, direction: IVec2, cells: usize) -> NodeId {
        let parts = [IVec2::new(direction.x, 0), IVec2::new(0, direction.y)];
        let sides = parts.map(|part| AXES.iter().position(|axis| *axis == part));
        for _ in 0..cells {
            match sides.iter().flatten().try_fold(node, |at, side| self[at].adjacent[*side]) {
                Some(next) => node = next,
                None => break,
            }
        }
        node
    }
}
