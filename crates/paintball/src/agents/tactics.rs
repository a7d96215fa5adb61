//! What the built-in agents have in common. They know no more than a program is told.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::Itertools;

use crate::protocol::{Action, Attack, NoiseKind, Observation, Start};

/// Where a player is going when there is nothing better to do.
pub struct Wanderer<'a> {
    places: &'a [Vec3],
    pub random: Rng,
    destination: Option<Vec3>,
}

impl<'a> Wanderer<'a> {
    pub fn new(start: Start<'a>) -> Self {
        Self { places: start.places, random: Rng::with_seed(start.seed.into()), destination: None }
    }

    pub fn head_for(&mut self, place: Vec3) -> Vec3 {
        *self.destination.insert(place)
    }

    pub fn anywhere(&mut self) -> Vec3 {
        let place = self.places[self.random.u32(..self.places.len() as u32) as usize];
        self.head_for(place)
    }

    /// The destination so far, or a random one on arrival.
    pub fn go_on(&mut self, observation: &Observation) -> Vec3 {
        self.destination.filter(|_| observation.is_on_the_way).unwrap_or_else(|| self.anywhere())
    }
}

pub fn flee_from_grenade(start: &Start, observation: &Observation) -> Option<Action> {
    let grenade = observation.noises.iter().find(|noise| noise.kind == NoiseKind::Grenade)?;
    let away = (observation.position - grenade.position).xy().normalize_or(Vec2::X);
    let go = observation.position + away.extend(0.0) * 2.0 * start.rules.grenade.radius;
    Some(Action { go: Some(go), ..Action::default() })
}

pub fn blow(start: &Start, observation: &Observation) -> Option<Attack> {
    let nearest = observation.enemies.first()?;
    (nearest.position.distance(observation.position) <= start.rules.melee.range).then_some(Attack::Melee)
}

/// The point between two enemies whom one grenade would hit, if the player has one and can throw that far.
pub fn middle_of_group(start: &Start, observation: &Observation) -> Option<Vec3> {
    let (grenade, positions) = (start.rules.grenade, observation.enemies.iter().map(|enemy| enemy.position));
    let longest_throw = grenade.speed * grenade.speed / start.gravity;
    let pairs = positions
        .tuple_combinations()
        .filter(|(a, b)| observation.grenades > 0 && a.distance(*b) <= 2.0 * grenade.radius);
    pairs.map(|(a, b)| a.midpoint(b)).find(|middle| middle.distance(observation.position) <= longest_throw)
}

pub fn yaw_towards(from: Vec3, to: Vec3) -> f32 {
    (to - from).xy().to_angle().to_degrees()
}
