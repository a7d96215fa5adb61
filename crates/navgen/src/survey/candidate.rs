//! Link candidates: moves other than walking that the survey's sweeps suggest, and that only simulated
//! movement can prove. They are to the lattice what off-mesh connections are to a nav mesh.

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_game::Modifiers;
use waysmith_level::Technique;
use waysmith_physics::World;
use waysmith_sim::{BoxStep, GroundProbe, MapWorld, MoveEffort, Proof, Spot, prover};

use super::lattice::{CellSpot, Lattice, NodeId, SPACING};

/// A possible jump, drop, dive, ladder move or trigger ride. Its ends are [`CellSpot`]s during the survey,
/// and [`NodeId`]s afterwards.
#[derive(Clone, Copy)]
pub struct LinkCandidate<End> {
    pub from: End,
    pub to: End,
    /// The direction that the player faces, in cells; zero if the move has no run-up.
    pub direction: IVec2,
    /// How far off the lattice's row the run-up must be, to line up with a narrow opening.
    pub offset: Vec2,
    /// A point in the trigger that makes the move.
    pub via: Option<Vec3>,
    /// The move is a climb from a box.
    pub needs_box: bool,
    /// The sweeps found the path clear without changing the state of any dynamic entity.
    pub is_open: bool,
}

impl LinkCandidate<CellSpot> {
    pub(super) fn between(from: CellSpot, to: CellSpot) -> Self {
        Self {
            from,
            to,
            direction: IVec2::ZERO,
            offset: Vec2::ZERO,
            via: None,
            needs_box: false,
            is_open: false,
        }
    }

    /// Replaces both ends by their nodes. Fails if an end was never flooded, or both are one node.
    pub(super) fn on_lattice(&self, lattice: &Lattice) -> Option<LinkCandidate<NodeId>> {
        let (from, to) = (lattice.find(&self.from)?, lattice.find(&self.to)?);
        let Self { direction, offset, via, needs_box, is_open, .. } = *self;
        (from != to).then_some(LinkCandidate { from, to, direction, offset, via, needs_box, is_open })
    }
}

impl<End: Sync> LinkCandidate<End> {
    /// Simulates the move between two spots near its ends, with each of the `modifiers` until it works.
    pub fn prove(
        &self,
        world: &World,
        steps: &[BoxStep],
        modifiers: &[Modifiers],
        [from, to]: [&Spot; 2],
        effort: MoveEffort,
    ) -> Option<Proof> {
        if self.needs_box || modifiers == [Modifiers::NONE] {
            return self.prove_in(world, steps, from, to, effort);
        }
        modifiers.iter().enumerate().find_map(|(failures, modifiers)| {
            let proof = self.prove_in(&world.with_modifiers(*modifiers), steps, from, to, effort)?;
            Some(Proof { technique: Technique { needs_modifiers: failures > 0, ..proof.technique }, ..proof })
        })
    }

    pub fn prove_in(
        &self,
        world: &World,
        steps: &[BoxStep],
        from: &Spot,
        to: &Spot,
        effort: MoveEffort,
    ) -> Option<Proof> {
        if self.needs_box {
            prover::find_climb(world, steps, from, to)
        } else if self.is_open && self.via.is_none() {
            prover::find_unobstructed_move(world, from, to, effort)
        } else {
            prover::find_move(world, from, to, self.via, effort)
        }
    }

    /// Whether the move can be proved from any of its run-ups.
    pub fn is_possible(
        &self,
        map_world: &MapWorld,
        lattice: &Lattice,
        modifiers: &[Modifiers],
        from: NodeId,
        to: &Spot,
    ) -> bool {
        let world = map_world.world();
        let is_proved = |(_, start): &(NodeId, Spot)| {
            self.prove(world, map_world.box_steps(), modifiers, [start, to], MoveEffort::AllOut).is_some()
        };
        self.run_ups(&GroundProbe::new(world), lattice, from, to).par_iter().any(is_proved)
    }

    /// How many cells behind the ledge the move might start, best first.
    pub fn run_up_cells(&self, ledge: &Spot, landing: &Spot) -> [usize; 3] {
        let is_far = ledge.flat_distance(landing) > 3.0 * SPACING;
        match (self.needs_box, is_far) {
            (true, _) => [4, 6, 3],
            (false, true) => [3, 5, 0],
            (false, false) => [2, 1, 0],
        }
    }

    /// The spots behind the ledge from which the move might start, best first, each with the node that it
    /// is on or beside.
    pub fn run_ups(
        &self,
        probe: &GroundProbe,
        lattice: &Lattice,
        ledge: NodeId,
        landing: &Spot,
    ) -> ArrayVec<(NodeId, Spot), 3> {
        let mut starts = ArrayVec::new();
        for cells in self.run_up_cells(&lattice[ledge].spot, landing) {
            let node = lattice.along(ledge, -self.direction, cells);
            let spot = lattice[node].spot;
            let start = if self.offset == Vec2::ZERO {
                Ok(spot)
            } else {
                probe.stride(&spot, spot.position.xy() + self.offset)
            };
            if let Ok(start) = start
                && !starts.contains(&(node, start))
            {
                starts.push((node, start));
            }
        }
        starts
    }
}
