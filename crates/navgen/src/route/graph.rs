//! A graph that grows as it is searched.
//!
//! Each node is as large as the room around it, up to a limit, and its neighbours lie that far away. So open floor takes
//! few nodes. Beside walls and ledges they shrink to the survey's lattice and get the survey's own successors, and so find
//! the same tight openings and the same jumps.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashSet;
use waysmith_game::Hull;
use waysmith_map::Bounds;
use waysmith_sim::{GroundProbe, Medium};

use crate::survey::{
    CellSpot, Expansion, Lattice, Ledge, NodeExpander, NodeId, SPACING, cell_centre, cells_around,
};

/// The radii of large nodes, in cells. Each lies on a grid of its own size, so that neighbours meet.
const RADII: [i32; 3] = [8, 4, 2];

pub struct ClearanceGraph<'a> {
    pub probe: GroundProbe<'a>,
    pub lattice: Lattice,
    has_large_nodes: bool,
    expanded: FxHashSet<NodeId>,
}

#[derive(Default)]
pub struct Successors {
    pub walks: Vec<NodeId>,
    pub ledges: Vec<Ledge>,
}

impl<'a> ClearanceGraph<'a> {
    pub fn new(probe: GroundProbe<'a>, has_large_nodes: bool) -> Self {
        Self { probe, lattice: Lattice::default(), has_large_nodes, expanded: FxHashSet::default() }
    }

    pub fn node_at(&mut self, at: CellSpot) -> NodeId {
        self.lattice.find(&at).unwrap_or_else(|| self.lattice.insert(at))
    }

    pub fn is_expanded(&self, node: NodeId) -> bool {
        self.expanded.contains(&node)
    }

    pub fn expand(&mut self, node: NodeId) -> Successors {
        self.expanded.insert(node);
        let (at, mut successors) = (self.lattice[node].cell_spot(), Successors::default());
        // A corner only joins two other nodes, and a ladder is left by moves.
        let is_corner = self.lattice.find(&at) != Some(node);
        if !is_corner && at.spot.medium != Medium::Ladder && !self.expand_large(node, &mut successors) {
            let mut expansion = Expansion::default();
            NodeExpander::new(self.probe).expand(node, &self.lattice[node], &mut expansion);
            for edge in expansion.edges {
                let known = edge.end.node_in(&self.lattice, self.probe.world);
                let target = known.unwrap_or_else(|| self.lattice.insert(edge.end.at));
                edge.add_to(&mut self.lattice, self.probe.world, target);
            }
            successors.ledges = expansion.ledges;
        }
        successors.walks.extend(self.lattice[node].neighbours());
        successors
    }

    /// Returns whether the node has room and floor all round for one of the large sizes.
    fn expand_large(&mut self, node: NodeId, successors: &mut Successors) -> bool {
        let at = self.lattice[node].cell_spot();
        if !self.has_large_nodes || at.spot.is_low {
            return false;
        }
        let with_room =
            RADII.into_iter().rev().take_while(|radius| self.has_room(at.spot.position, *radius)).count();
        for radius in RADII.into_iter().skip(RADII.len() - with_room) {
            let mut is_whole = true;
            for cell in neighbouring_cells(at.cell, radius) {
                if self.lattice.find(&CellSpot { cell, ..at }).is_some_and(|known| self.is_expanded(known)) {
                    continue;
                }
                match self.probe.straight_walk(at.spot, cell_centre(cell)) {
                    Some(spot) => successors.walks.push(self.node_at(CellSpot { spot, cell })),
                    None => is_whole = false,
                }
            }
            if is_whole {
                if at.spot.medium.is_water() {
                    successors.ledges.push(Ledge { node, from: at, direction: IVec2::ZERO });
                }
                return true;
            }
        }
        false
    }

    /// Whether a square round the player is free of walls, of triggers that move players, and of lifts.
    fn has_room(&self, feet: Vec3, radius: i32) -> bool {
        let (world, step) = (self.probe.world, self.probe.step);
        let width = world.profile.body.width + 2.0 * radius as f32 * SPACING;
        let height = self.probe.standing.height();
        let may_carry = || {
            let space = Bounds::around([feet]).grown(Vec3::new(width / 2.0, width / 2.0, height));
            world.dynamics_near(space).into_iter().any(|dynamic| !world.dynamic(dynamic).only_obstructs)
        };
        world.fits(Hull::new(width, height - step), feet + Vec3::Z * step)
            && !self.probe.is_displaced_by(&world.effects(Hull::new(width, 2.0 * height), feet, Vec3::ZERO))
            && !may_carry()
    }
}

/// The eight around a cell that is on the grid of this size. Any other cell gets the corners of its square of that grid.
fn neighbouring_cells(cell: IVec2, radius: i32) -> Vec<IVec2> {
    let corner = cell.div_euclid(IVec2::splat(radius)) * radius;
    let around = cells_around(IVec2::ZERO, 1).map(|offset| corner + offset * radius);
    around
        .filter(|other| {
            *other != cell && (*other - cell).abs().max_element() < radius + i32::from(corner == cell)
        })
        .collect()
}
