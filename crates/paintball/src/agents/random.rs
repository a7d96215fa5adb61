//! The paper's RandomAI: a decision tree whose branches are taken by lot.

use super::Mind;
use super::tactics::Wanderer;
use crate::protocol::{Action, Attack, Observation, Pace, Start};

pub struct RandomMind<'a>(Wanderer<'a>);

impl<'a> RandomMind<'a> {
    pub fn new(start: Start<'a>) -> Self {
        Self(Wanderer::new(start))
    }
}

impl Mind for RandomMind<'_> {
    fn act(&mut self, observation: &Observation) -> Result<Action, String> {
        let go = if self.0.random.u8(..20) == 0 { self.0.anywhere() } else { self.0.go_on(observation) };
        let random = &mut self.0.random;
        let pace = [Pace::Run, Pace::Walk, Pace::Crouch][random.u8(..3) as usize];
        let mut action = Action { go: Some(go), pace, ..Action::default() };
        if !observation.enemies.is_empty() {
            let target = observation.enemies[random.u32(..observation.enemies.len() as u32) as usize].player;
            match random.u8(..10) {
                0 | 1 => action.attack = Some(Attack::Shot { target, head: random.bool() }),
                2 => action.attack = Some(Attack::Melee),
                3 => {
                    action.attack = Some(Attack::Grenade {
                        yaw: 360.0 * random.f32(),
                        pitch: 90.0 * random.f32(),
                        speed: None,
                    })
                }
                4 => action.aim = Some(target),
                _ => {}
            }
        }
        Ok(action)
    }
}
