//! The paper's BasicAI, after the decision graph of its figure 4. It does not talk, and takes any noise for an enemy.

use super::Mind;
use super::tactics::{self, Wanderer};
use crate::protocol::{Action, Attack, Observation, Start};

pub struct BasicMind<'a> {
    start: Start<'a>,
    wanderer: Wanderer<'a>,
}

impl<'a> BasicMind<'a> {
    pub fn new(start: Start<'a>) -> Self {
        Self { start, wanderer: Wanderer::new(start) }
    }

    fn attack(&self, observation: &Observation) -> Option<Attack> {
        if let Some(aimed_at) =
            observation.enemies.iter().find(|enemy| Some(enemy.player) == observation.aiming_at)
            && aimed_at.chance > 0.5
        {
            return Some(Attack::Shot { target: aimed_at.player, head: false });
        }
        tactics::blow(&self.start, observation).or_else(|| {
            let middle = tactics::middle_of_group(&self.start, observation)?;
            Some(Attack::Grenade {
                yaw: tactics::yaw_towards(observation.position, middle),
                pitch: 20.0,
                speed: None,
            })
        })
    }
}

impl Mind for BasicMind<'_> {
    fn act(&mut self, observation: &Observation) -> Result<Action, String> {
        if let Some(flight) = tactics::flee_from_grenade(&self.start, observation) {
            return Ok(flight);
        }
        if let Some(nearest) = observation.enemies.first() {
            let attack = self.attack(observation);
            let go = attack.is_none().then(|| self.wanderer.head_for(nearest.position));
            return Ok(Action { attack, go, aim: Some(nearest.player), ..Action::default() });
        }
        let go = match observation.noises.first() {
            Some(noise) => self.wanderer.head_for(noise.position),
            None => self.wanderer.go_on(observation),
        };
        Ok(Action { go: Some(go), ..Action::default() })
    }
}
