//! A Botrix bot's trip: planning a route, and what it does when it gets stuck or loses its way.

use glam::{Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_level::EdgeMove;
use waysmith_packs::way::BotrixPath;
use waysmith_packs::way::flags::path;

use super::aim::{SKILL_LEVELS, View};
use super::pack::BotrixPack;
use super::steering::{BotrixBot, LinkOutcome};
use crate::follower::body::Body;
use crate::follower::trip::{Destination, TripOutcome};

/// Botrix's route search visits this many waypoints in a frame, while the bot stands still.
const SEARCHED_IN_A_FRAME: u32 = 32;
/// A link is deleted when it is the last of so many that have failed from one waypoint.
const MAX_LINK_FAILURES: u32 = 4;
/// A trip ends when this many routes have failed at one waypoint.
const MAX_ROUTE_FAILURES: u32 = 3;
/// A bot that sees no waypoint for this long kills itself.
const LOST_SECONDS: f32 = 10.0;

/// The links that Botrix has deleted, for all its bots and until the map changes.
#[derive(Default)]
pub struct DeletedLinks {
    failures: FxHashMap<u32, u32>,
    deleted: FxHashSet<[u32; 2]>,
}

impl DeletedLinks {
    pub fn contains(&self, link: [u32; 2]) -> bool {
        self.deleted.contains(&link)
    }

    fn count_failure(&mut self, link: [u32; 2]) {
        let failures = self.failures.entry(link[0]).or_default();
        *failures = (*failures + 1) % MAX_LINK_FAILURES;
        if *failures == 0 {
            self.deleted.insert(link);
        }
    }
}

/// How an attempt at a route ends.
enum RouteOutcome {
    Ended(TripOutcome),
    /// A teleport, a lift or a fall has taken the bot further along, and it has to plan again.
    Carried,
    Failed,
}

/// A bot of any skill, which looks anywhere.
fn new_bot<'a, 'b>(pack: &'a BotrixPack, body: &'a mut Body<'b>) -> BotrixBot<'a, 'b> {
    let direction = Vec2::from_angle(body.random.f32() * std::f32::consts::TAU).extend(0.0);
    let view = View::new(direction, body.random.usize(..SKILL_LEVELS));
    BotrixBot::new(pack, body, view)
}

pub fn travel(
    pack: &BotrixPack,
    body: &mut Body,
    destination: Destination,
    deleted: &mut DeletedLinks,
) -> TripOutcome {
    let Some(end) = pack.goal_of(destination) else { return TripOutcome::NoRoute };
    let (mut bot, mut route_failures) = (new_bot(pack, body), FxHashMap::<u32, u32>::default());
    loop {
        let Some(start) = pack.locate(bot.body.eye()) else { return TripOutcome::Lost };
        let failures = route_failures.entry(start).or_default();
        if *failures >= MAX_ROUTE_FAILURES {
            return TripOutcome::Stuck;
        }
        *failures += 1;
        let routes = pack.routes(start, Some(end), deleted);
        bot.body.wait(
            routes.visited.div_ceil(SEARCHED_IN_A_FRAME) as f32 * bot.body.profile().server.tick_seconds,
        );
        let Some((route, length)) = routes.route(end).zip(routes.cost(end)) else {
            let was_cut = pack.routes(start, Some(end), &DeletedLinks::default()).cost(end).is_some();
            return if was_cut { TripOutcome::Stuck } else { bot.body.without_route() };
        };
        bot.body.allow_time_for(length);
        if let RouteOutcome::Ended(outcome) = follow(&mut bot, &route, Some(deleted)) {
            return outcome;
        }
    }
}

/// Any trouble fails the route, since Botrix deletes a link on which its bots keep having some.
pub fn try_route(pack: &BotrixPack, body: &mut Body, route: &[u32]) -> TripOutcome {
    match follow(&mut new_bot(pack, body), route, None) {
        RouteOutcome::Ended(outcome) => outcome,
        RouteOutcome::Carried => TripOutcome::Finished,
        RouteOutcome::Failed => TripOutcome::Stuck,
    }
}

/// The bot is one of the best, and looks along the link already.
pub fn can_take(
    pack: &BotrixPack,
    body: &mut Body,
    [from, to]: [u32; 2],
    motion: Option<&EdgeMove>,
    sprints: bool,
) -> bool {
    let link = motion.map(|motion| BotrixPath::from_motion(to as usize, motion, pack.way.is_2013()));
    let Some(link) =
        link.or(pack.link(from, to).copied()).filter(|it| !sprints || it.flags & path::SPRINT != 0)
    else {
        return false;
    };
    let view = View::new(pack.position(to) - pack.position(from), SKILL_LEVELS - 1);
    BotrixBot::new(pack, body, view).take(from, &link, None) == LinkOutcome::Touched
}

/// With no links to delete from, the bot does not try a link again.
fn follow(bot: &mut BotrixBot, route: &[u32], mut deleted: Option<&mut DeletedLinks>) -> RouteOutcome {
    let mut next = 0;
    // The bot steps aside after every other failure.
    let mut sidesteps = false;
    while let Some(&to) = route.get(next) {
        let (from, after) = (next.checked_sub(1).map(|before| route[before]), route.get(next + 1).copied());
        let outcome = match from.and_then(|from| Some((from, bot.pack.link(from, to)?))) {
            Some((from, link)) => bot.take(from, link, after),
            None => bot.approach(to, after),
        };
        let feet = bot.body.feet();
        let arrival = if outcome == LinkOutcome::Strayed { arrival_on(bot, &route[next..]) } else { None };
        if outcome == LinkOutcome::Touched || arrival.is_some() {
            for pair in route[next.saturating_sub(1)..=next + arrival.unwrap_or(0)].windows(2) {
                bot.body.note_passed([pair[0], pair[1]]);
            }
            if arrival.is_some() {
                return RouteOutcome::Carried;
            }
            next += 1;
            continue;
        }
        let is_below = bot.body.player.on_ground
            && bot.body.eye().z < bot.pack.position(to).z - bot.pack.params.touch_height;
        let has_fallen = (outcome == LinkOutcome::Strayed || is_below) && bot.body.fate().is_none();
        let landing = has_fallen.then(|| bot.body.feet());
        bot.body.note_failure_at(from, to, feet, landing);
        if let Some(fate) = bot.body.fate().or((outcome == LinkOutcome::Hung).then_some(TripOutcome::Stuck)) {
            return RouteOutcome::Ended(fate);
        }
        sidesteps = !sidesteps;
        let tries_again = deleted
            .as_deref_mut()
            .is_some_and(|it| outcome == LinkOutcome::Stuck && recover(bot, from, to, sidesteps, it));
        if !tries_again {
            return RouteOutcome::Failed;
        }
    }
    RouteOutcome::Ended(TripOutcome::Finished)
}

/// Lets a bot that has lost its route come down and find a waypoint. Returns the index of one ahead that it is then near.
fn arrival_on(bot: &mut BotrixBot, ahead: &[u32]) -> Option<usize> {
    let (pack, body) = (bot.pack, &mut *bot.body);
    let end = body.now() + LOST_SECONDS;
    let is_settled = |body: &Body| {
        let has_footing = body.player.on_ground || body.is_swimming() || body.player.grip.is_some();
        has_footing && !body.simulation.is_riding() && pack.locate(body.eye()).is_some()
    };
    while body.now() < end && body.fate().is_none() && !is_settled(body) {
        body.wait(0.05);
    }
    let is_near = |id: &u32| pack.position(*id).distance(body.eye()) <= pack.params.range * 0.75;
    ahead.iter().position(is_near).filter(|_| body.fate().is_none())
}

/// Gets the bot ready to try a link again. False if it has given the route up.
fn recover(
    bot: &mut BotrixBot,
    from: Option<u32>,
    to: u32,
    sidesteps: bool,
    deleted: &mut DeletedLinks,
) -> bool {
    let (pack, eye) = (bot.pack, bot.body.eye());
    let reach = Vec3::splat(bot.body.profile().body.width);
    if pack.doors.iter().any(|door| door.bounds.grown(reach).nearest(eye) == eye) {
        return false;
    }
    if bot.body.simulation.strike(&bot.body.player, pack.position(to) - eye) {
        return true;
    }
    let Some(from) = from else {
        bot.sidestep(to, bot.body.failure_count().is_multiple_of(2));
        return sidesteps;
    };
    deleted.count_failure([from, to]);
    if deleted.contains([from, to]) || !pack.locate(eye).is_some_and(|at| at == to || at == from) {
        return false;
    }
    if sidesteps {
        bot.sidestep(to, bot.body.failure_count() % 4 < 2);
    }
    bot.approach(from, Some(to)) == LinkOutcome::Touched
}
