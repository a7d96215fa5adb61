//! The paper's HeuristicAI. It follows allies of higher rank, ranks the noises that it hears, and tells its allies of
//! the enemies that it sees. The paper gives no more than that, so the rest is this project's.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Deserialize;
use serde_json::json;

use super::Mind;
use super::tactics::{self, Wanderer};
use crate::protocol::{Action, Attack, NoiseKind, Observation, Pace, Sighting, Start};

/// How long a sighting, a message or a noise is acted on.
const MEMORY_SECONDS: f32 = 8.0;
/// Nearer than this to where an enemy should be, the player walks, and looks that way.
const STALKING_DISTANCE: f32 = 700.0;
const FOLLOWING_DISTANCE: f32 = 300.0;
/// The least chances for which it gives itself away to an enemy who looks elsewhere, and shoots at one who does not.
const AMBUSH_CHANCE: f32 = 0.45;
const DUEL_CHANCE: f32 = 0.12;

/// Something that tells where an enemy is.
#[derive(Clone, Copy)]
struct Clue {
    position: Vec3,
    rank: u8,
    seconds: f32,
}

pub struct HeuristicMind<'a> {
    start: Start<'a>,
    wanderer: Wanderer<'a>,
    clue: Option<Clue>,
    lives: u32,
}

impl<'a> HeuristicMind<'a> {
    pub fn new(start: Start<'a>) -> Self {
        Self { start, wanderer: Wanderer::new(start), clue: None, lives: start.rules.lives }
    }

    fn gather_clues(&mut self, observation: &Observation) {
        let is_back_from_hit = std::mem::replace(&mut self.lives, observation.lives) != observation.lives;
        let is_spent = |clue: &mut Clue| {
            observation.seconds > clue.seconds + MEMORY_SECONDS
                || clue.position.distance(observation.position) < 128.0
        };
        self.clue.take_if(|clue| is_back_from_hit || is_spent(clue));
        let is_by_ally =
            |position: Vec3| observation.allies.iter().any(|ally| ally.position.distance(position) < 160.0);
        let heard = observation.noises.iter().filter_map(|noise| match noise.kind {
            NoiseKind::Steps | NoiseKind::Talk => Some((noise.position, 4)),
            NoiseKind::Shot | NoiseKind::Melee if !is_by_ally(noise.position) => Some((noise.position, 2)),
            NoiseKind::Explosion => Some((noise.position, 1)),
            _ => None,
        });
        let told = observation
            .messages
            .iter()
            .filter_map(|message| Some((Vec3::deserialize(message.says.get("enemy")?).ok()?, 3)));
        let seen = observation.enemies.first().map(|enemy| (enemy.position, 5));
        for (position, rank) in heard.chain(told).chain(seen) {
            let is_nearer = |old: Clue| {
                position.distance(observation.position) < old.position.distance(observation.position)
            };
            if self.clue.is_none_or(|old| {
                rank > old.rank
                    || observation.seconds > old.seconds + 2.0
                    || (rank == old.rank && is_nearer(old))
            }) {
                self.clue = Some(Clue { position, rank, seconds: observation.seconds });
            }
        }
    }

    fn grenade(&self, observation: &Observation) -> Option<Attack> {
        let middle = tactics::middle_of_group(&self.start, observation)?;
        let mut friends = observation.allies.iter().map(|ally| ally.position).chain([observation.position]);
        let speed = (middle.distance(observation.position) * self.start.gravity).sqrt();
        let yaw = tactics::yaw_towards(observation.position, middle);
        friends
            .all(|friend| friend.distance(middle) > 2.0 * self.start.rules.grenade.radius)
            .then_some(Attack::Grenade { yaw, pitch: 45.0, speed: Some(speed) })
    }

    fn fight(&mut self, observation: &Observation, target: &Sighting) -> Action {
        let faces_player = |enemy: &Sighting| {
            let towards = (observation.position - enemy.position).xy().normalize_or_zero();
            Vec2::from_angle(enemy.yaw.to_radians()).dot(towards) > 0.4
        };
        let is_noticed = observation.enemies.iter().any(faces_player);
        let is_good_shot = target.chance >= if is_noticed { DUEL_CHANCE } else { AMBUSH_CHANCE };
        let shot = Attack::Shot { target: target.player, head: target.chance > 0.9 && !is_noticed };
        let attack = tactics::blow(&self.start, observation)
            .or(is_good_shot.then_some(shot))
            .or_else(|| self.grenade(observation));
        let is_far = target.position.distance(observation.position) > STALKING_DISTANCE;
        let can_be_overheard =
            target.position.distance(observation.position) <= self.start.rules.hearing.talk;
        Action {
            go: (!is_good_shot && observation.aiming_at.is_some())
                .then(|| self.wanderer.head_for(target.position)),
            pace: match (is_noticed, is_far) {
                // At a distance, crouching would often lose the enemy behind a crest.
                (true, false) if is_good_shot => Pace::Crouch,
                (false, true) => Pace::Run,
                _ => Pace::Walk,
            },
            aim: Some(target.player),
            attack,
            say: (is_noticed || !can_be_overheard).then(|| json!({ "enemy": target.position })),
            look: None,
        }
    }

    fn search(&mut self, observation: &Observation) -> Action {
        if let Some(Clue { position, .. }) = self.clue {
            let is_near = position.distance(observation.position) < STALKING_DISTANCE;
            let pace = if is_near { Pace::Walk } else { Pace::Run };
            return Action {
                go: Some(self.wanderer.head_for(position)),
                pace,
                look: is_near.then_some(position),
                ..Action::default()
            };
        }
        let leader = observation
            .allies
            .iter()
            .filter(|ally| ally.player < self.start.player)
            .min_by_key(|ally| ally.player);
        let Some(leader) = leader else {
            return Action { go: Some(self.wanderer.go_on(observation)), ..Action::default() };
        };
        let is_close = leader.position.distance(observation.position) < FOLLOWING_DISTANCE;
        let pace = if is_close { Pace::Walk } else { Pace::Run };
        Action { go: Some(self.wanderer.head_for(leader.position)), pace, ..Action::default() }
    }
}

impl Mind for HeuristicMind<'_> {
    fn act(&mut self, observation: &Observation) -> Result<Action, String> {
        self.gather_clues(observation);
        let best_target = observation.enemies.iter().rev().max_by(|a, b| a.chance.total_cmp(&b.chance));
        let mut action = match best_target {
            Some(target) => self.fight(observation, target),
            None => self.search(observation),
        };
        if let Some(flight) = tactics::flee_from_grenade(&self.start, observation) {
            (action.go, action.pace) = (flight.go, flight.pace);
        }
        Ok(action)
    }
}
