//! From one place to another: finding the way, and what a bot does when that fails.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::body::{Body, End};

/// The search looks at so many waypoints in a frame, while the bot stands.
const SEARCHED_IN_A_FRAME: u32 = 32;
/// A link is deleted when it has failed so often.
const MOST_LINK_FAILURES: u32 = 4;
/// A task ends when so many routes have failed at one waypoint.
const MOST_ROUTE_FAILURES: u32 = 3;
/// Botrix has no such limit. A trip may take so many times as long as running its first route would, and some seconds more.
const PATIENCE: (f32, f32) = (4.0, 30.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Finished,
    /// No waypoint is in sight of the bot, or of its goal.
    Lost,
    NoRoute,
    Stuck,
    Died,
    Late,
}

/// Where a bot failed to get on.
#[derive(Clone, Copy)]
pub struct Hitch {
    /// Without one, it was on its way to its first waypoint.
    pub from: Option<u32>,
    pub to: u32,
    pub feet: Vec3,
}

pub struct Trip<'a> {
    pub body: Body<'a>,
    pub hitches: Vec<Hitch>,
    link_failures: FxHashMap<[u32; 2], u32>,
    deadline: Option<f32>,
}

impl<'a> Trip<'a> {
    pub fn new(body: Body<'a>) -> Self {
        Self { body, hitches: Vec::new(), link_failures: FxHashMap::default(), deadline: None }
    }

    fn locate(&self) -> Option<u32> {
        self.body.chart.nearest_seen(self.body.eye(), self.body.chart.habits.range)
    }

    /// It ends at the waypoint that a bot at the goal would take for its own.
    pub fn run(&mut self, goal: Vec3) -> Outcome {
        let (chart, mut route_failures) = (self.body.chart, FxHashMap::<u32, u32>::default());
        let Some(end) = chart.nearest_seen(goal + Vec3::Z * chart.habits.height, chart.habits.range) else {
            return Outcome::Lost;
        };
        loop {
            let Some(start) = self.locate() else { return Outcome::Lost };
            let route =
                chart.route(start, end, |link| self.link_failures.get(&link) >= Some(&MOST_LINK_FAILURES));
            let profile = &self.body.round.world().profile;
            let (frame, speed) = (profile.server.tick_seconds, profile.body.run_speed);
            self.body.wait(route.searched.div_ceil(SEARCHED_IN_A_FRAME) as f32 * frame);
            let Some(route) = route.waypoints else {
                return if self.hitches.is_empty() { Outcome::NoRoute } else { Outcome::Stuck };
            };
            let length: f32 =
                route.windows(2).map(|link| chart.position(link[0]).distance(chart.position(link[1]))).sum();
            self.deadline.get_or_insert(PATIENCE.0 * length / speed + PATIENCE.1);
            if let Some(outcome) = self.follow(&route) {
                return outcome;
            }
            let failures = route_failures.entry(self.locate().unwrap_or(start)).or_default();
            *failures += 1;
            if *failures >= MOST_ROUTE_FAILURES {
                return Outcome::Stuck;
            }
        }
    }

    /// `None` if the route has failed.
    fn follow(&mut self, route: &[u32]) -> Option<Outcome> {
        let (mut next, mut is_left) = (0, false);
        while let Some(&to) = route.get(next) {
            let from = next.checked_sub(1).map(|before| route[before]);
            let end = match from.and_then(|from| Some((from, self.body.chart.link(from, to)?))) {
                Some((from, link)) => self.body.take(from, link),
                None => self.body.approach(to),
            };
            if self.deadline.is_some_and(|deadline| self.body.round.seconds() > deadline) {
                return Some(Outcome::Late);
            } else if end == End::Touched {
                next += 1;
                continue;
            }
            self.hitches.push(Hitch { from, to, feet: self.body.player.position });
            match end {
                End::Died => return Some(Outcome::Died),
                End::Strayed => return None,
                _ => is_left = !is_left,
            }
            self.recover(from, to, is_left)?;
        }
        Some(Outcome::Finished)
    }

    /// Gets the bot ready to try a link again, unless it is no longer at it or has given it up.
    fn recover(&mut self, from: Option<u32>, to: u32, is_left: bool) -> Option<()> {
        let body = &mut self.body;
        if body.round.strike(&body.player, body.chart.position(to) - body.eye()) {
            return Some(());
        }
        let failures = self.link_failures.entry([from.unwrap_or(to), to]).or_default();
        *failures += 1;
        (*failures < MOST_LINK_FAILURES && self.locate().is_some_and(|at| at == to || Some(at) == from))
            .then_some(())?;
        if is_left || from.is_none() {
            self.body.sidestep(to, self.hitches.len() % 4 < 2);
        }
        from.is_none_or(|from| self.body.approach(from) == End::Touched).then_some(())
    }
}
