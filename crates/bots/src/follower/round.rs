//! A map at one moment of a round, as one team finds it.

use waysmith_level::{Level, RoundState};
use waysmith_sim::{Simulation, SimulationSetup, Spot};

use super::body::Body;

/// Which moment, and which team.
#[derive(Clone, PartialEq)]
pub struct RoundKey {
    /// The indices of the mode's events that have happened.
    pub events: Vec<usize>,
    pub team: Option<u8>,
}

pub struct Round<'a> {
    pub key: RoundKey,
    pub team: Option<u8>,
    pub state: RoundState<'a>,
    pub simulation: Simulation<'a>,
}

impl<'a> Round<'a> {
    pub fn new(setup: &'a SimulationSetup<'a>, level: &'a Level, key: &RoundKey) -> Self {
        let mut simulation = setup.start(key.team);
        for event in &key.events {
            simulation.play_event(&level.mode.events[*event]);
        }
        Self { key: key.clone(), team: key.team, state: RoundState::after(level, &key.events), simulation }
    }

    /// A bot that has the map to itself.
    pub fn body_at(&self, spot: Spot, seed: u64) -> Body<'a> {
        Body::new(self.simulation.clone(), spot, self.team, seed)
    }
}
