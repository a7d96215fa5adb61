//! The flood's successor function. For one node, hull sweeps find what lies in each adjacent cell: more
//! floor, which gives a [`PendingEdge`], or the end of the floor, which gives a [`Ledge`].

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec3};
use waysmith_physics::World;
use waysmith_sim::{GroundProbe, JumpEnvelope, Spot, StrideFailure, SweptPath, dynamic_states};

use super::lattice::{AXES, CellSpot, Lattice, LatticeNode, NodeId, SPACING, cell_centre};
use super::ledges::Ledge;
use super::narrows::{self, ShortWalk};

/// Open water is tried for dives at every so many cells.
const DIVE_PERIOD: i32 = 4;

/// A spot that the flood has reached, and that may not have a node yet.
pub struct EdgeEnd {
    pub at: CellSpot,
    /// The world in which it was reached, if that has other states than the usual one.
    pub world: Option<Arc<World>>,
}

impl EdgeEnd {
    /// The node that already stands for this spot.
    pub fn node_in(&self, lattice: &Lattice, usual: &World) -> Option<NodeId> {
        let position = self.at.spot.position;
        let world = self.world.as_deref().unwrap_or(usual);
        // A lift's floor and the bottom of its shaft are two floors, however close together.
        let is_another_floor = |known: &Spot| {
            (known.position.z - position.z).abs() >= 1.0
                && !world
                    .dynamics_near(SweptPath::of_player(world, known.position, position, 0.0, 0.0).space())
                    .is_empty()
                && !known.is_stable(world)
        };
        lattice.find(&self.at).filter(|known| !is_another_floor(&lattice[*known].spot))
    }
}

/// A walk from a node that is not in the lattice yet.
pub struct PendingEdge {
    pub from: NodeId,
    /// Where the walk turns, if it is not straight.
    pub corner: Option<Spot>,
    pub end: EdgeEnd,
}

impl PendingEdge {
    /// Joins the start to `target`, the node that stands for the end, through any corner nodes that it takes.
    pub fn add_to(&self, lattice: &mut Lattice, usual: &World, target: NodeId) {
        if target == self.from || lattice.are_joined(self.from, target) {
            return;
        }
        let (start, end) = (lattice[self.from].cell_spot(), self.end.at);
        let mut corners = ArrayVec::<CellSpot, 2>::new();
        if let Some(spot) = self.corner {
            corners.push(CellSpot { spot, ..start });
        }
        // If the node is not exactly where the walk ended, the rest of the path has to be checked.
        let target_spot = &lattice[target].spot;
        if target_spot.distance(&end.spot) >= 0.5 {
            let probe = GroundProbe::new(self.end.world.as_deref().unwrap_or(usual));
            if probe.joins(&start.spot, target_spot) {
                corners.clear();
            } else if probe.joins(&end.spot, target_spot) {
                corners.push(end);
            } else {
                return;
            }
        }
        let mut last = self.from;
        for corner in corners {
            let corner = lattice.insert_corner(corner);
            lattice.join(last, corner);
            last = corner;
        }
        lattice.join(last, target);
    }
}

/// The output buffers of [`NodeExpander::expand`].
#[derive(Default)]
pub struct Expansion {
    pub edges: Vec<PendingEdge>,
    pub ledges: Vec<Ledge>,
}

impl Expansion {
    /// Adds a ledge, unless another world has already given the same one.
    fn add_ledge(&mut self, new: Ledge) {
        let mut of_node = self.ledges.iter().rev().take_while(|ledge| ledge.node == new.node);
        if !of_node.any(|ledge| ledge.direction == new.direction) {
            self.ledges.push(new);
        }
    }
}

#[derive(Clone, Copy)]
pub struct NodeExpander<'a> {
    pub probe: GroundProbe<'a>,
    /// How far a jump lifts the head.
    jump: Vec3,
}

impl<'a> NodeExpander<'a> {
    pub fn new(probe: GroundProbe<'a>) -> Self {
        Self { probe, jump: Vec3::Z * JumpEnvelope::new(&probe.world.profile, false).apex }
    }

    /// Expands a node under each state assignment that may give another result there.
    pub fn expand(&self, id: NodeId, node: &LatticeNode, out: &mut Expansion) {
        let (usual, spot) = (self.probe.world, &node.spot);
        let feet = spot.position;
        let swept =
            SweptPath::of_player(usual, feet, feet - Vec3::Z * self.probe.step, SPACING + 1.0, self.jump.z);
        if usual.dynamics_near(swept.space()).is_empty() {
            return self.expand_in(id, node, None, out);
        }
        // The node itself may exist only under another assignment, as on a raised lift.
        let supporting = dynamic_states::support(usual, spot).into_changed();
        self.expand_in(id, node, supporting.clone().map(Arc::new).as_ref(), out);
        let spots = [spot];
        for world in dynamic_states::alternatives(supporting.as_ref().unwrap_or(usual), &swept, &spots) {
            self.expand_in(id, node, Some(&Arc::new(world)), out);
        }
    }

    /// Expands a node in `world`, or else in the usual world.
    fn expand_in(&self, id: NodeId, node: &LatticeNode, world: Option<&Arc<World>>, out: &mut Expansion) {
        let probe = &world.map_or(self.probe, |world| GroundProbe::new(world));
        let from = node.cell_spot();
        let mut record = |direction, walk: Option<ShortWalk>| match walk {
            Some(ShortWalk { corner, end }) => {
                out.edges.push(PendingEdge {
                    from: id,
                    corner,
                    end: EdgeEnd { at: end, world: world.cloned() },
                });
            }
            None => out.add_ledge(Ledge { node: id, from, direction }),
        };

        let mut is_blocked = [false; 4];
        for (side, direction) in AXES.into_iter().enumerate() {
            // A side that is already joined is probed again only in another world, which may block it.
            if world.is_none() && node.adjacent[side].is_some() {
                continue;
            }
            let walk = match walk_to_next_cell(probe, &from, direction) {
                Ok(walk) => Some(walk),
                Err(obstacle) => narrows::narrow_step(probe, &from, direction, obstacle),
            };
            is_blocked[side] = walk.is_none();
            record(direction, walk);
        }

        // A diagonal passage or gap shows as two blocked sides with an opening between them.
        for side in (0..4).filter(|side| is_blocked[*side] && is_blocked[(side + 1) % 4]) {
            let direction = AXES[side] + AXES[(side + 1) % 4];
            record(direction, walk_to_next_cell(probe, &from, direction).ok());
        }

        // What looks like a dead end may be a winding passage.
        let is_off_centre = node.spot.position.truncate() != cell_centre(node.cell);
        if is_blocked.iter().filter(|blocked| **blocked).count() + usize::from(is_off_centre) >= 3 {
            for side in (0..4).filter(|side| is_blocked[*side]) {
                if let Some(walk) = narrows::winding_step(probe, &node.spot, AXES[side]) {
                    record(AXES[side], Some(walk));
                }
            }
        }

        if self.may_lead_up_or_down(probe, node, is_blocked) {
            record(IVec2::ZERO, None);
        }
    }

    /// Whether the node is worth checking for a dive, a hatch below, or a trigger overhead.
    fn may_lead_up_or_down(&self, probe: &GroundProbe, node: &LatticeNode, is_blocked: [bool; 4]) -> bool {
        let spot = &node.spot;
        if probe.flooded(*spot).medium.is_water() {
            // A pool that is too small to hold a periodic cell is tried at its corner.
            return node.cell % DIVE_PERIOD == IVec2::ZERO || (is_blocked[0] && is_blocked[1]);
        }
        let is_over_a_hole = !is_blocked.contains(&true) && !probe.has_floor_under_centre(spot);
        is_over_a_hole
            || probe.is_displaced_by(&probe.world.effects(probe.standing, spot.position, self.jump))
    }
}

fn walk_to_next_cell(
    probe: &GroundProbe,
    from: &CellSpot,
    direction: IVec2,
) -> Result<ShortWalk, StrideFailure> {
    let cell = from.cell + direction;
    let spot = probe.stride(&from.spot, cell_centre(cell))?;
    Ok(ShortWalk { corner: narrows::corner_off_ledge(probe, from, direction), end: CellSpot { spot, cell } })
}
