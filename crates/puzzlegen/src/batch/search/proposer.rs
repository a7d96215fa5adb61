//! What a search needs of the wirings or mazes that it goes through.

use fastrand::Rng;
use waysmith_mapgen::{MazeDraw, Spec};
use waysmith_planner::{Budget, Limit};

use super::wirings::WiringProposer;
use crate::batch::evaluator::Evaluation;
use crate::batch::request::BatchRequest;
use crate::batch::source::{Design, evaluate_maze};
use crate::batch::space::random_below;
use crate::specs::{MazeSource, structure_hash};

/// One mutation of a maze in this many draws a new floor plan.
const NEW_FLOOR_PLAN_ODDS: usize = 4;

pub enum Proposer<'a> {
    Wirings(WiringProposer<'a>),
    Mazes(&'a MazeSource),
}

fn maze(source: &MazeSource, draw: MazeDraw, request: &BatchRequest) -> Design {
    Design::Maze { spec: source.draw(&draw, request).map(|spec| spec.to_toml()).unwrap_or_default(), draw }
}

impl Proposer<'_> {
    pub fn random(&self, request: &BatchRequest, repairs: bool, rng: &mut Rng) -> Design {
        match self {
            Self::Wirings(wirings) => Design::Wiring(wirings.random_wiring(repairs, rng)),
            Self::Mazes(source) => {
                maze(source, MazeDraw { seed: rng.u64(..), variations: Vec::new() }, request)
            }
        }
    }

    pub fn mutate(&self, design: &Design, request: &BatchRequest, rng: &mut Rng) -> Design {
        match (self, design) {
            (Self::Wirings(wirings), Design::Wiring(wiring)) => {
                Design::Wiring(wirings.space.mutate(wiring, rng))
            }
            (Self::Mazes(source), Design::Maze { draw, .. })
                if random_below(rng, NEW_FLOOR_PLAN_ODDS) > 0 =>
            {
                let mut draw = draw.clone();
                draw.variations.resize(source.rooms(), 0);
                for _ in 0..2 {
                    draw.variations[random_below(rng, source.rooms())] = rng.u32(..);
                }
                maze(source, draw, request)
            }
            _ => self.random(request, false, rng),
        }
    }

    pub fn evaluate(
        &self,
        design: &Design,
        request: &BatchRequest,
        budget: &Budget,
    ) -> Result<Evaluation, Limit> {
        match (self, design) {
            (Self::Wirings(wirings), Design::Wiring(wiring)) => wirings.solver.evaluate(wiring, request),
            _ => evaluate_maze(design.spec().unwrap_or_default(), request, budget),
        }
    }

    /// A hash that is equal for isomorphic designs, and seldom for others.
    pub fn hash(&self, design: &Design) -> u64 {
        match (self, design) {
            (Self::Wirings(wirings), Design::Wiring(wiring)) => wirings.graph.invariant_hash(wiring),
            _ => design
                .spec()
                .and_then(|text| Spec::from_toml(text).ok())
                .map_or(0, |spec| structure_hash(&spec)),
        }
    }

    /// Whether two designs with the same hash are the same puzzle. Mazes are so many that they are taken to be.
    pub fn are_isomorphic(&self, one: &Design, other: &Design) -> bool {
        match (self, one, other) {
            (Self::Wirings(wirings), Design::Wiring(one), Design::Wiring(other)) => {
                wirings.graph.are_equivalent(one, other)
            }
            _ => true,
        }
    }
}
