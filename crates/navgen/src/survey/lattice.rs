//! The surveyed floor: a node for each lattice point and storey, joined where a player can walk.

use std::num::NonZeroU32;
use std::ops::Index;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_map::Bounds;
use waysmith_sim::{Medium, Spot};

/// Half the width of the narrowest player, so that no wall fits between two points unnoticed.
pub const SPACING: f32 = 16.0;
pub const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Spots in one cell are on the same storey if they are nearer than this.
const STOREY: f32 = 17.0;
/// Cells are stored in squares of this side, so that a look-up finds its neighbours' in the cache.
const PAGE: i32 = 16;

/// It counts from one, so that an `Option` of it is no larger.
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
    /// Diagonal neighbours, and the corners of dog-legs into narrow places. Few nodes have any.
    others: Option<Box<ArrayVec<NodeId, 4>>>,
}

impl Node {
    pub fn neighbours(&self) -> impl Iterator<Item = NodeId> {
        // Several times as quick as a chain of the two.
        let (sides, others) = (AXES.len(), self.others());
        (0..sides + others.len())
            .filter_map(move |it| if it < sides { self.beside[it] } else { Some(others[it - sides]) })
    }

    fn others(&self) -> &[NodeId] {
        self.others.as_ref().map_or(&[], |others| others)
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
    first_in_cell: FxHashMap<IVec2, Box<Page>>,
    /// By node.
    next_in_cell: Vec<Option<NodeId>>,
}

type Page = [[Option<NodeId>; PAGE as usize]; PAGE as usize];

/// The page of a cell, and its column and row there.
fn on_page(cell: IVec2) -> (IVec2, [usize; 2]) {
    (cell >> PAGE.ilog2(), (cell & (PAGE - 1)).to_array().map(|it| it as usize))
}

impl Index<NodeId> for Lattice {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Lattice {
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId::new)
    }

    /// The nodes of one cell, on all storeys.
    pub fn in_cell(&self, cell: IVec2) -> impl Iterator<Item = NodeId> {
        let (page, [x, y]) = on_page(cell);
        let first = self.first_in_cell.get(&page).and_then(|page| page[y][x]);
        std::iter::successors(first, |id| self.next_in_cell[id.index()])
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
        let (id, (page, [x, y])) = (self.insert_corner(place), on_page(place.cell));
        self.next_in_cell[id.index()] = self.first_in_cell.entry(page).or_default()[y][x].replace(id);
        id
    }

    /// Adds a node that only serves as a bend between two others, and that look-ups do not find.
    pub fn insert_corner(&mut self, Place { spot, cell }: Place) -> NodeId {
        self.nodes.push(Node { spot, cell, beside: [None; 4], others: None });
        self.next_in_cell.push(None);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Takes in the nodes of another lattice, and returns what becomes of their ids.
    pub fn append(&mut self, mut other: Self) -> impl Fn(NodeId) -> NodeId + use<> {
        let offset = self.nodes.len();
        let moved = move |id: NodeId| NodeId::new(id.index() + offset);
        for Node { beside, others, .. } in &mut other.nodes {
            *beside = beside.map(|id| id.map(moved));
            others.iter_mut().for_each(|others| others.iter_mut().for_each(|id| *id = moved(*id)));
        }
        self.nodes.append(&mut other.nodes);
        self.next_in_cell.extend(other.next_in_cell.iter().map(|id| id.map(moved)));
        for (key, page) in other.first_in_cell {
            let own = self.first_in_cell.entry(key).or_default().as_flattened_mut();
            for (own, first) in own.iter_mut().zip(page.as_flattened()) {
                if let Some(last) = std::iter::successors(*first, |id| other.next_in_cell[id.index()]).last()
                {
                    self.next_in_cell[moved(last).index()] = std::mem::replace(own, first.map(moved));
                }
            }
        }
        moved
    }

    pub fn are_joined(&self, a: NodeId, b: NodeId) -> bool {
        self[a].beside.contains(&Some(b)) || self[a].others().contains(&b)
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
        } else if [a, b].iter().all(|end| self[*end].others.as_ref().is_none_or(|others| !others.is_full())) {
            self.nodes[a.index()].others.get_or_insert_default().push(b);
            self.nodes[b.index()].others.get_or_insert_default().push(a);
        }
    }

    /// Takes a node out of look-ups and of its neighbours. Its id stays valid.
    pub fn detach(&mut self, id: NodeId) {
        for next in Vec::from_iter(self[id].neighbours()) {
            let Node { beside, others, .. } = &mut self.nodes[next.index()];
            *beside = beside.map(|side| side.filter(|it| *it != id));
            if let Some(others) = others {
                others.retain(|it| *it != id);
            }
        }
        let node = &mut self.nodes[id.index()];
        (node.beside, node.others) = ([None; 4], None);
        let (cell, after) = (node.cell, self.next_in_cell[id.index()]);
        let (page, [x, y]) = on_page(cell);
        let before = self.in_cell(cell).find(|it| self.next_in_cell[it.index()] == Some(id));
        if let Some(before) = before {
            self.next_in_cell[before.index()] = after;
        } else if let Some(page) = self.first_in_cell.get_mut(&page).filter(|page| page[y][x] == Some(id)) {
            page[y][x] = after;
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
