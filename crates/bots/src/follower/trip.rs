//! One trip of the follower: planning a route, and what a bot does when it gets stuck.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::steering::{Follower, LinkOutcome};

/// Botrix's route search visits this many waypoints in a frame, while the bot stands still.
const SEARCHED_IN_A_FRAME: u32 = 32;
/// A link is deleted when it has failed this many times.
const MAX_LINK_FAILURES: u32 = 4;
/// A trip ends when this many routes have failed at one waypoint.
const MAX_ROUTE_FAILURES: u32 = 3;
/// A trip may take this many times as long as running its first route would, plus `GRACE_SECONDS`. Botrix
/// itself has no such limit.
const TIME_LIMIT_FACTOR: f32 = 4.0;
const GRACE_SECONDS: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TripOutcome {
    Finished,
    /// No waypoint is in sight of the bot, or of its goal.
    Lost,
    NoRoute,
    Stuck,
    Died,
    Late,
}

/// A link on which a bot got stuck, strayed or died.
#[derive(Clone, Copy)]
pub struct LinkFailure {
    /// `None` if the bot was on its way to its first waypoint.
    pub from: Option<u32>,
    pub to: u32,
    pub feet: Vec3,
}

/// What happened on one trip.
pub struct TripLog {
    pub outcome: TripOutcome,
    pub seconds: f32,
    pub failures: Vec<LinkFailure>,
}

pub struct Trip<'a> {
    bot: Follower<'a>,
    failures: Vec<LinkFailure>,
    link_failures: FxHashMap<[u32; 2], u32>,
    deadline: Option<f32>,
}

impl<'a> Trip<'a> {
    pub fn new(bot: Follower<'a>) -> Self {
        Self { bot, failures: Vec::new(), link_failures: FxHashMap::default(), deadline: None }
    }

    fn locate(&self) -> Option<u32> {
        self.bot.pack.nearest_seen(self.bot.eye(), self.bot.pack.params.range)
    }

    pub fn run(mut self, goal: Vec3) -> TripLog {
        let outcome = self.travel(goal);
        TripLog { outcome, seconds: self.bot.simulation.seconds(), failures: self.failures }
    }

    /// Goes to the waypoint that a bot at `goal` would take for its own, planning again whenever a route
    /// fails.
    fn travel(&mut self, goal: Vec3) -> TripOutcome {
        let pack = self.bot.pack;
        let mut route_failures = FxHashMap::<u32, u32>::default();
        let Some(end) = pack.nearest_seen(goal + Vec3::Z * pack.params.height, pack.params.range) else {
            return TripOutcome::Lost;
        };
        loop {
            let Some(start) = self.locate() else { return TripOutcome::Lost };
            let route =
                pack.route(start, end, |link| self.link_failures.get(&link) >= Some(&MAX_LINK_FAILURES));
            let profile = &self.bot.simulation.world().profile;
            let (frame, speed) = (profile.server.tick_seconds, profile.body.run_speed);
            self.bot.wait(route.searched.div_ceil(SEARCHED_IN_A_FRAME) as f32 * frame);
            let Some(route) = route.waypoints else {
                return if self.failures.is_empty() { TripOutcome::NoRoute } else { TripOutcome::Stuck };
            };
            let length: f32 =
                route.windows(2).map(|link| pack.position(link[0]).distance(pack.position(link[1]))).sum();
            self.deadline.get_or_insert(TIME_LIMIT_FACTOR * length / speed + GRACE_SECONDS);
            if let Some(outcome) = self.follow(&route) {
                return outcome;
            }
            let failures = route_failures.entry(self.locate().unwrap_or(start)).or_default();
            *failures += 1;
            if *failures >= MAX_ROUTE_FAILURES {
                return TripOutcome::Stuck;
            }
        }
    }

    /// Follows a route. `None` if the route has failed and the bot should plan another.
    fn follow(&mut self, route: &[u32]) -> Option<TripOutcome> {
        let mut next = 0;
        // The bot steps aside after every other failure.
        let mut sidesteps = false;
        while let Some(&to) = route.get(next) {
            let from = next.checked_sub(1).map(|before| route[before]);
            let end = match from.and_then(|from| Some((from, self.bot.pack.link(from, to)?))) {
                Some((from, link)) => self.bot.take(from, link),
                None => self.bot.approach(to),
            };
            if self.deadline.is_some_and(|deadline| self.bot.simulation.seconds() > deadline) {
                return Some(TripOutcome::Late);
            }
            if end != LinkOutcome::Touched {
                self.failures.push(LinkFailure { from, to, feet: self.bot.player.position });
            }
            match end {
                LinkOutcome::Touched => next += 1,
                LinkOutcome::Died => return Some(TripOutcome::Died),
                LinkOutcome::Strayed => return None,
                LinkOutcome::Stuck => {
                    sidesteps = !sidesteps;
                    if !self.recover(from, to, sidesteps) {
                        return None;
                    }
                }
            }
        }
        Some(TripOutcome::Finished)
    }

    /// Gets the bot ready to try a link again. False if it is no longer near the link, or has given it up.
    fn recover(&mut self, from: Option<u32>, to: u32, sidesteps: bool) -> bool {
        let bot = &mut self.bot;
        if bot.simulation.strike(&bot.player, bot.pack.position(to) - bot.eye()) {
            return true;
        }
        let failures = self.link_failures.entry([from.unwrap_or(to), to]).or_default();
        *failures += 1;
        if *failures >= MAX_LINK_FAILURES || !self.locate().is_some_and(|at| at == to || Some(at) == from) {
            return false;
        }
        if sidesteps || from.is_none() {
            self.bot.sidestep(to, self.failures.len() % 4 < 2);
        }
        from.is_none_or(|from| self.bot.approach(from) == LinkOutcome::Touched)
    }
}
