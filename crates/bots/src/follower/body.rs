//! The player that a follower moves, in a simulation of its own, and the record of its trip.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Profile;
use waysmith_physics::{Player, UserCommand, WaterLevel};
use waysmith_sim::{Simulation, Spot};

use super::trip::{LinkFailure, TripLog, TripOutcome};

/// A trip may take this many times as long as running its first route would, plus `GRACE_SECONDS`. The bots themselves
/// have no such limit.
const TIME_LIMIT_FACTOR: f32 = 4.0;
const GRACE_SECONDS: f32 = 30.0;
/// A bot walks up to this distance from what it is to use.
const USE_DISTANCE: f32 = 56.0;

pub struct Body<'a> {
    pub simulation: Simulation<'a>,
    pub player: Player,
    pub team: Option<u8>,
    pub random: fastrand::Rng,
    failures: Vec<LinkFailure>,
    passed: Vec<[u32; 2]>,
    started_at: f32,
    deadline: Option<f32>,
}

impl<'a> Body<'a> {
    pub fn new(simulation: Simulation<'a>, spot: Spot, team: Option<u8>, seed: u64) -> Self {
        let world = simulation.world();
        let climber = if spot.is_on_ladder() { world.climber_at(spot.position) } else { None };
        let player = climber.unwrap_or_else(|| world.player_at(spot.position, false));
        let (random, started_at) = (fastrand::Rng::with_seed(seed), simulation.seconds());
        Self {
            simulation,
            player,
            team,
            random,
            failures: Vec::new(),
            passed: Vec::new(),
            started_at,
            deadline: None,
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.simulation.world().profile
    }

    pub fn now(&self) -> f32 {
        self.simulation.seconds()
    }

    pub fn feet(&self) -> Vec3 {
        self.player.position
    }

    pub fn eye(&self) -> Vec3 {
        self.simulation.eye(&self.player)
    }

    pub fn is_swimming(&self) -> bool {
        self.player.water >= WaterLevel::Waist
    }

    pub fn tick(&mut self, command: UserCommand) {
        self.simulation.tick(&mut self.player, command);
    }

    pub fn wait(&mut self, seconds: f32) {
        self.simulation.wait(&mut self.player, seconds);
    }

    /// Gives the trip its time limit, unless it has one.
    pub fn allow_time_for(&mut self, length: f32) {
        let seconds = TIME_LIMIT_FACTOR * length / self.profile().body.run_speed + GRACE_SECONDS;
        self.deadline.get_or_insert(self.started_at + seconds);
    }

    /// How the trip has ended, if the bot is dead or out of time.
    pub fn fate(&self) -> Option<TripOutcome> {
        let is_dead = self.player.touched_hazard
            || self.simulation.death().is_some()
            || (self.simulation.entity_io().is_none() && self.player.damage >= self.profile().body.health);
        let is_late = self.deadline.is_some_and(|deadline| self.now() > deadline);
        [(is_dead, TripOutcome::Died), (is_late, TripOutcome::Late)]
            .into_iter()
            .find(|it| it.0)
            .map(|it| it.1)
    }

    /// Runs straight at a point until it is within `radius` as seen from above. Returns whether it got there in time.
    pub fn walk_to(&mut self, point: Vec3, radius: f32, seconds: f32) -> bool {
        let end = self.now() + seconds;
        while self.feet().xy().distance(point.xy()) > radius {
            if self.now() > end || self.fate().is_some() {
                return false;
            }
            let view = (point - self.feet()).with_z(0.0).normalize();
            self.tick(UserCommand { view, forward: true, ..UserCommand::default() });
        }
        true
    }

    /// Walks up to something, and presses the use key at it.
    pub fn go_and_use(&mut self, point: Vec3) {
        self.walk_to(point, USE_DISTANCE, 3.0);
        self.simulation.press_use(&self.player, (point - self.eye()).normalize_or_zero());
    }

    pub fn note_passed(&mut self, link: [u32; 2]) {
        if self.passed.last() != Some(&link) {
            self.passed.push(link);
        }
    }

    pub fn note_failure(&mut self, from: Option<u32>, to: u32) {
        self.note_failure_at(from, to, self.feet(), None);
    }

    pub fn note_failure_at(&mut self, from: Option<u32>, to: u32, feet: Vec3, landing: Option<Vec3>) {
        self.failures.push(LinkFailure { from, to, after: self.passed.last().copied(), feet, landing });
    }

    pub fn failure_count(&self) -> usize {
        self.failures.len()
    }

    /// How a trip ends for which there is no route, or none any more.
    pub fn without_route(&self) -> TripOutcome {
        if self.failures.is_empty() { TripOutcome::NoRoute } else { TripOutcome::Stuck }
    }

    pub fn into_log(self, outcome: TripOutcome) -> TripLog {
        TripLog {
            outcome,
            seconds: self.now() - self.started_at,
            failures: self.failures,
            passed: self.passed,
        }
    }
}
