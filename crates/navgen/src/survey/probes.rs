//! What lies one cell from a node: a way on, or a brink.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec3};
use waysmith_physics::World;
use waysmith_sim::{GroundProbe, JumpEnvelope, Spot, SweptPath, dynamic_states};

use super::lattice::{AXES, Lattice, Node, NodeId, Place, SPACING, point_of};
use super::ledge_queue::Ledge;
use super::narrows::{self, Way};

/// Open water is tried for dives at every so many cells.
const DIVE_PERIOD: i32 = 4;

/// A way on from a node, which is not yet in the lattice.
pub struct Stride {
    pub from: NodeId,
    pub way: Way,
    /// Unless it is the usual one.
    pub world: Option<Arc<World>>,
}

impl Stride {
    /// The node that stands for its end, if there is one.
    pub fn end_in(&self, lattice: &Lattice, usual: &World) -> Option<NodeId> {
        let (end, world) = (self.way.end.spot.position, self.world.as_deref().unwrap_or(usual));
        // A lift's floor and the bottom of its shaft are two floors, however close together.
        let is_another_floor = |known: &Spot| {
            (known.position.z - end.z).abs() >= 1.0
                && !world
                    .dynamics_near(SweptPath::of_player(world, known.position, end, 0.0, 0.0).space())
                    .is_empty()
                && !known.is_stable(world)
        };
        lattice.find(&self.way.end).filter(|known| !is_another_floor(&lattice[*known].spot))
    }

    /// Joins its start to the node that stands for its end.
    pub fn enter(&self, lattice: &mut Lattice, usual: &World, target: NodeId) {
        let Self { from, way: Way { corner, end }, .. } = *self;
        if target == from || lattice.are_joined(from, target) {
            return;
        }
        let (origin, known) = (lattice[from].place(), &lattice[target].spot);
        let mut bends = ArrayVec::<Place, 2>::from_iter(corner.map(|spot| Place { spot, ..origin }));
        // Where the cell's node is not where the stride ended, the way to it is in doubt.
        if known.distance(&end.spot) >= 0.5 {
            let ground_probe = GroundProbe::new(self.world.as_deref().unwrap_or(usual));
            if ground_probe.joins(&origin.spot, known) {
                bends.clear();
            } else if ground_probe.joins(&end.spot, known) {
                bends.push(end);
            } else {
                return;
            }
        }
        let mut last = from;
        for bend in bends {
            let corner = lattice.insert_corner(bend);
            lattice.join(last, corner);
            last = corner;
        }
        lattice.join(last, target);
    }
}

#[derive(Default)]
pub struct Findings {
    pub strides: Vec<Stride>,
    pub ledges: Vec<Ledge>,
}

impl Findings {
    fn note_ledge(&mut self, new: Ledge) {
        let mut own = self.ledges.iter().rev().take_while(|ledge| ledge.node == new.node);
        if !own.any(|ledge| ledge.direction == new.direction) {
            self.ledges.push(new);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Prober<'a> {
    pub ground_probe: GroundProbe<'a>,
    /// How far a jump lifts the head.
    jump: Vec3,
}

impl<'a> Prober<'a> {
    pub fn new(ground_probe: GroundProbe<'a>) -> Self {
        Self { ground_probe, jump: Vec3::Z * JumpEnvelope::new(&ground_probe.world.profile, false).apex }
    }

    /// In the usual world, and in each other one that may differ here.
    pub fn probe(&self, id: NodeId, node: &Node, findings: &mut Findings) {
        let (usual, spot) = (self.ground_probe.world, &node.spot);
        let feet = spot.position;
        let course = SweptPath::of_player(
            usual,
            feet,
            feet - Vec3::Z * self.ground_probe.step,
            SPACING + 1.0,
            self.jump.z,
        );
        if usual.dynamics_near(course.space()).is_empty() {
            return self.probe_in(id, node, None, findings);
        }
        let (home, spots) = (dynamic_states::support(usual, spot).into_changed(), [spot]);
        if home.is_none() {
            self.probe_in(id, node, None, findings);
        }
        let others = dynamic_states::alternatives(home.as_ref().unwrap_or(usual), &course, &spots);
        home.clone()
            .into_iter()
            .chain(others)
            .for_each(|world| self.probe_in(id, node, Some(&Arc::new(world)), findings));
    }

    /// A side that is joined already is looked at again only in another world, which may close it.
    fn probe_in(&self, id: NodeId, node: &Node, world: Option<&Arc<World>>, findings: &mut Findings) {
        let ground_probe = &world.map_or(self.ground_probe, |world| GroundProbe::new(world));
        let mut note = |direction, way: Option<Way>| match way {
            Some(way) => findings.strides.push(Stride { from: id, way, world: world.cloned() }),
            None => findings.note_ledge(Ledge { node: id, from: node.place(), direction }),
        };
        let stride = |direction: IVec2| {
            let cell = node.cell + direction;
            let spot = ground_probe.stride(&node.spot, point_of(cell))?;
            Ok(Way {
                corner: narrows::way_off_ledge(ground_probe, &node.place(), direction),
                end: Place { spot, cell },
            })
        };
        let mut is_closed = [false; 4];
        for (side, direction) in
            AXES.into_iter().enumerate().filter(|(side, _)| world.is_some() || node.beside[*side].is_none())
        {
            let way = stride(direction).map_or_else(
                |obstacle| narrows::squeeze(ground_probe, &node.place(), direction, obstacle),
                Some,
            );
            is_closed[side] = way.is_none();
            note(direction, way);
        }
        // A slanting passage or gap shows as two closed sides with a way between them.
        for side in (0..4).filter(|side| is_closed[*side] && is_closed[(side + 1) % 4]) {
            let direction = AXES[side] + AXES[(side + 1) % 4];
            note(direction, stride(direction).ok());
        }
        let is_off_lattice = node.spot.position.truncate() != point_of(node.cell);
        if is_closed.iter().filter(|closed| **closed).count() + usize::from(is_off_lattice) >= 3 {
            for (direction, _) in AXES.into_iter().zip(is_closed).filter(|(_, closed)| *closed) {
                narrows::winding(ground_probe, &node.spot, direction)
                    .into_iter()
                    .for_each(|way| note(direction, Some(way)));
            }
        }
        if self.may_lead_up_or_down(ground_probe, node, is_closed) {
            note(IVec2::ZERO, None);
        }
    }

    fn may_lead_up_or_down(&self, ground_probe: &GroundProbe, node: &Node, is_closed: [bool; 4]) -> bool {
        let spot = &node.spot;
        if spot.medium.is_water() {
            // A corner stands in for a pool too small to hold a periodic cell.
            return node.cell % DIVE_PERIOD == IVec2::ZERO || (is_closed[0] && is_closed[1]);
        }
        let is_over_a_hole = !is_closed.contains(&true) && !ground_probe.has_floor_under_centre(spot);
        is_over_a_hole
            || ground_probe.is_displaced_by(&ground_probe.world.effects(
                ground_probe.standing,
                spot.position,
                self.jump,
            ))
    }
}
