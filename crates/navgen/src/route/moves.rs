//! The edges of a route that are not walks. Proving one is costly, so it waits until the search gets to it.

use glam::Vec3Swizzles;
use waysmith_sim::{GroundProbe, InputRun, MapWorld, MoveEffort, Proof, Spot, prover};

use crate::survey::{CellSpot, LiftRide, LinkCandidate, SPACING};

#[derive(Clone)]
pub enum Move {
    Candidate(LinkCandidate<CellSpot>),
    Ride(LiftRide),
}

/// One step of a path. The player first walks to where it begins.
#[derive(Clone)]
pub enum PathStep {
    Walk(Spot),
    Move { ends: [Spot; 2], proof: Proof },
    Ride { ride: LiftRide, proof: Proof },
    Inputs { ends: [Spot; 2], run: InputRun },
}

impl Move {
    pub fn ends(&self) -> [CellSpot; 2] {
        match self {
            Self::Candidate(candidate) => [candidate.from, candidate.to],
            Self::Ride(ride) => ride.ends.map(CellSpot::nearest),
        }
    }

    pub fn length(&self) -> f32 {
        let [from, to] = self.ends().map(|end| end.spot.position);
        match self {
            Self::Candidate(LinkCandidate { via: Some(via), .. }) => from.distance(*via),
            _ => from.distance(to),
        }
    }

    pub fn prove(&self, map_world: &MapWorld, probe: &GroundProbe) -> Option<PathStep> {
        let candidate = match self {
            Self::Candidate(candidate) => candidate,
            Self::Ride(ride) => {
                let (lift, [from, to]) = (&map_world.lifts()[ride.lift], &ride.ends);
                let proof = prover::verify_ride(probe.world, lift, &lift.trips[ride.trip], from, to)?;
                return Some(PathStep::Ride { ride: *ride, proof });
            }
        };
        let (ledge, to) = (candidate.from.spot, candidate.to.spot);
        let run_up = |cells: usize| {
            let behind = ledge.position.xy() - candidate.direction.as_vec2() * SPACING * cells as f32;
            let start = probe.strides(ledge, behind).last().unwrap_or(ledge);
            probe.straight_walk(start, start.position.xy() + candidate.offset)
        };
        let mut starts = Vec::from_iter(candidate.run_up_cells(&ledge, &to).into_iter().filter_map(run_up));
        starts.dedup();
        starts.into_iter().find_map(|start| {
            let proof = candidate.prove_in(probe.world, &[], &start, &to, MoveEffort::AllOut)?;
            Some(PathStep::Move { ends: [start, to], proof })
        })
    }
}
