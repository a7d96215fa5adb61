//! Spreading over walkable floor, wave by wave. A wave is probed in parallel and then entered in
//! order, so the lattice is the same at any thread count. Meanwhile another thread looks over the brinks.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec3};
use rayon::prelude::*;
use waysmith_physics::World;

use super::lattice::{AXES, Lattice, Node, NodeId, Place, SPACING, point_of};
use super::lookout::{Brink, Lookout};
use super::narrows::{self, Way};
use crate::GenerateError;
use crate::conditions::{self, Course};
use crate::footing::{Footing, Medium, Spot};
use crate::proof::Envelope;

/// Twice the floor that the engine's whole grid would hold.
const MOST_NODES: usize = 8 << 20;
/// Open water is tried for dives at every so many cells.
const DIVE_PERIOD: i32 = 4;
/// The nodes that a thread probes at a time. A usual wave has about a hundred.
const NODES_IN_A_TASK: usize = 8;

/// What lies one cell from a node.
struct Finding {
    node: NodeId,
    direction: IVec2,
    way: Option<Way>,
    /// Unless it is the usual one.
    world: Option<Arc<World>>,
}

pub struct Flood<'a> {
    footing: Footing<'a>,
    /// How far a jump lifts the head.
    jump: Vec3,
    /// The map leaks, and the outside of its walls must not be taken for floor.
    pub keeps_inside: bool,
    /// The first place that was refused for that reason.
    pub first_outside: Option<Vec3>,
    pub lattice: Lattice,
    /// Those of the wave that is being entered.
    brinks: Vec<Brink>,
    pub lookout: Lookout,
}

impl<'a> Flood<'a> {
    pub fn new(footing: Footing<'a>) -> Self {
        let jump = Vec3::Z * Envelope::new(&footing.world.profile, false).apex;
        Self {
            footing,
            jump,
            keeps_inside: false,
            first_outside: None,
            lattice: Lattice::default(),
            brinks: Vec::new(),
            lookout: Lookout::default(),
        }
    }

    pub fn is_outside(&self, spot: &Spot) -> bool {
        self.footing.world.is_outside(spot.position + Vec3::Z * self.footing.crouched.height())
    }

    fn refuses(&mut self, place: &Place) -> bool {
        let is_refused = self.keeps_inside && self.is_outside(&place.spot);
        self.first_outside = self.first_outside.or(is_refused.then_some(place.spot.position));
        is_refused
    }

    pub fn spread_from(&mut self, seed: Place) -> Result<(), GenerateError> {
        if self.lattice.find(&seed).is_some() || self.refuses(&seed) {
            return Ok(());
        }
        let seed = self.lattice.insert(seed);
        let mut wave = if self.lattice[seed].spot.medium == Medium::Ladder { Vec::new() } else { vec![seed] };
        while !wave.is_empty() {
            let probe = |nodes: &[NodeId]| {
                let mut findings = Vec::with_capacity(3 * nodes.len());
                nodes.iter().for_each(|node| self.probe_in_each_setting(*node, &mut findings));
                findings
            };
            let findings: Vec<_> = wave.par_chunks(NODES_IN_A_TASK).with_max_len(1).map(probe).collect();
            let (footing, mut lookout) = (self.footing, std::mem::take(&mut self.lookout));
            wave = lookout.beside(&footing, || self.enter_all(findings.iter().flatten()));
            lookout.add(&mut self.brinks);
            self.lookout = lookout;
            if self.lattice.nodes.len() > MOST_NODES {
                return Err(GenerateError::TooMuchFloor(MOST_NODES * (SPACING * SPACING) as usize));
            }
        }
        Ok(())
    }

    /// Returns the next wave.
    fn enter_all<'f>(&mut self, findings: impl Iterator<Item = &'f Finding>) -> Vec<NodeId> {
        let (usual, mut next) = (self.footing, Vec::with_capacity(256));
        for Finding { node, direction, way, world } in findings {
            let Some(way) = way else {
                let mut own = self.brinks.iter().rev().take_while(|brink| brink.node == *node);
                if !own.any(|brink| brink.direction == *direction) {
                    self.brinks.push(Brink {
                        node: *node,
                        from: self.lattice[*node].place(),
                        direction: *direction,
                    });
                }
                continue;
            };
            self.enter(&world.as_deref().map_or(usual, Footing::new), *node, way, &mut next);
        }
        next
    }

    /// In the usual world, and in each other one that may differ here.
    fn probe_in_each_setting(&self, id: NodeId, findings: &mut Vec<Finding>) {
        let (usual, spot) = (self.footing.world, &self.lattice[id].spot);
        let feet = spot.position;
        let course =
            Course::of_player(usual, feet, feet - Vec3::Z * self.footing.step, SPACING + 1.0, self.jump.z);
        if usual.gates_near(course.space()).is_empty() {
            return self.probe(id, None, findings);
        }
        let (home, spots) = (conditions::home(usual, spot), [spot]);
        if home.is_none() {
            self.probe(id, None, findings);
        }
        let others = conditions::alternatives(home.as_ref().unwrap_or(usual), &course, &spots);
        home.clone()
            .into_iter()
            .chain(others)
            .for_each(|world| self.probe(id, Some(&Arc::new(world)), findings));
    }

    /// A side that is joined already is looked at again only in another world, which may close it.
    fn probe(&self, id: NodeId, world: Option<&Arc<World>>, findings: &mut Vec<Finding>) {
        let (node, footing) = (&self.lattice[id], &world.map_or(self.footing, |world| Footing::new(world)));
        let mut note =
            |direction, way| findings.push(Finding { node: id, direction, way, world: world.cloned() });
        let stride = |direction: IVec2| {
            let cell = node.cell + direction;
            let spot = footing.stride(&node.spot, point_of(cell))?;
            Ok(Way {
                corner: narrows::way_off_ledge(footing, &node.place(), direction),
                end: Place { spot, cell },
            })
        };
        let mut is_closed = [false; 4];
        for (side, direction) in
            AXES.into_iter().enumerate().filter(|(side, _)| world.is_some() || node.beside[*side].is_none())
        {
            let way = stride(direction)
                .map_or_else(|obstacle| narrows::squeeze(footing, &node.place(), direction, obstacle), Some);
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
                narrows::winding(footing, &node.spot, direction)
                    .into_iter()
                    .for_each(|way| note(direction, Some(way)));
            }
        }
        if self.may_lead_up_or_down(footing, node, is_closed) {
            note(IVec2::ZERO, None);
        }
    }

    fn may_lead_up_or_down(&self, footing: &Footing, node: &Node, is_closed: [bool; 4]) -> bool {
        let spot = &node.spot;
        if spot.medium.is_water() {
            // A corner stands in for a pool too small to hold a periodic cell.
            return node.cell % DIVE_PERIOD == IVec2::ZERO || (is_closed[0] && is_closed[1]);
        }
        let is_over_a_hole = !is_closed.contains(&true) && !footing.is_firm(spot);
        is_over_a_hole
            || footing.carries_off(&footing.world.effects(footing.standing, spot.position, self.jump))
    }

    fn enter(&mut self, footing: &Footing, from: NodeId, way: &Way, next: &mut Vec<NodeId>) {
        let Way { corner, end: place } = *way;
        let (origin, spot) = (self.lattice[from].place(), place.spot);
        // A lift's floor and the bottom of its shaft are two floors, however close together.
        let is_another_floor = |known: &NodeId| {
            let (known, world) = (&self.lattice[*known].spot, footing.world);
            (known.position.z - spot.position.z).abs() >= 1.0
                && !world
                    .gates_near(Course::of_player(world, known.position, spot.position, 0.0, 0.0).space())
                    .is_empty()
                && !conditions::holds(world, known)
        };
        let known = self.lattice.find(&place).filter(|known| !is_another_floor(known));
        if known.is_some_and(|known| known == from || self.lattice.are_joined(from, known)) {
            return;
        }
        let mut bends = ArrayVec::<Place, 2>::from_iter(corner.map(|spot| Place { spot, ..origin }));
        let target = match known {
            None if self.refuses(&place) => return,
            None => {
                next.push(self.lattice.insert(place));
                next[next.len() - 1]
            }
            Some(known) if self.lattice[known].spot.distance(&spot) < 0.5 => known,
            // The cell's node is not where the stride ended, so the way to it is in doubt.
            Some(known) if footing.joins(&origin.spot, &self.lattice[known].spot) => {
                bends.clear();
                known
            }
            Some(known) if footing.joins(&spot, &self.lattice[known].spot) => {
                bends.push(place);
                known
            }
            Some(_) => return,
        };
        let mut last = from;
        for bend in bends {
            let corner = self.lattice.insert_corner(bend);
            self.lattice.join(last, corner);
            last = corner;
        }
        self.lattice.join(last, target);
    }
}
